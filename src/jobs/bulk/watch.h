/* Reads that are made again and again: answering from the last answer, and comparing with it. */
#pragma once

#include "bulk/gather.h"

typedef struct {
    gint64 max_age_ms; /* 0 always asks the site */
    bool compares;
    bool leaves_data_out;
    const char *baseline; /* callers with different names do not take each other's changes */
    const char *identity; /* all but the arguments that decides what the rows are */
} ScWatchPlan;

/* Returns the call's result. One from a kept answer has `cached` and `ageMs`. A comparison adds
 * `changes`: {first, since, count, rows}, in which each row is {change, key, row, was}. Only an ok
 * answer is kept or compared, and only with one of the same account. Each caller of a server has
 * baselines of its own. */
ScJson *sc_watch_call(ScRuntime *runtime, ScGather *gather, const ScJson *arguments,
                      const ScWatchPlan *plan, GError **error);
