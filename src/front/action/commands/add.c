#include "action/commands/commands.h"
#include "action/learning_flags.h"
#include "learn/learn.h"

static const ScArgument add_arguments[] = {
    SC_REQUIRED_SITE("a name for the site"),
    SC_REQUIRED_OP("a name for the operation"),
    {.group = sc_lesson_arguments},
    {0},
};

static ScJson *run_add(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    g_autoptr(ScPlan) plan =
        sc_flags_read_plan(arguments, sc_json_get_string(arguments, "trigger"), error);

    return plan ? sc_teach(runtime, plan, error) : NULL;
}

const ScAction sc_action_add = {
    .name = "add",
    .summary = "Like learn, with no test call",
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
