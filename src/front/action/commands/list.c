#include "action/commands/commands.h"
#include "catalog/listing.h"

static ScJson *run_list(ScRuntime *runtime, const ScJson *arguments G_GNUC_UNUSED, GError **error)
{
    ScStore *store = sc_runtime_store(runtime, error);

    return store ? sc_listing_tasks(store, error) : NULL;
}

static char *describe_list(const ScJson *result)
{
    g_autofree char *lines = sc_json_join(sc_json_get(result, "tasks"), "\n");

    return g_strdup_printf("Data: %s\n%s", sc_json_get_string(result, "root"), lines);
}

const ScAction sc_action_list = {
    .name = "list",
    .summary = "List your reads as SITE/NAME, the form that fetch takes",
    .examples = SC_TEXTS("sitecall list"),
    .handler = run_list,
    .rows_key = "tasks",
    .describe = describe_list,
    .default_output = SC_OUTPUT_TABLE,
    .coded_errors = true,
};
