#include "infer/candidates.h"

#include <string.h>

#include "base/bytes.h"
#include "base/regex.h"
#include "base/text.h"
#include "extract/extract.h"
#include "infer/cells.h"
#include "infer/occurrences.h"
#include "infer/shown.h"
#include "infer/storable.h"
#include "template/match.h"
#include "template/rpc.h"

enum {
    IS_WRITE = 2000,
    UNSAFE_METHOD = 1000,
    RESOLVES = 500,
    RESOLVES_EMPTY = 300,
    CARRIES = 100,
    CARRIES_SHORT = 30,
    DRAWN_BY_SERVER = 35,
    EACH_TEXT_DRAWN = 24, /* of the answer's texts that only a script can have put on the page */
    ANSWER_HOLDS_EXAMPLE = 5,
    IS_JSON = 10,
    SUBMITS_FORM = 20,
    EACH_LATER_STEP = 4,
    FAILED = -150,
    ACKNOWLEDGEMENT = -140,
};

#define MAX_TEXTS_DRAWN 5
#define MAX_TEXTS_TRIED 200
#define MIN_TEXT_LENGTH 4
#define SERVER_DRAWN_PERCENT 70

#define TRACKER                                                                                    \
    "(?i)^https?://([^/]*\\.)?(google-analytics\\.com|analytics\\.google\\.com|doubleclick\\.net|" \
    "googletagmanager\\.com|googlesyndication\\.com|segment\\.(io|com)|sentry\\.io|mixpanel\\."    \
    "com|"                                                                                         \
    "amplitude\\.com|hotjar\\.(com|io)|nr-data\\.net|clarity\\.ms|scorecardresearch\\.com|"        \
    "datadoghq\\.com|cloudflareinsights\\.com|fullstory\\.com)/|"                                  \
    "^[^?]*/(g/collect|gen_204|generate_204|log_event|cdn-cgi/rum|beacon|telemetry|"               \
    "_vercel/insights/\\w+)/?(\\?|$)"
#define BARE_ACKNOWLEDGEMENT                                                    \
    "(?i)^\\s*(ok|true|null|1|\\{\\s*\\}|\\{\\s*\"(ok|success|status|result)\"" \
    "\\s*:\\s*(true|1|200|\"(ok|success)\")\\s*\\})?\\s*$"

typedef struct {
    const ScCapture *capture;
    const ScWanted *wanted;
    GPtrArray *examples;
    char *drawn;  /* the page's text at the end */
    char *served; /* that of the documents as they came */
} Ranking;

static void choice_free(void *pointer)
{
    ScChoice *choice = pointer;

    g_strfreev(choice->carries);
    g_free(choice);
}

static bool is_data(const ScExchange *exchange, ScAnswer *answer, bool write)
{
    if (exchange->redirected_from || sc_regex_occurs(TRACKER, exchange->request->url, -1))
        return false;

    switch (exchange->kind) {
    case SC_RESOURCE_DOCUMENT:
    case SC_RESOURCE_FETCH:
    case SC_RESOURCE_EVENT_STREAM:
        return true;
    case SC_RESOURCE_SCRIPT:
    case SC_RESOURCE_OTHER:
        return (write && !sc_method_is_safe(exchange->request->method)) ||
               (answer && sc_answer_kind(answer) == SC_ANSWER_JSON);
    case SC_RESOURCE_BEACON:
        return write;
    case SC_RESOURCE_ASSET:
    case SC_RESOURCE_WEBSOCKET:
    case SC_RESOURCE_PREFLIGHT:
        break;
    }
    return false;
}

static bool leaves_carry(const Ranking *ranking, const ScExchange *exchange,
                         const GPtrArray *leaves, const ScExample *example)
{
    const char *value = example->texts[0];

    if (example->distinctive && strchr(value, '/') && sc_text_holds(exchange->request->url, value))
        return true;

    for (guint i = 0; i < leaves->len; i++) {
        const ScLeaf *leaf = leaves->pdata[i];
        bool holds = sc_text_is_value(leaf->text, value) ||
                     (example->distinctive && !leaf->encloses && sc_text_holds(leaf->text, value));

        if (holds && !sc_place_is_browser_made(leaf->at) &&
            !sc_value_echoes_page(ranking->capture, leaf->at, leaf->text))
            return true;
    }
    return false;
}

static void score_examples(const Ranking *ranking, ScChoice *choice)
{
    g_autoptr(ScRequest) request = sc_request_storable(choice->exchange->request);
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(request);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    const ScResponse *response = choice->answer->response;
    size_t length;
    const char *body = sc_bytes_data(response ? response->body : NULL, &length);

    for (guint i = 0; i < ranking->examples->len; i++) {
        const ScExample *example = ranking->examples->pdata[i];

        if (leaves_carry(ranking, choice->exchange, leaves, example)) {
            g_strv_builder_add(names, example->name);
            choice->score += example->distinctive ? CARRIES : CARRIES_SHORT;
        }
        if (example->distinctive &&
            sc_text_find_ascii_case(body, (gssize)length, example->texts[0]))
            choice->score += ANSWER_HOLDS_EXAMPLE;
    }
    choice->carries = g_strv_builder_end(names);
}

typedef struct {
    int tried, drawn;
} Tally;

/* Counts the strings of a JSON answer that the page shows although the server's HTML lacks them. */
static void count_texts_drawn(const Ranking *ranking, const ScJson *json, Tally *tally)
{
    const char *text = sc_json_string(json);

    if (text && strlen(text) >= MIN_TEXT_LENGTH) {
        tally->tried++;
        tally->drawn +=
            sc_shown_holds(ranking->drawn, text) && !sc_shown_holds(ranking->served, text);
    }
    for (size_t i = 0; i < sc_json_length(json) && tally->tried < MAX_TEXTS_TRIED &&
                       tally->drawn < MAX_TEXTS_DRAWN;
         i++)
        count_texts_drawn(ranking, sc_json_at(json, i), tally);
}

/* Scores an answer by how much of what the page shows came from it. */
static int score_content(const Ranking *ranking, const ScChoice *choice, ScAnswer *answer)
{
    size_t length;
    const char *body = sc_bytes_data(sc_answer_response(answer)->body, &length);
    Tally tally = {0};

    if (!choice->answer->body_missing &&
        sc_regex_occurs(BARE_ACKNOWLEDGEMENT, body, (gssize)length))
        return ACKNOWLEDGEMENT;
    if (sc_answer_kind(answer) == SC_ANSWER_JSON) {
        if (*ranking->drawn)
            count_texts_drawn(ranking, sc_answer_json(answer, NULL), &tally);
        return IS_JSON + tally.drawn * EACH_TEXT_DRAWN;
    }

    g_autofree char *text = *ranking->drawn ? sc_shown_text(answer) : g_strdup("");

    return *text && strlen(text) * 100 >= strlen(ranking->drawn) * SERVER_DRAWN_PERCENT
               ? DRAWN_BY_SERVER
               : 0;
}

static void score_recipe(const ScRecipe *recipe, ScChoice *choice, ScAnswer *answer)
{
    if (recipe->rendered || !sc_recipe_is_selective(recipe))
        return;

    g_autoptr(ScExtraction) extraction = sc_extract(recipe, answer, NULL, NULL);

    if (!extraction || !extraction->data)
        return;

    bool is_empty =
        sc_json_is(extraction->data, SC_JSON_ARRAY) && !sc_json_length(extraction->data);

    choice->recipe_resolves = true;
    choice->score += is_empty ? RESOLVES_EMPTY : RESOLVES;
}

static void score_as_read(const Ranking *ranking, ScChoice *choice, ScAnswer *answer)
{
    if (!answer) {
        choice->score += FAILED;
        return;
    }
    choice->score += score_content(ranking, choice, answer);
    if (choice->answer->response->status >= SC_FIRST_ERROR_STATUS)
        choice->score += FAILED;
    else if (ranking->wanted->recipe)
        score_recipe(ranking->wanted->recipe, choice, answer);
}

/* Drafts and previews carry the same values as the write, but are sent before the last step. */
static void score_as_write(const Ranking *ranking, ScChoice *choice)
{
    const ScExchange *exchange = choice->exchange;
    bool reads = sc_request_is_read(exchange->request);

    if ((exchange->stopped && !exchange->background) ||
        (!reads && ranking->capture->source != SC_CAPTURE_BROWSER))
        choice->score += IS_WRITE + EACH_LATER_STEP * exchange->step;
    if (!reads)
        choice->score += UNSAFE_METHOD;
    if (exchange->kind == SC_RESOURCE_DOCUMENT)
        choice->score += SUBMITS_FORM;
}

static size_t answer_size(const ScChoice *choice)
{
    return choice->answer->response ? g_bytes_get_size(choice->answer->response->body) : 0;
}

static int compare_best_first(const void *one, const void *other)
{
    const ScChoice *first = *(ScChoice *const *)one, *second = *(ScChoice *const *)other;

    if (first->score != second->score)
        return second->score - first->score;
    return (answer_size(first) < answer_size(second)) - (answer_size(first) > answer_size(second));
}

GPtrArray *sc_learn_candidates(const ScCapture *capture, const ScWanted *wanted)
{
    GPtrArray *choices = g_ptr_array_new_with_free_func(choice_free);
    g_autoptr(GPtrArray) examples = sc_examples_new(wanted->examples, NULL);
    g_autofree char *drawn = wanted->write ? g_strdup("") : sc_shown_at_end(capture);
    g_autofree char *served = *drawn ? sc_shown_as_served(capture) : NULL;
    Ranking ranking = {capture, wanted, examples, drawn, served};

    for (guint i = 0; i < capture->exchanges->len; i++) {
        const ScExchange *exchange = capture->exchanges->pdata[i];
        const ScExchange *last = sc_capture_last_hop(capture, exchange);
        g_autoptr(ScAnswer) answer = last->response ? sc_answer_new(last->response) : NULL;

        if ((wanted->match && !sc_match_request(wanted->match, exchange->request)) ||
            !is_data(exchange, answer, wanted->write))
            continue;

        ScChoice *choice = g_new0(ScChoice, 1);

        choice->exchange = exchange;
        choice->answer = last;
        score_examples(&ranking, choice);
        if (wanted->write)
            score_as_write(&ranking, choice);
        else
            score_as_read(&ranking, choice, answer);
        g_ptr_array_add(choices, choice);
    }
    g_ptr_array_sort(choices, compare_best_first);
    return choices;
}
