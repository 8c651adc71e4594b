#include "bulk/sync.h"

#include "action/commands/commands.h"
#include "action/extras.h"

static const ScArgument sync_arguments[] = {
    SC_REQUIRED_SITE(SC_SITE_HELP),
    SC_REQUIRED_OP(SC_OP_HELP),
    {"args", SC_ARGUMENT_PAIRS, "NAME=VALUE", "the operation's arguments", .positional = true,
     .names = SC_NAMES_PARAM},
    {"into", SC_ARGUMENT_TEXT, "FILE", "the SQLite file, which is made if it is absent",
     .required = true, .names = SC_NAMES_FILE},
    {"key", SC_ARGUMENT_LIST, "FIELDS",
     "the fields that tell the rows apart; by default, those that the operation names or shows"},
    {.group = sc_gather_arguments},
    {"onChange", SC_ARGUMENT_TEXT, "COMMAND",
     "run this shell command if anything has changed, with the changes on its standard input"},
    {"maxPages", SC_ARGUMENT_INTEGER, "N", "read only this many pages, and mark no row as removed",
     .minimum = 1, .maximum = SC_NO_MAXIMUM},
    {"noHeal", SC_ARGUMENT_FLAG, NULL,
     "if the site has changed, fail instead of repairing the operation"},
    {0},
};

static ScJson *read_key(const ScJson *lists)
{
    g_autofree char *joined = sc_json_join(lists, ",");
    g_auto(GStrv) fields = g_strsplit(joined, ",", -1);
    ScJson *key = *fields ? sc_json_new_array() : NULL;

    for (char **field = fields; *field; field++)
        sc_json_append_string(key, g_strstrip(*field));
    return key;
}

static ScJson *run_sync(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    const ScCallOptions options = {
        .no_heal = sc_json_get_boolean(arguments, "noHeal"), .patient = true, .revalidates = true};
    ScGatherPlan plan = sc_extras_plan(arguments, &options);
    g_autoptr(ScJson) key = read_key(sc_json_get(arguments, "key"));
    const ScSyncPlan sync = {sc_json_get_string(arguments, "into"), key,
                             sc_json_get_string(arguments, "onChange")};

    plan.typed = true;

    g_autoptr(ScGather) gather = sc_gather_new(runtime, sc_json_get_string(arguments, "site"),
                                               sc_json_get_string(arguments, "op"), &plan, error);

    if (!gather)
        return NULL;
    plan.call.all = sc_gather_operation(gather)->paging;
    plan.call.max_pages = plan.call.all ? sc_json_get_integer(arguments, "maxPages", 0) : 0;
    return sc_sync(runtime, gather, sc_json_get(arguments, "args"), &sync, error);
}

static char **flatten_changes(G_GNUC_UNUSED const ScJson *arguments)
{
    return g_new0(char *, 1);
}

const ScAction sc_action_sync = {
    .name = "sync",
    .summary = "Keep a SQLite table in step with an operation, and print what changed",
    .description =
        "Reads every page into a table named after the operation, with typed columns and the times "
        "at which each row was first seen, changed and removed. Lists of records go to child "
        "tables. Prints one line of JSON for each row that is new, changed or removed, and nothing "
        "if there is none. A read that fails or stops early marks no row as removed.",
    .arguments = sync_arguments,
    .examples = SC_TEXTS("sitecall sync gitea issues --follow issue --into notes.db",
                         "sitecall sync shop search q=lamp --into shop.db --on-change 'mail me'"),
    .handler = run_sync,
    .rows_key = "changes",
    .default_output = SC_OUTPUT_JSONL,
    .flattens = flatten_changes,
};
