#include "call/fetch.h"

#include "action/commands/commands.h"
#include "action/task_flags.h"

static const ScArgument fetch_arguments[] = {
    {"task", SC_ARGUMENT_TEXT, "SITE/NAME",
     "a saved recipe or any other read, as `sitecall list` shows it", .positional = true,
     .required = true, .names = SC_NAMES_TASK},
    {"args", SC_ARGUMENT_PAIRS, "NAME=VALUE", "the same as --input", .positional = true},
    {.group = sc_task_arguments},
    {"noHeal", SC_ARGUMENT_FLAG, NULL,
     "if the site has changed, fail instead of repairing the recipe"},
    {0},
};

static ScJson *run_fetch(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    g_autofree char *site = NULL;
    g_autofree char *name = NULL;
    g_autoptr(ScJson) inputs = sc_task_read_inputs(arguments, error);

    if (!inputs || !sc_task_read_name(arguments, &site, &name, error))
        return NULL;
    return sc_fetch(runtime, site, name, inputs, sc_json_get_boolean(arguments, "noHeal"), error);
}

static char *describe_items(const ScJson *result)
{
    return sc_rows_to_based_tsv(sc_json_get(result, "items"));
}

static char *remark_on_fetching(const ScJson *result)
{
    const ScJson *meta = sc_json_get(result, "meta");
    size_t count = sc_json_length(sc_json_get(result, "items"));

    return g_strdup_printf("%zu item%s by %s in %" G_GINT64_FORMAT " ms, %s", count,
                           count == 1 ? "" : "s", sc_json_get_string(meta, "strategy"),
                           sc_json_get_integer(meta, "elapsedMs", 0),
                           sc_json_get_string(sc_json_get(result, "verification"), "status"));
}

const ScAction sc_action_fetch = {
    .name = "fetch",
    .summary = "Get fresh rows from a saved recipe, as TSV",
    .description =
        "Like `sitecall call`, but stricter: it fails if a row lacks a field that every row had "
        "when the recipe was saved. With --json, it also says which checks the rows passed.",
    .arguments = fetch_arguments,
    .examples =
        SC_TEXTS("sitecall fetch news/list", "sitecall fetch shop/search --query vase --json"),
    .handler = run_fetch,
    .rows_key = "items",
    .describe = describe_items,
    .remark = remark_on_fetching,
    .default_output = SC_OUTPUT_TABLE,
    .coded_errors = true,
    .logged = true,
};
