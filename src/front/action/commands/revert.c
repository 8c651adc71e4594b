#include "action/commands/commands.h"
#include "heal/heal_log.h"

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
