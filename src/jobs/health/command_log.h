/* The local log of inspect, save, fetch and read: addresses, inputs, timing and outcome. */
#pragma once

#include "store/history.h"

/* One run of a command, as the user gave it. `task`, `url` and `inputs` may be NULL. */
typedef struct {
    const char *command;
    const char *task;
    const char *url;
    const ScJson *inputs;
    gint64 ms;
} ScCommandRun;

/* Logs a run that has just ended with `result`, with its secrets redacted, and gives the result the
 * entry's `runId`. A log that cannot be written is skipped, since the answer does not depend on it.
 */
void sc_command_log_record(ScStore *store, const ScCommandRun *run, ScJson *result);

/* Sums up the last days as {days, runs, succeeded, failed, commands, errors, tasks, failures}. */
ScJson *sc_command_log_summary(ScStore *store, gint64 days, GError **error);
