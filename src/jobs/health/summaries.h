/* What the history says: of the whole machine, of each operation, and of each command. Nothing is
 * sent. */
#pragma once

#include "spec/spec.h"
#include "store/history.h"

#define SC_MAX_STATS_DAYS (SC_CALL_HISTORY_MS / SC_DAY_MS)

/* Returns the totals of the last `days` days. */
ScJson *sc_stats(ScStore *store, int days, gint64 now, GError **error);

/* Returns those totals as a few plain lines of text. */
char *sc_stats_card(const ScJson *stats);

/* Returns {sites: [{site, cooling?, ops}], problems: [{site, op, problem, detail, next}]}. For one
 * site it lists every operation. For NULL it lists, across all sites, those that have something on
 * record. */
ScJson *sc_status(ScStore *store, const char *site_name, gint64 now, GError **error);

/* Returns {site, from, stepMs, operations: {NAME: {calls, failures, repairs}}} for the last `days`
 * days. Each of the three is an array with a count for every step, the last of which holds `now`.
 */
ScJson *sc_activity(ScStore *store, const ScSite *site, gint64 days, gint64 now, GError **error);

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
