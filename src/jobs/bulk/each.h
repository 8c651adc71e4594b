/* One read for each row of a file.
 *
 * The whole file is checked before anything is sent. Each finished input goes into a journal before
 * its rows are handed on. When the same run is started again, the journal's rows are handed on
 * first, and only the rest are asked for; so the last run's output has every row once. */
#pragma once

#include "bulk/gather.h"

typedef struct {
    const char *path;     /* "-" for standard input */
    const ScJson *fixed;  /* the arguments that all calls share */
    const char *identity; /* all else that decides what the rows are */
    bool restarts;        /* an interrupted run is dropped, and not resumed */
    bool wants_all;       /* a list that ends early is its input's failure */
} ScEachPlan;

/* Returns {ok, data, count, failed, resumed}, with the rows given to the context if it takes rows.
 * Each has its `_input`, and a failed one `_error`. A run that has stopped early has `resumable`.
 */
ScJson *sc_each_run(ScRuntime *runtime, ScGather *gather, const ScEachPlan *plan, GError **error);
