#include "heal/heal.h"

#include "action/commands/commands.h"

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
