#include "health/summaries.h"

#include "action/commands/commands.h"
#include "action/task_flags.h"
#include "base/clock.h"
#include "view/rows.h"

static const ScArgument status_arguments[] = {
    SC_OPTIONAL_SITE("show only this site, with all its operations"),
    SC_OPTIONAL_OP("show only this operation"),
    {0},
};

static ScJson *run_status(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    ScStore *store = sc_runtime_store(runtime, error);
    g_autoptr(ScJson) status =
        store ? sc_status(store, sc_json_get_string(arguments, "site"), sc_clock_now(), error)
              : NULL;
    ScJson *site = sc_json_at(sc_json_get(status, "sites"), 0);

    return status && sc_task_keep_entries(runtime, arguments, status, "problems", error) &&
                   (!site || sc_task_keep_entries(runtime, arguments, site, "ops", error))
               ? g_steal_pointer(&status)
               : NULL;
}

static void add_line(ScJson *lines, const ScJson *site, const ScJson *op)
{
    const ScJson *calls = sc_json_get(op, "calls"), *week = sc_json_get(calls, "7d");
    const ScJson *heal = sc_json_get(op, "lastHeal");
    const char *strategy = sc_json_get_string(heal, "strategy");
    ScJson *line = sc_json_append_object(lines);

    sc_json_set(line, "site", sc_json_get(site, "site"));
    sc_json_set(line, "op", sc_json_get(op, "op"));
    sc_json_set_integer(line, "calls in 7 days", sc_json_get_integer(week, "count", 0));
    if (week)
        sc_json_set_printf(line, "ok", "%.0f%%", 100 * sc_json_double(sc_json_get(week, "ok"), 0));
    sc_json_set(line, "median ms", sc_json_get(week, "medianMs"));
    sc_json_set(line, "last call", sc_json_get(sc_json_get(calls, "last"), "class"));
    sc_json_set(line, "last verify", sc_json_get(sc_json_get(op, "lastVerify"), "outcome"));
    if (strategy)
        sc_json_set_printf(line, "last heal", "%s%s", strategy,
                           sc_json_get_boolean(heal, "reverted") ? " (reverted)" : "");
}

static void append_problem(GString *text, const ScJson *problem)
{
    const char *op = sc_json_get_string(problem, "op");

    g_string_append_printf(
        text, "\n%s%s%s: %s, %s\n  next: %s\n", sc_json_get_string(problem, "site"), op ? " " : "",
        op ? op : "", sc_json_get_string(problem, "problem"), sc_json_get_string(problem, "detail"),
        sc_json_get_string(problem, "next"));
}

static char *describe_status(const ScJson *result)
{
    const ScJson *sites = sc_json_get(result, "sites"), *problems = sc_json_get(result, "problems");
    g_autoptr(ScJson) lines = sc_json_new_array();

    for (size_t i = 0; i < sc_json_length(sites); i++) {
        const ScJson *ops = sc_json_get(sc_json_at(sites, i), "ops");

        for (size_t j = 0; j < sc_json_length(ops); j++)
            add_line(lines, sc_json_at(sites, i), sc_json_at(ops, j));
    }

    g_autofree char *table = sc_rows_to_text(lines, SC_OUTPUT_TABLE, 0);
    GString *text = g_string_new(sc_json_length(lines) ? table : "No calls are on record.\n");

    for (size_t i = 0; i < sc_json_length(problems); i++)
        append_problem(text, sc_json_at(problems, i));
    if (sc_json_length(problems) == 0)
        g_string_append(text, "\nNo problems.\n");
    return g_string_free(text, false);
}

const ScAction sc_action_status = {
    .name = "status",
    .summary = "Show each operation's recent calls and known problems",
    .description = "Each problem, such as a failing operation, a pause after a rate limit or a "
                   "write in doubt, comes with what to do about it. It reads only this machine's "
                   "records, and sends nothing.",
    .arguments = status_arguments,
    .examples = SC_TEXTS("sitecall status", "sitecall status gitea"),
    .handler = run_status,
    .rows_key = "problems",
    .describe = describe_status,
};
