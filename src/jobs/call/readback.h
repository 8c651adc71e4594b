/* Proves a write by a read that is made before and after it. */
#pragma once

#include "reply/state.h"

/* What the readback's read showed at one moment. */
typedef struct {
    gint64 matches; /* the number of rows that show the write */
    ScJson *data;   /* NULL if the read found nothing */
} ScSnapshot;

void sc_snapshot_free(ScSnapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScSnapshot, sc_snapshot_free)

/* Runs the read of the write's readback, under that read's own rules. A read that finds nothing for
 * its arguments gives an empty snapshot. The error is redacted. */
ScSnapshot *sc_readback_take_snapshot(ScCall *write, const ScJson *arguments, GError **error);

/* Returns whether the later snapshot shows something that the earlier one did not. */
bool sc_readback_shows_change(const ScReadback *readback, const ScSnapshot *before,
                              const ScSnapshot *after);
