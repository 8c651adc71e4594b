#include "action/commands/commands.h"
#include "action/task_flags.h"
#include "heal/heal_log.h"

static const ScArgument heals_arguments[] = {
    SC_OPTIONAL_SITE("list only this site's repairs"),
    SC_OPTIONAL_OP("and only this operation's"),
    {0},
};

static ScJson *run_heals(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    ScStore *store = sc_runtime_store(runtime, error);
    g_autoptr(ScJson) heals =
        store ? sc_heal_log_list(store, sc_json_get_string(arguments, "site"), error) : NULL;

    if (!heals)
        return NULL;

    g_autoptr(ScJson) result = sc_json_new_object();

    sc_json_set(result, "heals", heals);
    return sc_task_keep_entries(runtime, arguments, result, "heals", error)
               ? g_steal_pointer(&result)
               : NULL;
}

const ScAction sc_action_heals = {
    .name = "heals",
    .summary = "List the latest repairs",
    .description = "The last 20, newest first, each with what it changed.",
    .arguments = heals_arguments,
    .examples = SC_TEXTS("sitecall heals", "sitecall heals gitea"),
    .handler = run_heals,
    .rows_key = "heals",
};
