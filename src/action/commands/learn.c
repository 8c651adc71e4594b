#include "action/commands/commands.h"
#include "action/learning_flags.h"
#include "teach/naming.h"
#include "teach/teach.h"

static const ScArgument learn_arguments[] = {
    {"url", SC_ARGUMENT_TEXT, "URL", "the page, with a {name} for each input", .positional = true,
     .required = true},
    {"args", SC_ARGUMENT_JSON, "JSON", "a value for each input, as an object"},
    {"args2", SC_ARGUMENT_JSON, "JSON", "other values, which the site answers differently"},
    {"args3", SC_ARGUMENT_JSON, "JSON",
     "values to test the operation with; their rows are the answer"},
    {"site", SC_ARGUMENT_TEXT, "SITE", "a name for the site; by default, from the host",
     .names = SC_NAMES_SITE},
    {"op", SC_ARGUMENT_TEXT, "OP", "a name for the operation; by default, from the path"},
    {.group = sc_step_arguments},
    {"match", SC_ARGUMENT_LIST, "KEY=VALUE",
     "pin the request by method, host, path or operationName; a pinned POST is really sent"},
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
    .description =
        "Loads the page with two sets of values and finds its rows, their fields and its paging. "
        "Then it "
        "calls the new operation with a third set, which the learner never saw, and answers with "
        "those "
        "rows; if that call fails, nothing is saved. A page with no inputs needs no values.",
    .arguments = learn_arguments,
    .examples =
        (const char *const[]){
            "sitecall learn 'https://shop.example/search?q={q}' --args '{\"q\":\"lamp\"}' "
            "--args2 '{\"q\":\"vase\"}' --args3 '{\"q\":\"rug\"}'",
            "sitecall learn https://news.example/ --want 'title=A headline on the page' --want "
            "'points=212 points'",
            NULL},
    .handler = run_learn,
    .rows_key = "data",
    .remark = sc_teach_describe,
};
