#include "browser/patience.h"

#include "base/clock.h"
#include "base/url.h"

#define FIRST_ANSWER_MS 5000
#define BEFORE_STEP_MS 1500
#define ASIDE_MS 700       /* for an answer that the page seems to do without */
#define REPEAT_MS 400      /* on top of twice the time that the endpoint took before */
#define BURST_MS 30        /* requests this close together are one batch, and no repeats */
#define IDLE_REPEATS 2     /* after this many that changed nothing, an endpoint is a routine */
#define HOPEFUL_REPEATS 20 /* the same, for a search whose page is still waiting */
#define MAX_MESSAGES 6     /* different ones that are awaited; more are a socket's chatter */

/* What an endpoint's requests have come to since the latest step. */
typedef struct {
    gint64 sent_at;
    gint64 took_ms; /* for its last good answer; -1 before there is one */
    int idle_repeats;
} History;

/* A request that is on its way. */
typedef struct {
    const ScExchange *exchange;
    ScEndpoint *endpoint;
    char *key; /* of its History */
    ScSilence silence;
    bool carries_argument;
    bool is_foreign;
    bool is_first;
    bool is_repeat;
    bool continues_poll;   /* it has the shape of a long poll from before the latest step */
    gint64 expected_until; /* for a repeat */
} Open;

struct ScPatience {
    ScRecorder *recorder;
    ScHabits *habits;
    const char *url;
    GHashTable *histories;  /* key -> History */
    GHashTable *answered;   /* stem -> the number of counters in its latest answered request */
    GHashTable *long_polls; /* a set of shapes */
    GHashTable *open;       /* ScExchange -> Open */
    GHashTable *messages; /* the set of those sent on sockets since the latest step, less digits */
    ScLook look;
    gint64 argument_sent_at;
    bool owes_answer; /* no request with an argument has been answered since the latest step */
    bool argument_repeated;
    bool argument_shown; /* the page has changed since an argument was sent */
};

static void open_free(void *pointer)
{
    Open *open = pointer;

    sc_endpoint_free(open->endpoint);
    g_free(open->key);
    g_free(open);
}

ScPatience *sc_patience_new(ScRecorder *recorder, ScHabits *habits, const char *url)
{
    ScPatience *patience = g_new0(ScPatience, 1);

    patience->recorder = recorder;
    patience->habits = habits;
    patience->url = url;
    patience->histories = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    patience->answered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    patience->long_polls = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    patience->open = g_hash_table_new_full(NULL, NULL, NULL, open_free);
    patience->messages = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return patience;
}

void sc_patience_free(ScPatience *patience)
{
    if (!patience)
        return;
    g_hash_table_unref(patience->histories);
    g_hash_table_unref(patience->answered);
    g_hash_table_unref(patience->long_polls);
    g_hash_table_unref(patience->open);
    g_hash_table_unref(patience->messages);
    g_free(patience);
}

static bool is_waiting(const ScLook *look)
{
    return (look->sparse || look->busy) && !look->echoes;
}

/* The same request without some counter has been answered meanwhile, so that one is a cursor. */
static bool waits_at_cursor(const ScPatience *patience, const Open *open)
{
    void *counters;

    return open->continues_poll ||
           (g_hash_table_lookup_extended(patience->answered, open->endpoint->stem, NULL,
                                         &counters) &&
            GPOINTER_TO_INT(counters) < open->endpoint->counters);
}

static gint64 first_answer_ms(const ScPatience *patience, const Open *open)
{
    const ScExchange *exchange = open->exchange;
    const ScLook *look = &patience->look;
    bool is_foreign = open->is_foreign;
    bool is_data = exchange->kind == SC_RESOURCE_FETCH;
    /* Until a step has its answer, the rows showing may be those from before it. */
    bool has_rows = look->echoes && !(patience->owes_answer && exchange->step >= 0);

    if (look->has_answer)
        return 0;
    if (waits_at_cursor(patience, open))
        return ASIDE_MS;
    /* Trackers are told the search words too. */
    if (open->carries_argument && is_data && !(is_foreign && has_rows))
        return SC_SLOW_ANSWER_MS;
    if (exchange->background || open->silence == SC_SILENCE_JUST_NOW)
        return 0;
    if (is_waiting(look))
        return FIRST_ANSWER_MS + (is_foreign ? 0 : BEFORE_STEP_MS);
    if (open->silence == SC_SILENCE_AT_LEARNING || (is_data && has_rows) ||
        (is_foreign && !is_data && !open->carries_argument))
        return ASIDE_MS;
    return look->before_step ? BEFORE_STEP_MS : FIRST_ANSWER_MS;
}

static void await_first(ScPatience *patience, const Open *open)
{
    gint64 age_ms = sc_clock_now() - open->exchange->sent_at;

    sc_recorder_await(patience->recorder, open->exchange,
                      MAX(first_answer_ms(patience, open) - age_ms, 0));
}

static void note_answer(ScPatience *patience, const Open *open, gint64 took_ms)
{
    const ScExchange *exchange = open->exchange;
    History *history = g_hash_table_lookup(patience->histories, open->key);

    if (open->silence)
        sc_habits_set_silent(patience->habits, open->endpoint, false);
    if (!history)
        return;
    patience->argument_repeated |= open->is_repeat && open->carries_argument;
    patience->owes_answer &=
        exchange->kind != SC_RESOURCE_FETCH || exchange->background || !open->carries_argument;
    history->took_ms = took_ms;
    g_hash_table_insert(patience->answered, g_strdup(open->endpoint->stem),
                        GINT_TO_POINTER(open->endpoint->counters));
}

/* An answer counts from its headers on, since the page may ask again before its body reaches us. */
static void catch_up(ScPatience *patience)
{
    for (const ScExchange *exchange; (exchange = sc_recorder_take_news(patience->recorder));) {
        const Open *open = g_hash_table_lookup(patience->open, exchange);
        gint64 took_ms = sc_recorder_answer_ms(patience->recorder, exchange);

        if (open && took_ms >= 0)
            note_answer(patience, open, took_ms);
        if (!sc_recorder_is_open(patience->recorder, exchange))
            g_hash_table_remove(patience->open, exchange);
    }
}

static History *count_request(ScPatience *patience, const Open *open)
{
    History *history = g_hash_table_lookup(patience->histories, open->key);

    if (!history) {
        history = g_new0(History, 1);
        history->took_ms = -1;
        g_hash_table_insert(patience->histories, g_strdup(open->key), history);
    } else if (open->exchange->sent_at - history->sent_at > BURST_MS || history->took_ms >= 0) {
        history->idle_repeats++;
    }
    history->sent_at = open->exchange->sent_at;
    return history;
}

/* A search may say several times that it has nothing new before it is done. */
static bool may_bring_rows(const ScPatience *patience, const Open *open, const History *history)
{
    if (open->exchange->background || open->exchange->kind != SC_RESOURCE_FETCH)
        return false;
    if (is_waiting(&patience->look) && !patience->habits->answers_once)
        return history->idle_repeats <=
               (open->carries_argument || patience->look.busy ? HOPEFUL_REPEATS : IDLE_REPEATS);
    return open->carries_argument && !patience->habits->answers_once &&
           history->idle_repeats <= IDLE_REPEATS;
}

static Open *add_open(ScPatience *patience, const ScExchange *exchange, bool carries_argument)
{
    Open *open = g_new0(Open, 1);

    open->exchange = exchange;
    open->endpoint = sc_endpoint_new(exchange->request);
    open->key = g_strconcat(carries_argument ? "+" : "-", open->endpoint->key, NULL);
    open->silence = sc_habits_silence(patience->habits, open->endpoint);
    open->carries_argument = carries_argument;
    open->is_foreign = !sc_url_same_site(exchange->request->url, patience->url);
    open->continues_poll = g_hash_table_contains(patience->long_polls, open->endpoint->shape);
    g_hash_table_insert(patience->open, (void *)exchange, open);
    return open;
}

void sc_patience_add(ScPatience *patience, const ScExchange *exchange, bool carries_argument,
                     bool is_needed)
{
    if (exchange->redirected_from || sc_recorder_is_aside(patience->recorder, exchange))
        return;
    catch_up(patience);

    Open *open = add_open(patience, exchange, carries_argument);
    const History *history = count_request(patience, open);
    gint64 repeat_ms = 2 * MAX(history->took_ms, 0) + REPEAT_MS;

    open->is_repeat = history->took_ms >= 0 || history->idle_repeats >= IDLE_REPEATS;
    open->is_first = !open->is_repeat && !is_needed;
    if (carries_argument && exchange->kind == SC_RESOURCE_FETCH)
        patience->argument_sent_at = exchange->sent_at;
    if (is_needed)
        return;
    if (history->idle_repeats <= IDLE_REPEATS && (open->is_repeat || exchange->background))
        open->expected_until = exchange->sent_at + repeat_ms;
    if (open->is_first)
        await_first(patience, open);
    else
        sc_recorder_await(patience->recorder, exchange,
                          may_bring_rows(patience, open, history) ? repeat_ms : 0);
}

/* Many a message needs no answer, so only a page that plainly lacks something waits long for one.
 */
static gint64 message_ms(const ScLook *look, bool carries_argument)
{
    if (look->has_answer)
        return 0;
    if (carries_argument || is_waiting(look))
        return look->before_step ? BEFORE_STEP_MS : FIRST_ANSWER_MS;
    return look->echoes ? 0 : ASIDE_MS;
}

/* A heartbeat differs from the last one only by a count or a time. */
void sc_patience_add_message(ScPatience *patience, const char *socket, const char *text,
                             bool carries_argument)
{
    if (g_hash_table_size(patience->messages) >= MAX_MESSAGES)
        return;

    GString *wording = g_string_new(socket);

    for (const char *at = text; *at; at++) {
        if (!g_ascii_isdigit(*at))
            g_string_append_c(wording, *at);
    }
    if (g_hash_table_add(patience->messages, g_string_free(wording, FALSE)))
        sc_recorder_await_message(patience->recorder, socket,
                                  message_ms(&patience->look, carries_argument));
}

void sc_patience_review(ScPatience *patience, const ScLook *look)
{
    GHashTableIter each;
    const Open *open;

    patience->look = *look;
    /* A page that shows its rows has most likely just subscribed to their changes. */
    if (look->echoes && !patience->owes_answer)
        sc_recorder_hurry_sockets(patience->recorder, ASIDE_MS);
    catch_up(patience);
    g_hash_table_iter_init(&each, patience->open);
    while (g_hash_table_iter_next(&each, NULL, (void **)&open)) {
        if (open->is_first)
            await_first(patience, open);
    }
}

void sc_patience_note_change(ScPatience *patience)
{
    GHashTableIter each;
    History *history;

    catch_up(patience);
    g_hash_table_iter_init(&each, patience->histories);
    while (g_hash_table_iter_next(&each, NULL, (void **)&history))
        history->idle_repeats = 0;
    patience->habits->polls_for_rows |= patience->argument_repeated;
    patience->habits->answers_once &= !patience->habits->polls_for_rows;
    patience->argument_shown = patience->argument_sent_at != 0;
}

/* A long poll outlasts a step, and the page takes it up again whenever it is answered. */
static void keep_long_polls(ScPatience *patience)
{
    GHashTableIter each;
    Open *open;

    g_hash_table_iter_init(&each, patience->open);
    while (g_hash_table_iter_next(&each, NULL, (void **)&open)) {
        bool is_overdue = open->is_repeat && open->endpoint->counters > 0 && open->expected_until &&
                          sc_clock_now() >= open->expected_until;

        open->continues_poll = is_overdue || waits_at_cursor(patience, open);
        if (open->continues_poll)
            g_hash_table_add(patience->long_polls, g_strdup(open->endpoint->shape));
    }
}

void sc_patience_forget(ScPatience *patience, bool for_step)
{
    catch_up(patience);
    if (for_step)
        keep_long_polls(patience);
    else
        g_hash_table_remove_all(patience->long_polls);
    patience->owes_answer = for_step;
    g_hash_table_remove_all(patience->histories);
    g_hash_table_remove_all(patience->answered);
    g_hash_table_remove_all(patience->messages);
    patience->argument_repeated = false;
}

static gboolean is_expected(void *exchange, void *pointer, void *recorder)
{
    const Open *open = pointer;

    return sc_clock_now() < open->expected_until && sc_recorder_is_open(recorder, exchange);
}

bool sc_patience_expects_repeat(const ScPatience *patience)
{
    return g_hash_table_find(patience->open, is_expected, patience->recorder) != NULL;
}

gint64 sc_patience_argument_age(const ScPatience *patience)
{
    bool may_be_polled = patience->argument_sent_at && !patience->habits->answers_once;

    return may_be_polled ? MAX(sc_clock_now() - patience->argument_sent_at, 1) : 0;
}

void sc_patience_conclude(const ScPatience *patience)
{
    ScHabits *habits = patience->habits;
    GHashTableIter each;
    const Open *open;

    g_hash_table_iter_init(&each, patience->open);
    while (g_hash_table_iter_next(&each, NULL, (void **)&open)) {
        gint64 age_ms = sc_clock_now() - open->exchange->sent_at;

        if (open->is_first && !open->silence && age_ms >= ASIDE_MS &&
            age_ms >= first_answer_ms(patience, open) && !waits_at_cursor(patience, open) &&
            !patience->look.has_answer && sc_recorder_is_open(patience->recorder, open->exchange))
            sc_habits_set_silent(habits, open->endpoint, true);
    }
    habits->answers_once |= patience->argument_shown && !habits->polls_for_rows;
}
