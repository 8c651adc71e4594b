#include "action/commands/commands.h"
#include "action/learning_flags.h"
#include "learn/listing.h"
#include "learn/survey.h"
#include "store/captures.h"

#define DEFAULT_DEPTH 10

static const ScArgument inspect_arguments[] = {
    {"url", SC_ARGUMENT_TEXT, "URL|CAPTURE", "a page, or the id of a capture", .positional = true,
     .required = true},
    {"request", SC_ARGUMENT_INTEGER, "REQUEST", "the id of one of the capture's requests",
     .positional = true, .minimum = 1, .maximum = SC_NO_MAXIMUM},
    {"depth", SC_ARGUMENT_INTEGER, "N", "how many of a page's structures to list; 10 by default",
     .minimum = 1, .maximum = SC_MAX_INSPECT_DEPTH},
    {"site", SC_ARGUMENT_TEXT, "SITE",
     "use this site's sign-in; by default, the one for the page's address", .names = SC_NAMES_SITE},
    {"outline", SC_ARGUMENT_FLAG, NULL, "sketch the structure of captured answers"},
    {.group = sc_recipe_arguments},
    {0},
};

static ScJson *survey_page(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    return sc_survey_page(runtime, sc_json_get_string(arguments, "site"),
                          sc_json_get_string(arguments, "url"),
                          (guint)sc_json_get_integer(arguments, "depth", DEFAULT_DEPTH), error);
}

/* Inspecting a page is logged and fails with a code, like `save`; inspecting a capture is not. */
static const ScAction inspect_page = {
    .name = "inspect",
    .arguments = inspect_arguments,
    .handler = survey_page,
    .coded_errors = true,
    .logged = true,
};

static ScJson *inspect_capture(ScRuntime *runtime, const ScJson *arguments, const ScRecipe *recipe,
                               GError **error)
{
    const char *id = sc_json_get_string(arguments, "url");
    int request = (int)sc_json_get_integer(arguments, "request", 0);
    bool outline = sc_json_get_boolean(arguments, "outline");
    ScStore *store = sc_runtime_store(runtime, error);
    g_autoptr(ScCapture) capture = store ? sc_captures_load(store, id, error) : NULL;

    if (!capture)
        return NULL;
    if (request || recipe)
        return sc_capture_inspect(capture, id, request, recipe, outline, error);
    return sc_capture_listing(capture, id, &(ScWanted){.examples = capture->examples}, outline);
}

static ScJson *run_inspect(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    /* A capture holds the user's signed-in traffic, which is not an agent's to read. */
    bool is_page = runtime->for_agent || strpbrk(sc_json_get_string(arguments, "url"), ":/.");
    g_autoptr(ScRecipe) recipe = NULL;

    if (!sc_flags_read_recipe(arguments, &recipe, error))
        return NULL;
    if (!is_page)
        return inspect_capture(runtime, arguments, recipe, error);

    if (recipe || sc_json_get(arguments, "request") || sc_json_get_boolean(arguments, "outline")) {
        sc_fail(error, SC_ERROR_INPUT,
                "a request's id, --outline and the recipe flags are for a capture");
        sc_advise(error, "run `sitecall capture URL`, and inspect the id that it prints");
        return NULL;
    }
    return sc_action_run(&inspect_page, runtime, arguments);
}

static char *describe_inspection(const ScJson *result)
{
    return sc_json_get(result, "capture") ? NULL : sc_survey_describe(result);
}

const ScAction sc_action_inspect = {
    .name = "inspect",
    .summary = "Show a page's lists and their fields, or what a capture holds",
    .description =
        "Given a URL, it lists the page's repeated structures, likeliest main content first, each "
        "with selectors to give to `sitecall save`.\n\n"
        "Given a capture, it lists the requests or shows one. With --extract, --pick, --html or "
        "--embedded it shows the rows that those would read, and sends nothing.",
    .arguments = inspect_arguments,
    .examples = SC_TEXTS("sitecall inspect https://news.example/",
                         "sitecall inspect c5k2x9 21 --extract hits --pick title,url"),
    .handler = run_inspect,
    .describe = describe_inspection,
};
