/* What the history says of inspect, save, fetch and read: addresses, inputs, timing and outcome. */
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

/* Ends the record that sc_history_begin_command() began, with the run's secrets redacted, and gives
 * `result` its `runId`. A history that cannot be written is skipped: the answer does not depend on
 * it. */
void sc_command_log_record(ScStore *store, const ScCommandRun *run, ScJson *result);

/* Sums up the last days as {days, runs, succeeded, failed, commands, errors, tasks, failures}. */
ScJson *sc_command_log_summary(ScStore *store, gint64 days, GError **error);
