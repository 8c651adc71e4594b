#include "action/learning_flags.h"

#include "action/task_flags.h"
#include "base/text.h"
#include "extract/pick.h"
#include "extract/validate.h"
#include "paging/flag.h"
#include "proof/lead.h"
#include "recording/chrome.h"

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
     "press, select, wait or goto; or a file of these, or of Chrome's DevTools Recorder",
     .names = SC_NAMES_FILE},
    {"softFrom", SC_ARGUMENT_TEXT, "URL",
     "for a single-page app: load this address first, then go to the page without a reload"},
    {0},
};

const ScArgument sc_form_arguments[] = {
    {"search", SC_ARGUMENT_TEXT, "WORD",
     "find the page's search box and try this in it; in an operation, the param is q"},
    {"fill", SC_ARGUMENT_PAIRS, "LABEL=VALUE",
     "fill in the field with this label, and send its form; in an operation, it is a param"},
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

const ScArgument sc_finding_arguments[] = {
    {"want", SC_ARGUMENT_PAIRS, "NAME=VALUE",
     "a field to return, with the text that it has in one row of the first example's page"},
    {"choose", SC_ARGUMENT_INTEGER, "N",
     "take that one of the choices with which the same command failed", .minimum = 1,
     .maximum = SC_MAX_CHOICES},
    {"paging", SC_ARGUMENT_TEXT, "RULE",
     "how to ask for the next page: PARAM (a page number), PARAM:offset (a count of rows), "
     "PARAM:link (from the Link header), PARAM=PATH (a cursor in the JSON) or PARAM=CSS@href (a "
     "link in the page)"},
    {0},
};

const ScArgument sc_row_arguments[] = {
    {.group = sc_finding_arguments},
    {"where", SC_ARGUMENT_LIST, "FILTER",
     "filter the rows by an input: FIELD~{NAME} keeps those that contain it, FIELD={NAME} those "
     "that equal it, FIELD!=TEXT those that differ"},
    {"description", SC_ARGUMENT_TEXT, "TEXT", "what the operation does, shown by `sitecall ops`"},
    {0},
};

const ScArgument sc_lesson_arguments[] = {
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

const ScArgument sc_selector_arguments[] = {
    {"items", SC_ARGUMENT_TEXT, "CSS", "the selector of one row"},
    {"field", SC_ARGUMENT_PAIRS, "NAME=SPEC",
     "a field; SPEC is a CSS selector inside the row, SELECTOR@ATTRIBUTE, or empty for the row's "
     "own text",
     .greedy = true},
    {"skipSemanticVerification", SC_ARGUMENT_FLAG, NULL,
     "do not check that the query and the page change the rows"},
    {0},
};

static char **read_list(const ScJson *arguments, const char *name)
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
static ScTrigger *read_trigger(const ScJson *arguments, const char *url, const ScJson *examples,
                               GError **error)
{
    g_autoptr(ScJson) given =
        sc_chrome_recording_steps(sc_json_get(arguments, "steps"), examples, error);
    GPtrArray *steps = given ? sc_steps_from_json(given, error) : NULL;

    if (!steps)
        return NULL;

    ScTrigger *trigger = sc_trigger_new();

    g_ptr_array_unref(trigger->steps);
    trigger->steps = steps;
    trigger->url = g_strdup(url);
    trigger->soft_from = g_strdup(sc_json_get_string(arguments, "softFrom"));
    return trigger;
}

static bool read_selectors(ScPlan *plan, const ScJson *arguments, GError **error)
{
    const char *items = sc_json_get_string(arguments, "items");
    const ScJson *fields = sc_json_get(arguments, "field");

    if (!items && sc_json_length(fields))
        return sc_fail(error, SC_ERROR_INPUT, "--field needs --items, the selector of one row");
    if (!items)
        return true;
    if (plan->recipe)
        return sc_fail(error, SC_ERROR_INPUT, "--items cannot go with the other recipe flags");

    plan->recipe = sc_recipe_new();
    plan->recipe->format = SC_FORMAT_HTML;
    plan->recipe->html = sc_html_recipe_new();
    plan->recipe->html->items = g_strdup(items);
    for (size_t i = 0; i < sc_json_length(fields); i++) {
        const char *name = sc_json_key_at(fields, i);
        const char *spec = sc_json_string(sc_json_at(fields, i));

        if (!spec)
            return sc_fail(error, SC_ERROR_INPUT, "the field \"%s\" must be a selector, as text",
                           name);
        sc_html_recipe_set_field(plan->recipe->html, name, spec);
    }
    return true;
}

static bool add_example(ScJson **examples, const char *name, const ScJson *value, GError **error)
{
    if (sc_json_get(*examples, name))
        return sc_fail(error, SC_ERROR_INPUT, "the input \"%s\" is given twice", name);
    if (!*examples)
        *examples = sc_json_new_object();
    sc_json_set(*examples, name, value);
    return true;
}

static bool add_examples(ScJson **examples, const ScJson *given, GError **error)
{
    if (given && !sc_json_is(given, SC_JSON_OBJECT))
        return sc_fail(error, SC_ERROR_INPUT,
                       "an example must be a JSON object, such as {\"q\":\"otter\"}");
    for (size_t i = 0; i < sc_json_length(given); i++) {
        if (!add_example(examples, sc_json_key_at(given, i), sc_json_at(given, i), error))
            return false;
    }
    return true;
}

/* A NAME=VALUE goes to the first of the examples that lacks that name. */
static bool add_example_word(ScPlan *plan, const char *word, GError **error)
{
    ScJson **examples[] = {&plan->runs[0].examples, &plan->runs[1].examples, &plan->test_arguments};
    g_auto(GStrv) sides = g_strsplit(word, "=", 2);

    if (g_strv_length(sides) != 2 || !*sides[0])
        return sc_fail(error, SC_ERROR_INPUT,
                       "expected name=value, not \"%s\" (quote a value that has spaces)", word);

    g_autoptr(ScJson) value = sc_json_new_string(sides[1]);

    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        if (add_example(examples[i], sides[0], value, NULL))
            return true;
    }
    sc_fail(error, SC_ERROR_INPUT, "\"%s\" has more than three values", sides[0]);
    return sc_advise(error, "give two to learn from, and at most one more for the test call");
}

static bool read_examples(ScPlan *plan, const ScJson *arguments, GError **error)
{
    const ScJson *words = sc_json_get(arguments, "examples");
    ScJson **first = &plan->runs[0].examples, **second = &plan->runs[1].examples;
    g_autoptr(ScJson) inputs = sc_task_read_inputs(arguments, error);
    bool is_read = inputs && add_examples(first, inputs, error) &&
                   add_examples(first, sc_json_get(arguments, "example"), error) &&
                   add_examples(second, sc_json_get(arguments, "args2"), error) &&
                   add_examples(second, sc_json_get(arguments, "example2"), error) &&
                   add_examples(&plan->test_arguments, sc_json_get(arguments, "args3"), error);

    for (size_t i = 0; is_read && i < sc_json_length(words); i++)
        is_read = add_example_word(plan, sc_json_string(sc_json_at(words, i)), error);
    return is_read;
}

static void read_corrections(ScPlan *plan, const ScJson *arguments)
{
    plan->runs[0].capture = g_strdup(sc_json_get_string(arguments, "from"));
    plan->runs[0].request = (int)sc_json_get_integer(arguments, "pickRequest", 0);
    plan->runs[1].capture = g_strdup(sc_json_get_string(arguments, "from2"));
    plan->overrides = read_list(arguments, "slot");
    plan->success = g_strdup(sc_json_get_string(arguments, "success"));
    plan->allowed = sc_json_copy(sc_json_get(arguments, "enum"));
    plan->minimum = sc_json_copy(sc_json_get(arguments, "min"));
    plan->maximum = sc_json_copy(sc_json_get(arguments, "max"));
    plan->skips_checks = sc_json_get_boolean(arguments, "skipSemanticVerification");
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
    plan->where = read_list(arguments, "where");
    plan->counts_either = paging && !strpbrk(paging, ":=");
    plan->write = sc_json_get_boolean(arguments, "write");
    read_corrections(plan, arguments);

    if (!read_examples(plan, arguments, error) ||
        (url && !(plan->trigger = read_trigger(arguments, url, plan->runs[0].examples, error))))
        return NULL;
    if (paging && !(plan->paging = sc_paging_parse(paging, error)))
        return NULL;
    if (!sc_flags_read_recipe(arguments, &plan->recipe, error) ||
        !read_selectors(plan, arguments, error) || !read_match(arguments, &plan->match, error))
        return NULL;
    return g_steal_pointer(&plan);
}
