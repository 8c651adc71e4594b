#include "learn/learn.h"
#include "action/commands/commands.h"
#include "action/learning_flags.h"
#include "action/task_flags.h"
#include "action/view.h"
#include "bulk/links.h"
#include "learn/address.h"
#include "learn/form.h"
#include "learn/naming.h"

static const ScArgument learn_arguments[] = {
    {"url", SC_ARGUMENT_TEXT, "URL", "the page, with a {name} for each input", .positional = true,
     .names = SC_NAMES_PAGE},
    SC_OPTIONAL_SITE("a name for the site, also as --site; by default, from the host"),
    SC_OPTIONAL_OP("a name for the operation, also as --op; by default, from the path"),
    {"examples", SC_ARGUMENT_LIST, "NAME=VALUE",
     "a value for an input; give the name again for a second value, which has other results, and "
     "a third time for the test call",
     .positional = true},
    {.group = sc_form_arguments},
    {"args", SC_ARGUMENT_JSON, "JSON", "the first values as a JSON object"},
    {"args2", SC_ARGUMENT_JSON, "JSON", "the second values as a JSON object"},
    {"args3", SC_ARGUMENT_JSON, "JSON", "the test call's values as a JSON object"},
    {"linksOf", SC_ARGUMENT_TEXT, "SITE/OP[/FIELD]",
     "in place of URL: learn the pages that this list's rows link to, for --follow",
     .names = SC_NAMES_TASK},
    {.group = sc_lesson_arguments},
    {.group = sc_selector_arguments},
    {.group = sc_task_arguments},
    {.group = sc_view_arguments},
    {0},
};

static bool check_page_named(const ScJson *arguments, GError **error)
{
    bool has_url = sc_json_get(arguments, "url"), has_trigger = sc_json_get(arguments, "trigger");

    if (has_url && has_trigger)
        return sc_fail(error, SC_ERROR_INPUT, "URL and --trigger both name the page; give one");
    if (has_url || has_trigger || sc_json_get(arguments, "from"))
        return true;
    sc_fail(error, SC_ERROR_INPUT, "URL is missing: there is no page to learn from");
    return sc_advise(error, "give the page's whole address, from http:// or https:// on, or --from "
                            "with the id of a capture");
}

/* The values of --query and its like are written in the address, and become its holes. */
static char *page_template(const ScJson *arguments, const char *url, GError **error)
{
    g_autoptr(ScJson) flags = sc_json_copy(arguments);

    sc_json_remove(flags, "args");

    g_autoptr(ScJson) inputs = sc_task_read_inputs(flags, error);

    if (!inputs)
        return NULL;
    return sc_json_length(inputs) ? sc_address_template(url, inputs, error) : g_strdup(url);
}

static ScJson *learn_page(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    const char *url =
        sc_json_get_string(arguments, sc_json_get(arguments, "url") ? "url" : "trigger");
    g_autofree char *template = NULL;

    if (!check_page_named(arguments, error) ||
        (url && !(template = page_template(arguments, url, error))))
        return NULL;

    g_autoptr(ScPlan) plan = sc_flags_read_plan(arguments, template, error);

    if (!plan)
        return NULL;

    plan->tests = !plan->write;
    if (!sc_plan_fill_form(plan, runtime, sc_json_get_string(arguments, "search"),
                           sc_json_get(arguments, "fill"), error))
        return NULL;
    return sc_plan_name(plan, runtime, error) ? sc_teach(runtime, plan, error) : NULL;
}

static ScJson *run_learn(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    static const char *const examples[] = {"args", "args2", "args3"};
    const char *list = sc_json_get_string(arguments, "linksOf");

    if (!list)
        return learn_page(runtime, arguments, error);

    g_auto(GStrv) names = g_strsplit(list, "/", 3);

    if (g_strv_length(names) < 2 || sc_json_get(arguments, "url")) {
        sc_fail(error, SC_ERROR_INPUT,
                "--links-of takes SITE/OP, and no URL; name the new operation with --op");
        return NULL;
    }

    g_autoptr(ScJson) survey = sc_links_survey(runtime, names[0], names[1], names[2], error);
    g_autoptr(ScJson) filled = sc_json_copy(arguments);

    if (!sc_json_get(survey, "examples"))
        return g_steal_pointer(&survey);
    sc_json_set(filled, "url", sc_json_get(survey, "url"));
    sc_json_set_string(filled, "site", names[0]);
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++)
        sc_json_set(filled, examples[i], sc_json_at(sc_json_get(survey, "examples"), i));
    return learn_page(runtime, filled, error);
}

char *sc_describe_learned_write(const ScJson *result)
{
    return sc_json_get(result, "data") ? NULL : sc_teach_describe(result);
}

char *sc_remark_on_learned_read(const ScJson *result)
{
    return sc_json_get(result, "data") ? sc_teach_describe(result) : NULL;
}

const ScAction sc_action_learn = {
    .name = "learn",
    .summary = "Turn a page into an operation",
    .description = "Give --search or --fill to use the page's own form. Or write {name} in the URL "
                   "where an input goes, and give it two values that "
                   "both have results. sitecall loads the page with each, and finds the rows, "
                   "their fields and the paging. A page with no inputs needs no values.\n\n"
                   "It then calls the new operation as a test and prints the rows; if that fails, "
                   "nothing is saved. If they are the wrong rows, learn again with --want. With "
                   "--write, the page's action is learned and never sent.",
    .arguments = learn_arguments,
    .examples = SC_TEXTS(
        "sitecall learn https://shop.example --search lamp",
        "sitecall learn 'https://shop.example/search?q={q}' shop/search q=lamp q=vase",
        "sitecall learn https://news.example/ --want 'title=A headline on the page' --want "
        "'points=212 points'"),
    .handler = run_learn,
    .rows_key = "data",
    .describe = sc_describe_learned_write,
    .remark = sc_remark_on_learned_read,
    .viewed = true,
};
