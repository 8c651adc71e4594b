#include "infer/runs.h"

#include <string.h>

#include "base/bytes.h"
#include "base/text.h"
#include "policy/redact.h"
#include "support.h"
#include "template/place.h"

#define SECOND_RUN_AFTER_MS 30000
#define LOAD_MS 700

static ScJson *parse_script(const char *script, const char *values)
{
    g_auto(GStrv) parts = g_strsplit(values ? values : "", "|", -1);
    g_autoptr(GString) text = g_string_new(script);

    for (guint i = 0; parts[i]; i++) {
        g_autofree char *hole = g_strdup_printf("$%u", i + 1);

        g_string_replace(text, hole, parts[i], 0);
    }
    g_string_replace(text, "`", "\\\"", 0);
    return test_json(text->str);
}

static void add_headers(ScHeaders *headers, const ScJson *object)
{
    for (size_t i = 0; i < sc_json_length(object); i++)
        sc_headers_add(headers, sc_json_key_at(object, i), sc_json_string(sc_json_at(object, i)));
}

static GBytes *bytes_of(const ScJson *value)
{
    g_autofree char *text = sc_json_to_text(value);

    return sc_bytes_from_text(text);
}

static void answer(ScExchange *exchange, const ScJson *item)
{
    const ScJson *body = sc_json_get(item, "answer");

    exchange->response =
        sc_response_new((int)sc_json_get_integer(item, "status", 200), exchange->request->url);
    add_headers(exchange->response->headers, sc_json_get(item, "gives"));
    sc_headers_add(exchange->response->headers, "content-type",
                   sc_json_is_container(body)             ? "application/json"
                   : exchange->kind == SC_RESOURCE_SCRIPT ? "text/javascript"
                                                          : "text/html");
    if (body) {
        g_bytes_unref(exchange->response->body);
        exchange->response->body = bytes_of(body);
    }
}

static void add_exchange(ScCapture *capture, const ScJson *item, ScResourceKind kind)
{
    const char *line = sc_json_string(sc_json_at(item, 0));
    const char *target = g_ascii_isupper(*line) ? strchr(line, ' ') + 1 : line;
    g_autofree char *method = target > line ? g_strndup(line, target - line - 1) : g_strdup("GET");
    g_autofree char *written = g_strconcat(*target == '/' ? TEST_SITE : "", target, NULL);
    g_autofree char *url = sc_url_encode_unsendable(written);
    g_autoptr(ScRequest) request = sc_request_new(method, url);

    add_headers(request->headers, sc_json_get(item, "headers"));
    if (sc_json_get(item, "body"))
        request->body = bytes_of(sc_json_get(item, "body"));

    ScExchange *exchange = sc_capture_add(capture, kind, request, capture->started_at + LOAD_MS);

    exchange->stopped = sc_json_get_boolean(item, "stopped");
    exchange->step = (int)sc_json_get_integer(item, "step", -1);
    exchange->redirected_from = (int)sc_json_get_integer(item, "after", 0);
    if (!exchange->stopped)
        answer(exchange, item);
    if (exchange->id == 1) {
        g_free(capture->url);
        capture->url = g_strdup(url);
    }
}

static void add_item(ScCapture *capture, const ScJson *item)
{
    const char *key = sc_json_key_at(item, 0);
    const ScJson *value = sc_json_at(item, 0);

    if (sc_text_equal(key, "drawn")) {
        capture->rendered_html = bytes_of(value);
    } else if (sc_text_equal(key, "cookie")) {
        g_auto(GStrv) pair = g_strsplit(sc_json_string(value), "=", 2);
        g_autoptr(ScCookie) cookie = sc_cookie_new(pair[0], pair[1], "site.test");

        sc_jar_put(capture->credentials->cookies, cookie);
    } else if (sc_text_equal(key, "storage")) {
        g_autofree char *text = sc_json_to_text(sc_json_at(value, 1));

        sc_credentials_put(capture->credentials, SC_SECRET_LOCAL_STORAGE, TEST_SITE,
                           sc_json_string(sc_json_at(value, 0)), text);
    } else {
        add_exchange(capture, item,
                     sc_text_equal(key, "page")     ? SC_RESOURCE_DOCUMENT
                     : sc_text_equal(key, "script") ? SC_RESOURCE_SCRIPT
                     : sc_text_equal(key, "socket") ? SC_RESOURCE_WEBSOCKET
                                                    : SC_RESOURCE_FETCH);
    }
}

ScCapture *test_run(const char *script, const char *values, gint64 started_at)
{
    g_autoptr(ScJson) items = parse_script(script, values);
    ScCapture *capture = sc_capture_new(SC_CAPTURE_BROWSER, TEST_SITE, started_at);

    for (size_t i = 0; i < sc_json_length(items); i++)
        add_item(capture, sc_json_at(items, i));
    return capture;
}

TestOutcome test_learn(const TestLesson *given)
{
    g_autoptr(ScJson) examples = sc_json_new_array();
    g_autoptr(ScJson) recipe_json = given->recipe ? test_json(given->recipe) : NULL;
    g_autoptr(ScRecipe) recipe = recipe_json ? sc_recipe_from_json(recipe_json, NULL) : NULL;
    g_autoptr(ScTrigger) trigger = given->trigger ? sc_trigger_new() : NULL;
    const char *const overrides[] = {given->override, NULL};
    ScLesson lesson = {.name = "op",
                       .trigger = trigger,
                       .recipe = recipe,
                       .write = given->write,
                       .overrides = overrides,
                       .now = TEST_NOW};
    TestOutcome outcome = {0};

    if (trigger)
        trigger->url = g_strconcat(TEST_SITE, given->trigger, NULL);
    for (int run = 0; run < SC_MAX_RUNS && given->values[run]; run++) {
        g_autoptr(ScJson) own =
            parse_script(given->examples ? given->examples : "{}", given->values[run]);

        sc_json_append(examples, own);
        outcome.captures[run] =
            test_run(given->script, given->values[run], TEST_NOW + run * SECOND_RUN_AFTER_MS);
        outcome.captures[run]->source = given->source;
        lesson.runs[run] = (ScLessonRun){outcome.captures[run], own, run ? 0 : given->picked};
    }
    outcome.learned = sc_learn(&lesson, &outcome.error);
    return outcome;
}

void test_outcome_clear(TestOutcome *outcome)
{
    sc_learned_free(outcome->learned);
    g_clear_error(&outcome->error);
    sc_capture_free(outcome->captures[0]);
    sc_capture_free(outcome->captures[1]);
}

static void summarize(GString *text, const ScRequest *request, const GPtrArray *slots);

static void summarize_source(GString *text, const ScSlot *slot)
{
    static const char *const words[] = {
        [SC_SLOT_PARAM] = "",    [SC_SLOT_COOKIE] = "cookie:",      [SC_SLOT_SESSION] = "session:",
        [SC_SLOT_UUID] = "uuid", [SC_SLOT_HANDSHAKE] = "handshake", [SC_SLOT_LOOKUP] = "",
        [SC_SLOT_CLOCK] = ""};

    g_string_append_printf(text, "%s%s", words[slot->source], slot->name ? slot->name : "");
    if (slot->clock.format)
        g_string_append_printf(text, "%s%+d", slot->clock.format,
                               (int)(slot->clock.offset_ms / 1000));
    if (slot->clock.step_ms)
        g_string_append_printf(text, "/%d", (int)(slot->clock.step_ms / 1000));
    g_string_append(text, slot->clock.local ? " local" : "");
    if (slot->lookup)
        summarize(text, slot->lookup->request, slot->lookup->slots);
    if (slot->read.rows)
        g_string_append_printf(text, " %s(%s)", slot->read.rows, slot->read.where);
    if (slot->read.expression)
        g_string_append_printf(text, " %s",
                               slot->read.kind == SC_READ_REGEX ? "regex" : slot->read.expression);
    if (slot->template)
        g_string_append_printf(text, " <%s>", slot->template);
    g_string_append(text, slot->escape == SC_ESCAPE_URL ? " url" : slot->escape ? " json" : "");
    if (slot->charset)
        g_string_append_printf(text, " in %s", slot->charset);
    g_string_append(text, slot->transform ? " transformed" : "");
}

static void summarize(GString *text, const ScRequest *request, const GPtrArray *slots)
{
    g_autoptr(ScUrl) url = sc_url_parse(request->url, NULL);

    g_string_append_printf(text, "%s %s[", request->method, url->path);
    for (guint i = 0; i < slots->len; i++) {
        const ScSlot *slot = slots->pdata[i];
        g_autofree char *place = g_strjoinv(">", slot->at);

        g_string_append_printf(text, "%s%s=", i ? ", " : "", place);
        summarize_source(text, slot);
    }
    g_string_append_c(text, ']');
}

char *test_summary(const ScOperation *operation)
{
    GString *text = g_string_new(NULL);

    summarize(text, operation->request, operation->slots);
    for (char **filter = operation->recipe->where; filter && *filter; filter++)
        g_string_append_printf(text, " where %s(%s)", operation->recipe->extract, *filter);
    for (guint i = 0; i < operation->volatiles->len; i++)
        g_string_append_printf(text, " volatile %s",
                               ((ScVolatile *)operation->volatiles->pdata[i])->anchor);
    for (char **name = operation->public_names; name && *name; name++)
        g_string_append_printf(text, " public %s", *name);
    for (guint i = 0; i < operation->trigger->companions->len; i++)
        g_string_append_printf(text, " with %s",
                               ((ScMatch *)operation->trigger->companions->pdata[i])->path);
    return g_strdelimit(g_string_free(text, FALSE), "\"", '`');
}

/* Whatever was learned must load again as a spec, and hold no secret. */
static void assert_storable(const ScLearned *learned)
{
    g_autoptr(ScJson) json = sc_operation_to_json(learned->operation);
    g_autoptr(GError) error = NULL;
    g_autoptr(ScOperation) loaded = sc_operation_from_json(json, &error);
    g_autoptr(ScRedactor) redactor = sc_redactor_new(learned->credentials);

    g_assert_no_error(error);
    sc_redactor_check(redactor, json, &error);
    g_assert_no_error(error);
}

static void run_lesson(const void *data)
{
    const TestLesson *lesson = data;
    g_auto(TestOutcome) outcome = test_learn(lesson);

    if (g_str_has_prefix(lesson->expected, "error: ")) {
        g_assert_nonnull(outcome.error);

        g_autofree char *said =
            g_strconcat(outcome.error->message, "; ", sc_error_advice(outcome.error), NULL);

        assert_contains(said, lesson->expected + strlen("error: "));
        return;
    }
    g_assert_no_error(outcome.error);

    g_autofree char *own = test_summary(outcome.learned->operation);
    g_autoptr(GString) summary = g_string_new(own);

    for (guint i = 0; i < outcome.learned->nonces->len; i++)
        g_string_append_printf(summary, " nonce %s", (char *)outcome.learned->nonces->pdata[i]);
    g_assert_cmpstr(summary->str, ==, lesson->expected);
    assert_storable(outcome.learned);
}

void test_add_lessons(const char *folder, const TestLesson *lessons, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        g_autofree char *path = g_strdup_printf("/%s/%s", folder, lessons[i].name);

        g_test_add_data_func(path, &lessons[i], run_lesson);
    }
}
