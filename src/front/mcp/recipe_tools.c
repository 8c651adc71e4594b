/* The tools of --recipes, for agents that choose a page's selectors themselves. */
#include "action/commands/commands.h"
#include "action/run.h"
#include "learn/survey.h"
#include "mcp/tools.h"

#define DEFAULT_DEPTH 10

static const ScArgument task_arguments[] = {
    {"site", SC_ARGUMENT_TEXT, .help = "a name for the site", .required = true},
    {"intent", SC_ARGUMENT_TEXT, .help = "the recipe's name, such as list, search or detail",
     .required = true},
    {"query", SC_ARGUMENT_TEXT},
    {"id", SC_ARGUMENT_TEXT},
    {"page", SC_ARGUMENT_INTEGER, .minimum = 1, .maximum = SC_NO_MAXIMUM},
    {0},
};

/* Returns the arguments under the names that the commands `save` and `fetch` use. */
static ScJson *task_command(const ScJson *arguments)
{
    ScJson *command = sc_json_copy(arguments);

    sc_json_set_printf(command, "task", "%s/%s", sc_json_get_string(arguments, "site"),
                       sc_json_get_string(arguments, "intent"));
    sc_json_set(command, "field", sc_json_get(arguments, "fields"));
    if (sc_json_get(arguments, "heal"))
        sc_json_set_boolean(command, "noHeal", !sc_json_get_boolean(arguments, "heal"));
    sc_json_remove(command, "site");
    sc_json_remove(command, "intent");
    sc_json_remove(command, "fields");
    sc_json_remove(command, "heal");
    return command;
}

static ScJson *run_without_log_id(const ScAction *action, ScRuntime *runtime, const ScJson *command)
{
    ScJson *result = sc_action_run(action, runtime, command);

    sc_json_remove(result, "runId");
    return result;
}

/* Turns a candidate {items, count, sample, fields} into {fields, candidate: {items, count,
 * sample}}. */
static void nest_candidate(ScJson *entry)
{
    g_autoptr(ScJson) candidate = sc_json_copy(entry);

    sc_json_remove(candidate, "fields");
    for (size_t i = 0; i < sc_json_length(candidate); i++)
        sc_json_remove(entry, sc_json_key_at(candidate, i));
    sc_json_set(entry, "candidate", candidate);
}

static ScJson *run_inspect(ScRuntime *runtime, const ScJson *arguments,
                           GError **error G_GNUC_UNUSED)
{
    g_autoptr(ScJson) command = sc_json_copy(arguments);

    sc_json_set_integer(command, "depth", sc_json_get_integer(arguments, "depth", DEFAULT_DEPTH));

    ScJson *result = run_without_log_id(&sc_action_inspect, runtime, command);
    const ScJson *candidates = sc_json_get(result, "candidates");
    g_autofree char *shell = candidates ? sc_survey_describe(result) : NULL;

    for (size_t i = 0; i < sc_json_length(candidates); i++)
        nest_candidate(sc_json_at(candidates, i));
    sc_json_set_string(result, "shell", shell);
    return result;
}

static const ScTool inspect_tool = {
    {"inspect", "Rank a page's repeated structures, each with selectors to give to save.",
     .arguments =
         (const ScArgument[]){{"url", SC_ARGUMENT_TEXT, .required = true},
                              {"depth", SC_ARGUMENT_INTEGER, .help = "how many structures to list",
                               .minimum = 1, .maximum = SC_MAX_INSPECT_DEPTH},
                              {0}},
     .handler = run_inspect, .coded_errors = true},
    SC_TOOL_READS,
};

static ScJson *run_save(ScRuntime *runtime, const ScJson *arguments, GError **error G_GNUC_UNUSED)
{
    g_autoptr(ScJson) command = task_command(arguments);

    return run_without_log_id(&sc_action_save, runtime, command);
}

static const ScArgument save_arguments[] = {
    {.group = task_arguments},
    {"url", SC_ARGUMENT_TEXT,
     .help = "the page; it must contain the query, id and page that you give", .required = true},
    {"items", SC_ARGUMENT_TEXT, .help = "the CSS selector of one row", .required = true},
    {"fields", SC_ARGUMENT_PAIRS,
     .help =
         "each field's name, with a CSS selector, selector@attribute, or \"\" for the row's text",
     .required = true},
    {"skipSemanticVerification", SC_ARGUMENT_FLAG},
    {0},
};

static const ScTool save_tool = {
    {"save", "Save a recipe for a page's rows. Compare the sample with the page.",
     .arguments = save_arguments, .handler = run_save, .coded_errors = true},
    SC_TOOL_INSTALLS,
};

static ScJson *run_fetch(ScRuntime *runtime, const ScJson *arguments, GError **error G_GNUC_UNUSED)
{
    g_autoptr(ScJson) command = task_command(arguments);

    return run_without_log_id(&sc_action_fetch, runtime, command);
}

static const ScTool fetch_tool = {
    {"fetch", "Get fresh items from a saved recipe.",
     .arguments = (const ScArgument[]){{.group = task_arguments},
                                       {"heal", SC_ARGUMENT_FLAG,
                                        .help = "false fails instead of repairing the recipe"},
                                       {0}},
     .handler = run_fetch, .coded_errors = true},
    SC_TOOL_READS,
};

static ScJson *run_list(ScRuntime *runtime, const ScJson *arguments, GError **error G_GNUC_UNUSED)
{
    return sc_action_run(&sc_action_list, runtime, arguments);
}

static const ScTool list_tool = {
    {"list", "List the saved recipes, as site/intent.", .handler = run_list, .coded_errors = true},
    SC_TOOL_LOCAL,
};

const ScTool *const sc_recipe_tools[] = {&inspect_tool, &save_tool, &fetch_tool, &list_tool, NULL};
