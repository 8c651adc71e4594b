#include "action/commands/commands.h"
#include "action/learning_flags.h"
#include "learn/learn.h"

static const ScArgument add_arguments[] = {
    SC_REQUIRED_SITE("a name for the site"),
    SC_REQUIRED_OP("a name for the operation"),
    {"trigger", SC_ARGUMENT_TEXT, "URL",
     "the page that makes the request, with a {name} for each input"},
    {"example", SC_ARGUMENT_PAIRS, "NAME=VALUE", "an input, and a value for it that has results"},
    {"example2", SC_ARGUMENT_PAIRS, "NAME=VALUE",
     "a second value; comparing two runs tells inputs apart from tokens and timestamps"},
    {.group = sc_step_arguments},
    {"from", SC_ARGUMENT_TEXT, "CAPTURE",
     "learn without a browser, from the id that `capture` or `import` printed"},
    {"from2", SC_ARGUMENT_TEXT, "CAPTURE", "a capture of the same page with the second example"},
    {"pickRequest", SC_ARGUMENT_INTEGER, "ID", "the request of --from to learn, by its id",
     .minimum = 1, .maximum = SC_NO_MAXIMUM},
    {.group = sc_guard_arguments},
    {"success", SC_ARGUMENT_TEXT, "CONDITION",
     "how a write's answer shows success: status=N, redirect~REGEX, json:PATH=VALUE or "
     "css:SELECTOR"},
    {.group = sc_recipe_arguments},
    {.group = sc_row_arguments},
    {"slot", SC_ARGUMENT_LIST, "PLACE=SOURCE",
     "correct a guess about where a part of the request comes from; SOURCE is constant, "
     "param:NAME, clock:FORMAT[+-OFFSET], uuid, session, cookie:NAME, handshake or "
     "lookup:REQUEST_ID[:KIND:EXPRESSION], where KIND is json, css, regex, header or cookie"},
    {"enum", SC_ARGUMENT_PAIRS, "NAME=A,B,C", "the only values that an input takes"},
    {"min", SC_ARGUMENT_PAIRS, "NAME=N", "the smallest value of an input"},
    {"max", SC_ARGUMENT_PAIRS, "NAME=N", "the largest value of an input"},
    {0},
};

static ScJson *run_add(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    g_autoptr(ScPlan) plan =
        sc_flags_read_plan(arguments, sc_json_get_string(arguments, "trigger"), error);

    if (!plan)
        return NULL;

    plan->runs[0].examples = sc_json_copy(sc_json_get(arguments, "example"));
    plan->runs[0].capture = g_strdup(sc_json_get_string(arguments, "from"));
    plan->runs[0].request = (int)sc_json_get_integer(arguments, "pickRequest", 0);
    plan->runs[1].examples = sc_json_copy(sc_json_get(arguments, "example2"));
    plan->runs[1].capture = g_strdup(sc_json_get_string(arguments, "from2"));
    plan->overrides = sc_flags_read_list(arguments, "slot");
    plan->success = g_strdup(sc_json_get_string(arguments, "success"));
    plan->allowed = sc_json_copy(sc_json_get(arguments, "enum"));
    plan->minimum = sc_json_copy(sc_json_get(arguments, "min"));
    plan->maximum = sc_json_copy(sc_json_get(arguments, "max"));
    return sc_teach(runtime, plan, error);
}

const ScAction sc_action_add = {
    .name = "add",
    .summary = "Like learn, with a flag for every choice; also learns writes",
    .description =
        "Loads the --trigger page in a browser with each example, finds the request that carries "
        "the example's values, and saves it as an operation. A read is first replayed over HTTP to "
        "prove that it works.\n\n"
        "Say where the rows are with --want, --extract, --html or --embedded. Otherwise the "
        "likeliest rows are taken, and the runners-up are shown. To change that choice without a "
        "browser, run it again with --from and one of the captures that it printed.",
    .arguments = add_arguments,
    .examples = SC_TEXTS("sitecall add shop search --trigger "
                         "'https://shop.example/search?q={q}' --example q=lamp "
                         "--example2 q=vase --extract hits --pick title,price",
                         "sitecall add shop search --from c5k2x9 --html "
                         "'{\"items\":\"li.hit\",\"fields\":{\"title\":\"h2\"}}'",
                         "sitecall add todo create --write --trigger https://todo.example/ "
                         "--example 'text=Buy milk' "
                         "--example2 'text=Call home' --steps "
                         "'[{\"action\":\"fill\",\"selector\":\"#new\",\"value\":\"{text}\"}, "
                         "{\"action\":\"press\",\"value\":\"Enter\"}]'"),
    .handler = run_add,
    .describe = sc_teach_describe,
};
