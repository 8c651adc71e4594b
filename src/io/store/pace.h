/* Spacing out requests to a site, across every process that uses the home. */
#pragma once

#include "store/store.h"

typedef struct {
    bool granted;   /* false: the budget is spent or the wait too long; no turn was taken */
    gint64 wait_ms; /* until the turn comes, or until the budget has room again */
} ScTurn;

/* Takes the next turn for `key`, a site's name or a host, and keeps the one after it at least
 * `interval_ms` later. A `per_hour` of 0 means no budget. A turn more than `max_wait_ms` away is
 * not taken. */
bool sc_pace_take_turn(ScStore *store, const char *key, gint64 interval_ms, gint64 per_hour,
                       gint64 max_wait_ms, gint64 now, ScTurn *turn, GError **error);
