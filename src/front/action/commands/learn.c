#include "learn/learn.h"
#include "action/commands/commands.h"
#include "action/learning_flags.h"
#include "learn/naming.h"

static const ScArgument learn_arguments[] = {
    {"url", SC_ARGUMENT_TEXT, "URL", "the page, with a {name} for each input", .positional = true,
     .required = true},
    {"args", SC_ARGUMENT_JSON, "JSON", "a value for each input, such as '{\"q\":\"lamp\"}'"},
    {"args2", SC_ARGUMENT_JSON, "JSON", "a second set of values, which gives other results"},
    {"args3", SC_ARGUMENT_JSON, "JSON",
     "a third set, for the test call; by default it uses --args"},
    {"site", SC_ARGUMENT_TEXT, "SITE", "a name for the site; by default, from the host",
     .names = SC_NAMES_SITE},
    {"op", SC_ARGUMENT_TEXT, "OP", "a name for the operation; by default, from the path"},
    {.group = sc_step_arguments},
    {"match", SC_ARGUMENT_LIST, "KEY=VALUE",
     "choose the request by its method, host, path or operationName; a POST chosen this way is "
     "really sent"},
    {.group = sc_row_arguments},
    {0},
};

static ScJson *run_learn(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    g_autoptr(ScPlan) plan =
        sc_flags_read_plan(arguments, sc_json_get_string(arguments, "url"), error);

    if (!plan)
        return NULL;

    plan->runs[0].examples = sc_json_copy(sc_json_get(arguments, "args"));
    plan->runs[1].examples = sc_json_copy(sc_json_get(arguments, "args2"));
    plan->test_arguments = sc_json_copy(sc_json_get(arguments, "args3"));
    plan->tests = true;
    plan->finds_paging = true;
    return sc_plan_name(plan, runtime, error) ? sc_teach(runtime, plan, error) : NULL;
}

const ScAction sc_action_learn = {
    .name = "learn",
    .summary = "Turn a page into an operation in one step",
    .description = "Write {name} in the URL where an input goes, and give two sets of values that "
                   "both have results. sitecall loads the page with each, and finds the rows, "
                   "their fields and the paging. A page with no inputs needs no values.\n\n"
                   "It then calls the new operation as a test and prints the rows; if that fails, "
                   "nothing is saved. If they are the wrong rows, learn again with --want.",
    .arguments = learn_arguments,
    .examples = SC_TEXTS(
        "sitecall learn 'https://shop.example/search?q={q}' --args '{\"q\":\"lamp\"}' "
        "--args2 '{\"q\":\"vase\"}' --args3 '{\"q\":\"rug\"}'",
        "sitecall learn https://news.example/ --want 'title=A headline on the page' --want "
        "'points=212 points'"),
    .handler = run_learn,
    .rows_key = "data",
    .remark = sc_teach_describe,
};
