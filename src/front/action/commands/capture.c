#include "action/commands/commands.h"
#include "action/learning_flags.h"
#include "learn/listing.h"

static const ScArgument capture_arguments[] = {
    {"url", SC_ARGUMENT_TEXT, "URL", "the page; a {name} in it takes that example's value",
     .positional = true, .required = true},
    {"example", SC_ARGUMENT_PAIRS, "NAME=VALUE", "a value to look for in the requests"},
    {.group = sc_step_arguments},
    {.group = sc_guard_arguments},
    {"outline", SC_ARGUMENT_FLAG, NULL, "sketch the structure of the first few answers"},
    {"site", SC_ARGUMENT_TEXT, "SITE",
     "use this site's sign-in; by default, the one for the page's address", .names = SC_NAMES_SITE},
    {0},
};

static ScJson *run_capture(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    g_autoptr(ScPlan) plan =
        sc_flags_read_plan(arguments, sc_json_get_string(arguments, "url"), error);

    if (!plan)
        return NULL;
    return sc_capture_plan(runtime, plan, sc_json_get_boolean(arguments, "outline"), error);
}

const ScAction sc_action_capture = {
    .name = "capture",
    .summary = "Load a page and list the requests that may hold its data",
    .description =
        "The recorded traffic is kept for a day, under an id that `sitecall inspect` and `sitecall "
        "add --from` take. A POST, PUT, PATCH or DELETE that the steps cause is not sent, unless "
        "sitecall recognises it as a read or --match names it.",
    .arguments = capture_arguments,
    .examples =
        SC_TEXTS("sitecall capture 'https://shop.example/search?q=lamp' --example q=lamp --outline",
                 "sitecall capture https://shop.example/reviews --steps "
                 "'[{\"action\":\"click\",\"selector\":\"text=Show more\"}]'"),
    .handler = run_capture,
};
