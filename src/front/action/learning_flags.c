#include "action/learning_flags.h"

#include "base/text.h"
#include "extract/pick.h"
#include "extract/validate.h"
#include "paging/pager.h"
#include "proof/lead.h"

const ScArgument sc_recipe_arguments[] = {
    {"extract", SC_ARGUMENT_TEXT, "PATH",
     "where the rows are in the JSON, such as data.items; . is all of it"},
    {"pick", SC_ARGUMENT_TEXT, "FIELDS",
     "the fields to keep, separated by commas; each is [NAME=]PATH[~REGEX]"},
    {"html", SC_ARGUMENT_JSON, "JSON",
     "the CSS selectors of an HTML page, as {\"items\": ROW, \"fields\": {NAME: CSS[@ATTRIBUTE]}, "
     "\"empty\": NO_RESULTS_MESSAGE, \"hidden\": CSS_TO_LEAVE_OUT, \"within\": PATH_IN_JSON}"},
    {"embedded", SC_ARGUMENT_TEXT, "SOURCE|REGEX",
     "read JSON that is inside the page: a source that `capture --outline` lists, or a regex whose "
     "group 1 begins where the JSON does"},
    {"rendered", SC_ARGUMENT_FLAG, NULL, "read the page as a browser draws it, on every call"},
    {"readAs", SC_ARGUMENT_TEXT, "FORMAT",
     "read the answer as this kind of data, whatever it is labelled",
     .choices = SC_TEXTS("xml", "csv")},
    {"charset", SC_ARGUMENT_TEXT, "ENCODING", "the encoding of an answer that declares none"},
    {"until", SC_ARGUMENT_TEXT, "FILTER",
     "send the request again until the whole answer passes this filter, such as status=complete"},
    {"followsRefresh", SC_ARGUMENT_FLAG, NULL,
     "wait for the refresh of a page that has no rows yet, and follow it"},
    {0},
};

const ScArgument sc_step_arguments[] = {
    {"steps", SC_ARGUMENT_JSON, "JSON",
     "what to do on the page: a list of {action, selector, value}, where action is click, fill, "
     "press, select, wait or goto"},
    {"softFrom", SC_ARGUMENT_TEXT, "URL",
     "for a single-page app: load this address first, then go to the page without a reload"},
    {0},
};

const ScArgument sc_guard_arguments[] = {
    {"match", SC_ARGUMENT_LIST, "KEY=VALUE",
     "choose the request by its method, host, path or operationName; without --write, a POST "
     "chosen this way is really sent"},
    {"write", SC_ARGUMENT_FLAG, NULL,
     "the steps change something on the site, so record their request without sending it"},
    {0},
};

const ScArgument sc_row_arguments[] = {
    {"want", SC_ARGUMENT_PAIRS, "NAME=VALUE",
     "a field to return, with the text that it has in one row of the first example's page"},
    {"choose", SC_ARGUMENT_INTEGER, "N",
     "take that one of the choices with which the same command failed", .minimum = 1,
     .maximum = SC_MAX_CHOICES},
    {"where", SC_ARGUMENT_LIST, "FILTER",
     "filter the rows by an input: FIELD~{NAME} keeps those that contain it, FIELD={NAME} those "
     "that equal it, FIELD!=TEXT those that differ"},
    {"paging", SC_ARGUMENT_TEXT, "RULE",
     "how to ask for the next page: PARAM (a page number), PARAM:offset (a count of rows), "
     "PARAM:link (from the Link header), PARAM=PATH (a cursor in the JSON) or PARAM=CSS@href (a "
     "link in the page)"},
    {"description", SC_ARGUMENT_TEXT, "TEXT", "what the operation does, shown by `sitecall ops`"},
    {0},
};

char **sc_flags_read_list(const ScJson *arguments, const char *name)
{
    const ScJson *list = sc_json_get(arguments, name);

    return sc_json_length(list) ? sc_json_to_strv(list) : NULL;
}

/* A regex needs a group, so text without a parenthesis is the name of a source. */
static ScEmbeddedRecipe *read_embedded(const char *text)
{
    ScEmbeddedRecipe *embedded = sc_embedded_recipe_new();

    if (strchr(text, '('))
        embedded->regex = g_strdup(text);
    else
        embedded->source = g_strdup(text);
    return embedded;
}

bool sc_flags_read_recipe(const ScJson *arguments, ScRecipe **recipe, GError **error)
{
    const char *extract = sc_json_get_string(arguments, "extract");
    const char *pick = sc_json_get_string(arguments, "pick");
    const char *embedded = sc_json_get_string(arguments, "embedded");
    const char *format = sc_json_get_string(arguments, "readAs");
    const ScJson *html = sc_json_get(arguments, "html");
    g_autoptr(ScRecipe) read = sc_recipe_new();

    read->rendered = sc_json_get_boolean(arguments, "rendered");
    read->follows_refresh = sc_json_get_boolean(arguments, "followsRefresh");
    read->charset = g_strdup(sc_json_get_string(arguments, "charset"));
    read->until = g_strdup(sc_json_get_string(arguments, "until"));
    if (html && embedded)
        return sc_fail(error, SC_ERROR_INPUT,
                       "--html and --embedded are two ways to read a page; give one");
    if (read->rendered && !html && !embedded)
        return sc_fail(error, SC_ERROR_INPUT, "--rendered needs --html or --embedded");
    if (format && (html || embedded))
        return sc_fail(error, SC_ERROR_INPUT, "--read-as is for an answer that is not a page");
    if (!extract && !pick && !embedded && !html && !format)
        return !(read->charset || read->until || read->follows_refresh) ||
               sc_fail(error, SC_ERROR_INPUT,
                       "--charset, --until and --follows-refresh need --extract, --pick, --html or "
                       "--embedded");

    read->extract = g_strdup(extract);
    read->pick = pick ? sc_pick_split(pick) : NULL;
    if (format)
        read->format = sc_text_equal(format, "xml") ? SC_FORMAT_XML : SC_FORMAT_CSV;
    if (embedded) {
        read->format = SC_FORMAT_EMBEDDED;
        read->embedded = read_embedded(embedded);
    }
    if (html) {
        read->format = SC_FORMAT_HTML;
        read->html = sc_html_recipe_from_json(html, error);
        if (!read->html) {
            g_prefix_error(error, "--html: ");
            return false;
        }
    }
    if (!sc_recipe_validate(read, error))
        return false;

    *recipe = g_steal_pointer(&read);
    return true;
}

/* Adds the keys of one --match value, which is a JSON object or KEY=VALUE pairs between commas. */
static bool add_match_keys(ScJson *keys, const char *text, GError **error)
{
    if (*text == '{') {
        g_autoptr(ScJson) object = sc_json_parse(text, -1, error);

        sc_json_merge(keys, object);
        return object != NULL;
    }

    /* An empty value would split into no pairs and pass; a space makes it a pair that is
     * refused. */
    g_auto(GStrv) pairs = g_strsplit(*text ? text : " ", ",", -1);

    for (char **pair = pairs; *pair; pair++) {
        g_auto(GStrv) sides = g_strsplit(*pair, "=", 2);

        if (g_strv_length(sides) != 2)
            return sc_fail(error, SC_ERROR_INPUT,
                           "\"%s\" is not KEY=VALUE, such as path=/api/search", *pair);
        sc_json_set_string(keys, g_strstrip(sides[0]), g_strstrip(sides[1]));
    }
    return true;
}

static bool read_match(const ScJson *arguments, ScMatch **match, GError **error)
{
    const ScJson *given = sc_json_get(arguments, "match");
    g_autoptr(ScJson) keys = sc_json_new_object();
    bool is_read = true;

    for (size_t i = 0; is_read && i < sc_json_length(given); i++)
        is_read = add_match_keys(keys, sc_json_string(sc_json_at(given, i)), error);
    if (is_read && sc_json_length(keys)) {
        *match = sc_match_from_json(keys, error);
        is_read = *match != NULL;
    }
    if (!is_read)
        g_prefix_error(error, "--match: ");
    return is_read;
}

/* Returns a trigger that loads `url` and follows --steps and --soft-from. */
static ScTrigger *read_trigger(const ScJson *arguments, const char *url, GError **error)
{
    GPtrArray *steps = sc_steps_from_json(sc_json_get(arguments, "steps"), error);

    if (!steps)
        return NULL;

    ScTrigger *trigger = sc_trigger_new();

    g_ptr_array_unref(trigger->steps);
    trigger->steps = steps;
    trigger->url = g_strdup(url);
    trigger->soft_from = g_strdup(sc_json_get_string(arguments, "softFrom"));
    return trigger;
}

ScPlan *sc_flags_read_plan(const ScJson *arguments, const char *url, GError **error)
{
    const char *paging = sc_json_get_string(arguments, "paging");
    g_autoptr(ScPlan) plan = sc_plan_new();

    if (!url && (sc_json_get(arguments, "steps") || sc_json_get(arguments, "softFrom"))) {
        sc_fail(error, SC_ERROR_INPUT,
                "--steps and --soft-from need --trigger; a capture has its own");
        return NULL;
    }
    plan->choice = (int)sc_json_get_integer(arguments, "choose", 0);
    plan->site = g_strdup(sc_json_get_string(arguments, "site"));
    plan->name = g_strdup(sc_json_get_string(arguments, "op"));
    plan->description = g_strdup(sc_json_get_string(arguments, "description"));
    plan->wants = sc_json_copy(sc_json_get(arguments, "want"));
    plan->where = sc_flags_read_list(arguments, "where");
    plan->counts_either = paging && !strpbrk(paging, ":=");
    plan->write = sc_json_get_boolean(arguments, "write");

    if (url && !(plan->trigger = read_trigger(arguments, url, error)))
        return NULL;
    if (paging && !(plan->paging = sc_paging_parse(paging, error)))
        return NULL;
    if (!sc_flags_read_recipe(arguments, &plan->recipe, error) ||
        !read_match(arguments, &plan->match, error))
        return NULL;
    return g_steal_pointer(&plan);
}
