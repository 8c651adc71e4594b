#include "learn/listing.h"

#include "base/bytes.h"
#include "base/shell.h"
#include "base/text.h"
#include "classify/walls.h"
#include "extract/extract.h"
#include "extract/outline.h"
#include "learn/captured.h"
#include "learn/observe.h"
#include "learn/outline.h"
#include "learn/secrets.h"
#include "paging/pairs.h"
#include "store/captures.h"
#include "json/rows.h"

#define MAX_LISTED 15
#define MAX_OUTLINED 3
#define MAX_URL_CHARACTERS 300
#define MAX_BODY_CHARACTERS 20000

static ScRedactor *capture_redactor(const ScCapture *capture, const ScJson *examples)
{
    ScRedactor *redactor = sc_redactor_new(NULL);

    sc_secrets_add_capture(redactor, capture, examples);
    sc_secrets_add_fields(redactor, capture, examples);
    sc_secrets_add_tokens(redactor, capture, examples);
    return redactor;
}

/* The text is redacted before it is cut, so that no part of a secret is left. */
static void set_excerpt(ScJson *object, const char *key, const ScRedactor *redactor,
                        const char *text, size_t max_characters)
{
    g_autofree char *redacted = sc_redact_to_labels(redactor, text);
    g_autofree char *excerpt = sc_text_shorten(redacted, -1, max_characters);

    sc_json_set_string(object, key, excerpt);
}

static void set_body(ScJson *object, const char *key, const ScRedactor *redactor, GBytes *body)
{
    size_t length = 0;
    const char *data = sc_bytes_data(body, &length);
    g_autofree char *text = sc_text_shorten(data, (gssize)length, 2 * (size_t)MAX_BODY_CHARACTERS);

    if (length)
        set_excerpt(object, key, redactor, text, MAX_BODY_CHARACTERS);
}

static ScJson *outline_of(ScAnswer *answer)
{
    if (sc_answer_kind(answer) == SC_ANSWER_JSON)
        return sc_outline_json(sc_answer_json(answer, NULL));

    const ScDocument *document = sc_answer_if_page(answer);

    if (!document)
        return NULL;

    ScJson *outline = sc_outline_page(answer);
    const ScJson *embedded = sc_answer_embedded(answer);

    for (size_t i = 0; i < sc_json_length(embedded); i++) {
        g_autoptr(ScJson) paths = sc_outline_json(sc_json_at(embedded, i));
        ScJson *sources =
            i ? sc_json_get(outline, "embedded") : sc_json_set_object(outline, "embedded");

        sc_json_set(sources, sc_json_key_at(embedded, i), paths);
    }
    return outline;
}

static void add_outline(ScJson *entry, const ScCapture *capture, const ScExchange *exchange)
{
    g_autoptr(ScAnswer) answer = sc_capture_answer(capture, exchange);
    g_autoptr(ScJson) outline = answer ? outline_of(answer) : NULL;

    sc_json_set(entry, "outline", outline);
}

static void describe_exchange(ScJson *entry, const ScCapture *capture, const ScExchange *exchange,
                              const ScRedactor *redactor, size_t max_url_characters)
{
    const ScExchange *last = sc_capture_last_hop(capture, exchange);

    sc_json_set_integer(entry, "id", exchange->id);
    sc_json_set_string(entry, "kind", sc_resource_kind_name(exchange->kind));
    sc_json_set_string(entry, "method", exchange->request->method);
    set_excerpt(entry, "url", redactor, exchange->request->url, max_url_characters);
    if (exchange->stopped)
        sc_json_set_boolean(entry, "stopped", true);
    if (!last->response) {
        sc_json_set_string(entry, "failure", last->failure);
        return;
    }

    g_autofree char *type = sc_headers_media_type(last->response->headers);

    sc_json_set_integer(entry, "status", last->response->status);
    sc_json_set_string(entry, "type", type);
    if (last->body_missing)
        sc_json_set_boolean(entry, "bodyMissing", true);
    else
        sc_json_set_integer(entry, "size", (gint64)g_bytes_get_size(last->response->body));
}

static char *page_pair_flags(const ScPagePair *pair, const char *id)
{
    g_autofree char *example = g_strdup_printf("%s=%s", pair->paging->param, pair->value);
    g_autofree char *example_word = sc_shell_word(example);
    g_autofree char *paging_word = sc_shell_word(pair->flag);

    return g_strdup_printf("--from %s --pick-request %d --example %s --paging %s", id,
                           pair->second->id, example_word, paging_word);
}

static void list_page_pairs(ScJson *listing, const ScCapture *capture, const char *id)
{
    g_autoptr(GPtrArray) pairs = sc_learn_page_pairs(capture);
    ScJson *pages = pairs->len ? sc_json_set_array(listing, "pages") : NULL;

    for (guint i = 0; i < pairs->len; i++) {
        const ScPagePair *pair = pairs->pdata[i];
        g_autoptr(ScJson) paging = sc_paging_to_json(pair->paging);
        g_autofree char *flags = page_pair_flags(pair, id);
        ScJson *entry = sc_json_append_object(pages);
        ScJson *requests = sc_json_set_array(entry, "requests");

        sc_json_append_integer(requests, pair->first->id);
        sc_json_append_integer(requests, pair->second->id);
        sc_json_set(entry, "paging", paging);
        sc_json_set_string(entry, "flags", flags);
    }
}

static void list_troubles(ScJson *listing, const ScCapture *capture, const ScWanted *wanted)
{
    const ScExchange *stopped = wanted->write ? NULL : sc_capture_stopped_action(capture);
    g_autoptr(ScAnswer) page = sc_capture_answer(capture, sc_capture_page(capture));
    g_autoptr(ScJson) warnings = sc_json_copy(capture->warnings);
    g_autoptr(GError) refusal = NULL;

    if (page && sc_answer_response(page)->status >= 400)
        sc_json_set_integer(listing, "pageStatus", sc_answer_response(page)->status);
    if (page)
        sc_json_set_string(listing, "blocked", sc_wall_name(page, false));
    if (!sc_capture_check_access(capture, sc_capture_page(capture), &refusal))
        sc_json_append_string(warnings, refusal->message);
    if (stopped)
        sc_json_append_printf(
            warnings,
            "request %d, a %s that the steps send, was stopped: learn an "
            "action with --write, or pin a request that changes nothing with --match",
            stopped->id, stopped->request->method);
    sc_json_set(listing, "warnings", warnings);
}

static void advise_next(ScJson *listing, const char *id, const GPtrArray *choices, bool write)
{
    if (sc_json_get(listing, "blocked")) {
        sc_json_set_string(listing, "next",
                           "clear the challenge by hand with `sitecall login URL --window`, then "
                           "capture the page again");
        return;
    }
    if (!choices->len) {
        sc_json_set_string(listing, "next",
                           "no request looks like data; capture the page with --steps "
                           "that make it load some");
        return;
    }

    int best = ((const ScChoice *)choices->pdata[0])->exchange->id;

    sc_json_set_printf(listing, "next",
                       "run `sitecall inspect %s %d` to see a request, then `sitecall add "
                       "SITE OP --from %s --pick-request %d%s`",
                       id, best, id, best, write ? " --write" : "");
}

ScJson *sc_capture_listing(const ScCapture *capture, const char *id, const ScWanted *wanted,
                           bool outline)
{
    g_autoptr(ScRedactor) redactor = capture_redactor(capture, wanted->examples);
    g_autoptr(GPtrArray) choices = sc_learn_candidates(capture, wanted);
    g_autoptr(ScJson) listing = sc_json_new_object();

    sc_json_set_string(listing, "capture", id);
    sc_json_set_integer(listing, "requests", capture->exchanges->len);

    ScJson *candidates = sc_json_set_array(listing, "candidates");

    for (guint i = 0; i < MIN(choices->len, MAX_LISTED); i++) {
        const ScChoice *choice = choices->pdata[i];
        ScJson *entry = sc_json_append_object(candidates);

        describe_exchange(entry, capture, choice->exchange, redactor, MAX_URL_CHARACTERS);
        if (choice->carries[0])
            sc_json_set_strv(entry, "carries", (const char *const *)choice->carries);
        if (outline && i < MAX_OUTLINED)
            add_outline(entry, capture, choice->exchange);
    }
    if (choices->len > MAX_LISTED)
        sc_json_set_integer(listing, "unlisted", choices->len - MAX_LISTED);
    list_page_pairs(listing, capture, id);
    list_troubles(listing, capture, wanted);
    advise_next(listing, id, choices, wanted->write);
    return sc_redact_json_to_labels(redactor, listing);
}

ScJson *sc_capture_plan(ScRuntime *runtime, const ScPlan *plan, bool outline, GError **error)
{
    const ScJson *examples = plan->runs[0].examples;

    if (!sc_trigger_check(plan->trigger, examples, error))
        return NULL;

    g_autoptr(ScSite) site = NULL;
    g_autoptr(ScClient) client = sc_plan_client(plan, runtime, &site, error);

    if (!client)
        return NULL;

    ScWatch watch = {
        .trigger = plan->trigger, .examples = examples, .match = plan->match, .write = plan->write};
    ScWanted wanted = {.examples = examples, .match = plan->match, .write = plan->write};
    g_autoptr(ScCapture) capture = sc_observe(client, &watch, error);
    g_autofree char *id = capture ? sc_captures_save(client->store, capture, error) : NULL;

    if (!id) {
        sc_client_redact_error(client, error);
        return NULL;
    }
    return sc_capture_listing(capture, id, &wanted, outline);
}

static const ScExchange *find_request(const ScCapture *capture, const char *id, int request_id,
                                      const ScRecipe *recipe, GError **error)
{
    const ScExchange *exchange = sc_capture_find(capture, request_id);

    if (!request_id && recipe->rendered) {
        exchange = sc_capture_page(capture);
    } else if (!request_id) {
        ScWanted wanted = {.examples = capture->examples, .recipe = recipe};
        g_autoptr(GPtrArray) choices = sc_learn_candidates(capture, &wanted);

        exchange = choices->len ? ((const ScChoice *)choices->pdata[0])->exchange : NULL;
    }
    if (!exchange) {
        sc_fail(error, SC_ERROR_INPUT, "capture %s has no such request", id);
        sc_advise(error, "run `sitecall inspect %s` to list its requests", id);
    }
    return exchange;
}

static bool try_recipe(ScJson *result, const ScCapture *capture, const ScExchange *exchange,
                       const ScRecipe *recipe, GError **error)
{
    g_autoptr(ScAnswer) answer =
        recipe->rendered ? sc_capture_drawn_page(capture) : sc_capture_answer(capture, exchange);

    if (!answer)
        return sc_fail(error, SC_ERROR_INPUT, "the capture does not hold the answer to request %d",
                       exchange->id);

    ScRecipe fitted = *recipe;

    sc_recipe_adopt_format(&fitted, answer);

    g_autoptr(ScExtraction) extraction = sc_extract(&fitted, answer, capture->examples, error);

    if (!extraction)
        return false;
    if (!extraction->data) {
        sc_fail(error, SC_ERROR_INPUT, "in the answer to request %d: %s", exchange->id,
                extraction->reason);
        return sc_advise(error,
                         "leave the recipe out and add --outline, to see what the answer holds");
    }
    sc_json_set_integer(result, "count", (gint64)sc_rows_count(extraction->data));
    sc_json_set(result, "data", extraction->data);
    sc_json_set_string(result, "note",
                       sc_rows_count(extraction->data) ? extraction->reason
                                                       : "this is a page with no results");
    return true;
}

static void show_answer(ScJson *result, const ScCapture *capture, const ScExchange *exchange,
                        const ScRedactor *redactor)
{
    g_autoptr(ScAnswer) answer = sc_capture_answer(capture, exchange);

    if (!answer)
        return;
    if (sc_answer_kind(answer) == SC_ANSWER_JSON &&
        g_bytes_get_size(sc_answer_text(answer)) <= MAX_BODY_CHARACTERS) {
        sc_json_set(result, "data", sc_answer_json(answer, NULL));
        return;
    }
    set_body(result, "data", redactor, sc_answer_text(answer));
    if (g_bytes_get_size(sc_answer_text(answer)) > MAX_BODY_CHARACTERS) {
        sc_json_set_string(result, "truncated",
                           "this is the start of the answer; a recipe reads the whole");
        add_outline(result, capture, exchange);
    }
}

ScJson *sc_capture_inspect(const ScCapture *capture, const char *id, int request_id,
                           const ScRecipe *recipe, bool outline, GError **error)
{
    const ScExchange *exchange = find_request(capture, id, request_id, recipe, error);
    g_autoptr(ScRedactor) redactor = capture_redactor(capture, capture->examples);
    g_autoptr(ScJson) result = sc_json_new_object();

    if (!exchange)
        return NULL;

    sc_json_set_string(result, "capture", id);
    describe_exchange(result, capture, exchange, redactor, MAX_BODY_CHARACTERS);
    set_body(result, "requestBody", redactor, exchange->request->body);
    if (outline)
        add_outline(result, capture, exchange);
    else if (!recipe)
        show_answer(result, capture, exchange, redactor);

    if (recipe && !try_recipe(result, capture, exchange, recipe, error)) {
        sc_redact_error(redactor, error);
        return NULL;
    }
    return sc_redact_json_to_labels(redactor, result);
}
