#include "action/commands/commands.h"
#include "health/command_log.h"

#define DEFAULT_DAYS 7

static const ScArgument logs_arguments[] = {
    {"days", SC_ARGUMENT_INTEGER, "N", "how far back to look; 7 by default", .minimum = 1,
     .maximum = SC_COMMAND_HISTORY_MS / SC_DAY_MS},
    {0},
};

static ScJson *run_logs(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    ScStore *store = sc_runtime_store(runtime, error);
    gint64 days = sc_json_get_integer(arguments, "days", DEFAULT_DAYS);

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
