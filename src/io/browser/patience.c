#include "browser/patience.h"

#include "base/clock.h"
#include "base/url.h"

#define SLOW_ANSWER_MS 12000 /* for an answer that is plainly still needed */
#define FIRST_ANSWER_MS 5000
#define BEFORE_STEP_MS 1500
#define ASIDE_MS 700       /* for an answer that the page seems to do without */
#define REPEAT_MS 400      /* on top of twice the time that the endpoint took before */
#define BURST_MS 30        /* requests this close together are one batch, and no repeats */
#define IDLE_REPEATS 2     /* after this many that changed nothing, an endpoint is a routine */
#define HOPEFUL_REPEATS 20 /* the same, for a search whose page is still waiting */

typedef struct {
    gint64 sent_at;
    gint64 took_ms; /* for its last good answer; -1 before there is one */
    int parameters; /* in the query of that answer's request */
    int idle_repeats;
} Endpoint;

typedef struct {
    const ScExchange *exchange;
    char *key;
    bool carries_argument;
    bool is_first;
    bool is_repeat;
    gint64 expected_until; /* for a repeat */
} Open;

struct ScPatience {
    ScRecorder *recorder;
    ScHabits *habits;
    const char *url;
    GHashTable *endpoints; /* key -> Endpoint */
    GPtrArray *open;       /* of Open */
    ScLook look;
    gint64 argument_sent_at;
    bool owes_answer; /* no request with an argument has been answered since the latest step */
    bool argument_repeated;
    bool argument_shown; /* the page has changed since an argument was sent */
};

static void open_free(void *pointer)
{
    Open *open = pointer;

    g_free(open->key);
    g_free(open);
}

ScPatience *sc_patience_new(ScRecorder *recorder, ScHabits *habits, const char *url)
{
    ScPatience *patience = g_new0(ScPatience, 1);

    patience->recorder = recorder;
    patience->habits = habits;
    patience->url = url;
    patience->endpoints = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    patience->open = g_ptr_array_new_with_free_func(open_free);
    return patience;
}

void sc_patience_free(ScPatience *patience)
{
    if (!patience)
        return;
    g_hash_table_unref(patience->endpoints);
    g_ptr_array_unref(patience->open);
    g_free(patience);
}

static bool is_waiting(const ScLook *look)
{
    return (look->sparse || look->busy) && !look->echoes;
}

static int count_parameters(const ScExchange *exchange)
{
    int count = 0;

    for (const char *at = exchange->request->url; *at; at++)
        count += *at == '=';
    return count;
}

/* The same request without some number has been answered meanwhile, so that number is a cursor. */
static bool waits_at_cursor(const ScPatience *patience, const Open *open)
{
    const Endpoint *endpoint = g_hash_table_lookup(patience->endpoints, open->key);

    return endpoint && endpoint->took_ms >= 0 &&
           endpoint->parameters < count_parameters(open->exchange);
}

static gint64 first_answer_ms(const ScPatience *patience, const Open *open)
{
    const ScExchange *exchange = open->exchange;
    const ScLook *look = &patience->look;
    bool is_foreign = !sc_url_same_site(exchange->request->url, patience->url);
    bool is_data = exchange->kind == SC_RESOURCE_FETCH;
    /* Until a step has its answer, the rows showing may be those from before it. */
    bool has_rows = look->echoes && !(patience->owes_answer && exchange->step >= 0);

    if (look->has_answer)
        return 0;
    if (waits_at_cursor(patience, open))
        return ASIDE_MS;
    /* Trackers are told the search words too. */
    if (open->carries_argument && is_data && !(is_foreign && has_rows))
        return SLOW_ANSWER_MS;
    if (exchange->background || g_hash_table_contains(patience->habits->unanswered, open->key))
        return 0;
    if (is_waiting(look))
        return FIRST_ANSWER_MS + (is_foreign ? 0 : BEFORE_STEP_MS);
    if ((is_data && has_rows) || (is_foreign && !is_data && !open->carries_argument))
        return ASIDE_MS;
    return look->before_step ? BEFORE_STEP_MS : FIRST_ANSWER_MS;
}

static void await_first(ScPatience *patience, const Open *open)
{
    gint64 age_ms = sc_clock_now() - open->exchange->sent_at;

    sc_recorder_await(patience->recorder, open->exchange,
                      MAX(first_answer_ms(patience, open) - age_ms, 0));
}

static void drop_ended(ScPatience *patience)
{
    for (guint i = patience->open->len; i-- > 0;) {
        const Open *open = patience->open->pdata[i];
        const ScExchange *exchange = open->exchange;
        Endpoint *endpoint = g_hash_table_lookup(patience->endpoints, open->key);
        gint64 took_ms = sc_recorder_answer_ms(patience->recorder, exchange);

        /* The page may ask again before the body of an answer has reached us. */
        if (endpoint && took_ms >= 0) {
            patience->argument_repeated |= open->is_repeat && open->carries_argument;
            patience->owes_answer &= exchange->kind != SC_RESOURCE_FETCH || exchange->background ||
                                     !open->carries_argument;
            endpoint->took_ms = took_ms;
            endpoint->parameters = count_parameters(exchange);
        }
        if (!sc_recorder_is_open(patience->recorder, exchange))
            g_ptr_array_remove_index_fast(patience->open, i);
    }
}

static Endpoint *count_request(ScPatience *patience, const Open *open)
{
    Endpoint *endpoint = g_hash_table_lookup(patience->endpoints, open->key);

    if (!endpoint) {
        endpoint = g_new0(Endpoint, 1);
        endpoint->took_ms = -1;
        g_hash_table_insert(patience->endpoints, g_strdup(open->key), endpoint);
    } else if (open->exchange->sent_at - endpoint->sent_at > BURST_MS || endpoint->took_ms >= 0) {
        endpoint->idle_repeats++;
    }
    endpoint->sent_at = open->exchange->sent_at;
    return endpoint;
}

/* A search may say several times that it has nothing new before it is done. */
static bool may_bring_rows(const ScPatience *patience, const Open *open, const Endpoint *endpoint)
{
    if (open->exchange->background || open->exchange->kind != SC_RESOURCE_FETCH)
        return false;
    if (is_waiting(&patience->look) && !patience->habits->answers_once)
        return endpoint->idle_repeats <=
               (open->carries_argument || patience->look.busy ? HOPEFUL_REPEATS : IDLE_REPEATS);
    return open->carries_argument && !patience->habits->answers_once &&
           endpoint->idle_repeats <= IDLE_REPEATS;
}

void sc_patience_add(ScPatience *patience, const ScExchange *exchange, bool carries_argument,
                     bool is_needed)
{
    if (exchange->redirected_from || sc_recorder_is_aside(patience->recorder, exchange))
        return;

    g_autofree char *key = sc_request_endpoint(exchange->request);
    Open *open = g_new0(Open, 1);

    drop_ended(patience);
    open->exchange = exchange;
    open->key = g_strconcat(carries_argument ? "+" : "-", key, NULL);
    open->carries_argument = carries_argument;
    g_ptr_array_add(patience->open, open);

    const Endpoint *endpoint = count_request(patience, open);

    open->is_first = endpoint->took_ms < 0 && endpoint->idle_repeats < IDLE_REPEATS;
    if (carries_argument && exchange->kind == SC_RESOURCE_FETCH)
        patience->argument_sent_at = exchange->sent_at;
    open->is_repeat = !open->is_first;
    if (is_needed) {
        open->is_first = false;
        return;
    }
    if (endpoint->idle_repeats <= IDLE_REPEATS && (!open->is_first || exchange->background))
        open->expected_until = exchange->sent_at + 2 * MAX(endpoint->took_ms, 0) + REPEAT_MS;
    if (open->is_first) {
        await_first(patience, open);
        return;
    }
    sc_recorder_await(
        patience->recorder, exchange,
        may_bring_rows(patience, open, endpoint) ? 2 * MAX(endpoint->took_ms, 0) + REPEAT_MS : 0);
}

void sc_patience_review(ScPatience *patience, const ScLook *look)
{
    patience->look = *look;
    drop_ended(patience);
    for (guint i = 0; i < patience->open->len; i++) {
        const Open *open = patience->open->pdata[i];

        if (open->is_first)
            await_first(patience, open);
    }
}

void sc_patience_note_change(ScPatience *patience)
{
    GHashTableIter each;
    Endpoint *endpoint;

    drop_ended(patience);
    g_hash_table_iter_init(&each, patience->endpoints);
    while (g_hash_table_iter_next(&each, NULL, (void **)&endpoint))
        endpoint->idle_repeats = 0;
    patience->habits->polls_for_rows |= patience->argument_repeated;
    patience->habits->answers_once &= !patience->habits->polls_for_rows;
    patience->argument_shown = patience->argument_sent_at != 0;
}

void sc_patience_forget(ScPatience *patience, bool for_step)
{
    drop_ended(patience);
    patience->owes_answer = for_step;
    g_hash_table_remove_all(patience->endpoints);
    patience->argument_repeated = false;
}

bool sc_patience_expects_repeat(const ScPatience *patience)
{
    for (guint i = 0; i < patience->open->len; i++) {
        const Open *open = patience->open->pdata[i];

        if (sc_clock_now() < open->expected_until &&
            sc_recorder_is_open(patience->recorder, open->exchange))
            return true;
    }
    return false;
}

gint64 sc_patience_argument_age(const ScPatience *patience)
{
    bool may_be_polled = patience->argument_sent_at && !patience->habits->answers_once;

    return may_be_polled ? MAX(sc_clock_now() - patience->argument_sent_at, 1) : 0;
}

void sc_patience_conclude(const ScPatience *patience)
{
    ScHabits *habits = patience->habits;

    for (guint i = 0; i < patience->open->len; i++) {
        const Open *open = patience->open->pdata[i];
        gint64 age_ms = sc_clock_now() - open->exchange->sent_at;

        if (open->is_first && age_ms >= ASIDE_MS && age_ms >= first_answer_ms(patience, open) &&
            !waits_at_cursor(patience, open) && !patience->look.has_answer &&
            sc_recorder_is_open(patience->recorder, open->exchange))
            g_hash_table_add(habits->unanswered, g_strdup(open->key));
    }
    habits->answers_once |= patience->argument_shown && !habits->polls_for_rows;
}
