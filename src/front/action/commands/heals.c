#include "action/commands/commands.h"
#include "heal/heal_log.h"

static const ScArgument heals_arguments[] = {
    SC_OPTIONAL_SITE("list only this site's repairs"),
    {0},
};

static ScJson *run_heals(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    ScStore *store = sc_runtime_store(runtime, error);
    g_autoptr(ScJson) heals =
        store ? sc_heal_log_list(store, sc_json_get_string(arguments, "site"), error) : NULL;

    if (!heals)
        return NULL;

    ScJson *result = sc_json_new_object();

    sc_json_set(result, "heals", heals);
    return result;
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
