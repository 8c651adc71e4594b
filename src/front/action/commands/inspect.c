#include "action/commands/commands.h"
#include "action/learning_flags.h"
#include "action/run.h"
#include "base/url.h"
#include "catalog/recognise.h"
#include "learn/listing.h"
#include "learn/survey.h"
#include "store/captures.h"

static const ScArgument inspect_arguments[] = {
    {"url", SC_ARGUMENT_TEXT, "URL|CAPTURE", "a page, or the id of a capture", .positional = true,
     .required = true, .names = SC_NAMES_PAGE},
    {"request", SC_ARGUMENT_INTEGER, "REQUEST", "the id of one of the capture's requests",
     .positional = true, .minimum = 1, .maximum = SC_NO_MAXIMUM},
    {"depth", SC_ARGUMENT_INTEGER, "N",
     "instead of the outline, list this many of a page's structures with all their selectors",
     .minimum = 1, .maximum = SC_MAX_INSPECT_DEPTH},
    {"site", SC_ARGUMENT_TEXT, "SITE",
     "use this site's sign-in; by default, the one for the page's address", .names = SC_NAMES_SITE},
    {"outline", SC_ARGUMENT_FLAG, NULL, "sketch the structure of captured answers"},
    {.group = sc_recipe_arguments},
    {0},
};

ScJson *sc_inspect_page(ScRuntime *runtime, const ScJson *arguments, bool has_selectors,
                        GError **error)
{
    const char *url = sc_json_get_string(arguments, "url");
    g_autoptr(GBytes) served = NULL;
    const ScSurvey wanted = {(guint)sc_json_get_integer(arguments, "depth", 0), has_selectors,
                             &served};
    ScJson *survey =
        sc_survey_page(runtime, sc_json_get_string(arguments, "site"), url, &wanted, error);
    g_autoptr(ScUrl) address = sc_url_parse(url, NULL);

    /* Any other page may merely mention a program. */
    if (survey && !wanted.depth && g_str_equal(address->path, "/")) {
        g_autoptr(ScJson) software =
            sc_recognise_page(runtime, sc_json_get_string(survey, "url"), served);

        sc_json_set(survey, "software", software);
    }
    return survey;
}

static ScJson *survey_page(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    return sc_inspect_page(runtime, arguments, true, error);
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

static char *remark_on_software(const ScJson *result)
{
    const ScJson *software = sc_json_get(result, "software");

    return software ? g_strdup_printf("This is %s: `sitecall pull %s` installs its operations.",
                                      sc_json_get_string(software, "name"),
                                      sc_json_get_string(software, "base"))
                    : NULL;
}

const ScAction sc_action_inspect = {
    .name = "inspect",
    .summary = "Outline a page's forms, links and lists, or show a capture",
    .description =
        "Given a URL, it outlines the page in under 2 KB: its forms, with the labels that --fill "
        "takes, its main links, and its lists, likeliest first. --depth lists more of those, with "
        "all their selectors.\n\n"
        "Given a capture, it lists the requests or shows one. With --extract, --pick, --html or "
        "--embedded it shows the rows that those would read, and sends nothing.",
    .arguments = inspect_arguments,
    .examples = SC_TEXTS("sitecall inspect https://news.example/",
                         "sitecall inspect c5k2x9 21 --extract hits --pick title,url"),
    .handler = run_inspect,
    .describe = describe_inspection,
    .remark = remark_on_software,
};
