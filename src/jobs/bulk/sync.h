/* Keeps a SQLite table in step with an operation, and tells what has changed.
 *
 * All is read before the file is touched, and is then applied in one transaction. The changes are
 * noted in that transaction, and forgotten only once they have been handed on and the hook has
 * succeeded; so a kill or a failed hook delays them, and never loses them. */
#pragma once

#include "bulk/gather.h"

typedef struct {
    const char *into;
    const ScJson *key;     /* an array of fields; or NULL */
    const char *on_change; /* a shell command; or NULL */
} ScSyncPlan;

/* Returns the call's result with `changes`, which go to the context if it takes rows, and with the
 * numbers of `new`, `changed` and `removed` rows. */
ScJson *sc_sync(ScRuntime *runtime, ScGather *gather, const ScJson *arguments,
                const ScSyncPlan *plan, GError **error);
