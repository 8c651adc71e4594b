/* The commands stats and logs, which sum up the history. */
#include "action/commands/commands.h"
#include "health/summaries.h"

static const ScArgument stats_arguments[] = {
    {"days", SC_ARGUMENT_INTEGER, "N", "how many days to look back; 30 by default", .minimum = 1,
     .maximum = SC_MAX_STATS_DAYS},
    {"card", SC_ARGUMENT_FLAG, NULL, "print the short summary even into a pipe"},
    {0},
};

static ScJson *run_stats(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    ScStore *store = sc_runtime_store(runtime, error);
    int days = (int)sc_json_get_integer(arguments, "days", SC_MAX_STATS_DAYS);

    return store ? sc_stats(store, days, sc_clock_now(), error) : NULL;
}

static ScOutput choose_output(const ScJson *arguments)
{
    return sc_json_get_boolean(arguments, "card") ? SC_OUTPUT_TABLE : SC_OUTPUT_DEFAULT;
}

const ScAction sc_action_stats = {
    .name = "stats",
    .summary = "Sum up this machine's calls and the time that they saved",
    .description = "Counts calls and repairs, and estimates the time saved by comparing each call "
                   "with the browser run that learned its operation. Nothing is sent.",
    .arguments = stats_arguments,
    .examples = SC_TEXTS("sitecall stats", "sitecall stats --days 7 --card"),
    .handler = run_stats,
    .describe = sc_stats_card,
    .choose_output = choose_output,
};

#define DEFAULT_LOG_DAYS 7

static const ScArgument logs_arguments[] = {
    {"days", SC_ARGUMENT_INTEGER, "N", "how far back to look; 7 by default", .minimum = 1,
     .maximum = SC_COMMAND_HISTORY_MS / SC_DAY_MS},
    {0},
};

static ScJson *run_logs(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    ScStore *store = sc_runtime_store(runtime, error);
    gint64 days = sc_json_get_integer(arguments, "days", DEFAULT_LOG_DAYS);

    return store ? sc_command_log_summary(store, days, error) : NULL;
}

const ScAction sc_action_logs = {
    .name = "logs",
    .summary = "Sum up the recent runs of inspect, save, fetch and read",
    .description =
        "The log holds addresses, inputs, timing and outcomes, with secrets redacted, and never a "
        "page's content. It stays on this machine, and --no-log keeps one run out of it.",
    .arguments = logs_arguments,
    .examples = SC_TEXTS("sitecall logs --days 30"),
    .handler = run_logs,
    .rows_key = "tasks",
    .coded_errors = true,
};
