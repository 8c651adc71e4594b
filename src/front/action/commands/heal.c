/* The commands heal, heals and revert. */
#include "heal/heal.h"

#include "action/commands/commands.h"
#include "action/task_flags.h"
#include "heal/heal_log.h"

static const ScArgument heal_arguments[] = {
    SC_REQUIRED_SITE(SC_SITE_HELP),
    SC_REQUIRED_OP("the read to repair"),
    {"args", SC_ARGUMENT_PAIRS, "NAME=VALUE",
     "arguments to test the repair with, besides the saved examples", .positional = true,
     .names = SC_NAMES_PARAM},
    {0},
};

static ScJson *run_heal(ScRuntime *runtime, const ScJson *arguments, GError **error G_GNUC_UNUSED)
{
    return sc_heal(runtime, sc_json_get_string(arguments, "site"),
                   sc_json_get_string(arguments, "op"), sc_json_get(arguments, "args"));
}

static char *describe_heal(const ScJson *result)
{
    const char *strategy = sc_json_get_string(sc_json_get(result, "heal"), "strategy");

    return strategy ? g_strdup_printf("Healed (%s).\n", strategy)
                    : g_strdup("The operation works as it is.\n");
}

const ScAction sc_action_heal = {
    .name = "heal",
    .summary = "Repair an operation now",
    .description = "A call repairs its operation by itself when the site has changed. This tries a "
                   "repair now, even if earlier ones failed. The repair is saved only after it has "
                   "worked on the site, and `sitecall revert` undoes it.",
    .arguments = heal_arguments,
    .examples = SC_TEXTS("sitecall heal gitea issues", "sitecall heal gitea issues q=badger"),
    .handler = run_heal,
    .describe = describe_heal,
};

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

static const ScArgument revert_arguments[] = {
    SC_REQUIRED_SITE(SC_SITE_HELP),
    SC_REQUIRED_OP(SC_OP_HELP),
    {0},
};

static ScJson *run_revert(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    g_autoptr(ScJson) heal = sc_heal_log_revert(runtime, sc_json_get_string(arguments, "site"),
                                                sc_json_get_string(arguments, "op"), error);

    if (!heal)
        return NULL;

    ScJson *result = sc_json_new_object();

    sc_json_set(result, "site", sc_json_get(heal, "site"));
    sc_json_set(result, "op", sc_json_get(heal, "op"));
    sc_json_set(result, "reverted", heal);
    return result;
}

const ScAction sc_action_revert = {
    .name = "revert",
    .summary = "Undo an operation's last repair",
    .description =
        "Each run undoes one more repair, newest first. It refuses if the operation has been "
        "learned again or edited since. If the site really has changed, the next call will repair "
        "the operation again, so replace a wrong repair with `sitecall add`.",
    .arguments = revert_arguments,
    .examples = SC_TEXTS("sitecall revert gitea issues"),
    .handler = run_revert,
};
