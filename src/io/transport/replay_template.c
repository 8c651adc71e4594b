/* A request and each of its lookups go the same way: find the values of its slots, which may take
 * further lookups; fill it; send it; and send it once more if the site refuses it with a
 * handshake. */
#include "transport/replay.h"

#include "base/clock.h"
#include "extract/pending.h"
#include "extract/read.h"
#include "store/facts.h"
#include "template/fill.h"
#include "template/match.h"
#include "template/trigger.h"
#include "template/upload.h"
#include "transport/attempt.h"
#include "transport/page.h"
#include "transport/send.h"

#define HANDSHAKE_LIFETIME_MS SC_DAY_MS
#define FIRST_POLL_PAUSE_MS 250
#define MAX_POLL_PAUSE_MS (2 * SC_SECOND_MS)

typedef struct {
    ScClient *client;
    const ScOperation *op;
    ScAttempt *attempt;
    ScValues values;
    char *seed;
    GHashTable *answers; /* the ScAnswer of each lookup so far, by its canonical JSON */
    ScPace pace;
} Replay;

/* The operation's own request, or that of one of its lookups. */
typedef struct {
    const ScLookup *lookup; /* NULL for the operation's */
    const ScRequest *request;
    const GPtrArray *slots;
} Template;

static void replay_clear(Replay *replay)
{
    g_hash_table_unref(replay->values.found);
    g_hash_table_unref(replay->values.pages);
    g_hash_table_unref(replay->answers);
    g_free(replay->seed);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Replay, replay_clear)

static void set_found(Replay *replay, const ScSlot *slot, const ScJson *value)
{
    g_hash_table_insert(replay->values.found, (void *)slot, sc_json_ref(value));
}

static char *handshake_subject(const Template *template, const ScSlot *slot)
{
    g_autofree char *origin = sc_url_origin(template->request->url);

    return g_strdup_printf("%s %s", origin ? origin : "", slot->read.expression);
}

/* The value of the last handshake usually still holds, which saves a refusal on every call. */
static void recall_handshake(Replay *replay, const Template *template, const ScSlot *slot)
{
    const ScClient *client = replay->client;
    g_autofree char *subject = handshake_subject(template, slot);
    const ScJson *held = g_hash_table_lookup(client->handshakes, subject);
    g_autoptr(ScJson) stored =
        !held && client->session
            ? sc_facts_get(client->store, SC_FACT_HANDSHAKE, client->site->name, subject, NULL)
            : NULL;

    if (held || sc_json_scalar_text(stored))
        set_found(replay, slot, held ? held : stored);
}

static void remember_handshake(ScClient *client, const char *subject, const ScJson *value)
{
    g_hash_table_insert(client->handshakes, g_strdup(subject), sc_json_ref(value));
    /* Failing to keep it costs the next call one request, and no more. */
    if (client->session)
        sc_facts_set(client->store, SC_FACT_HANDSHAKE, client->site->name, subject, value,
                     sc_clock_now() + HANDSHAKE_LIFETIME_MS, NULL);
}

/* Returns whether the response is a refusal that hands over a new value to try again with, and
 * keeps that value. */
static bool take_handshake(Replay *replay, const Template *template, const ScResponse *response)
{
    bool taken = false;

    for (guint i = 0; i < template->slots->len && !response->redirected; i++) {
        const ScSlot *slot = template->slots->pdata[i];

        if (slot->source != SC_SLOT_HANDSHAKE || slot->status != response->status)
            continue;

        g_autoptr(ScAnswer) answer = sc_answer_new(response);
        g_autoptr(ScJson) value = sc_read_value(&slot->read, answer, NULL, NULL);
        const ScJson *sent = g_hash_table_lookup(replay->values.found, slot);
        g_autofree char *subject = handshake_subject(template, slot);

        if (!value || (sent && sc_json_equal(sent, value)))
            continue;
        set_found(replay, slot, value);
        remember_handshake(replay->client, subject, value);
        taken = true;
    }
    return taken;
}

static bool insert_uploads(const Replay *replay, ScRequest *request, GError **error)
{
    const GPtrArray *uploads = replay->client->files ? replay->client->files->uploads : NULL;

    for (guint i = 0; uploads && i < uploads->len; i++) {
        if (!sc_upload_insert(uploads->pdata[i], request))
            return sc_fail(error, SC_ERROR_DRIFT, "the request has no place for the file");
    }
    return true;
}

static ScFilled *fill(Replay *replay, const Template *template, GError **error)
{
    replay->values.now = sc_clock_now();
    replay->values.credentials =
        sc_send_credentials(replay->client, replay->op->request->url, template->request->url);

    ScFilled *filled = template->lookup
                           ? sc_template_fill_lookup(template->lookup, &replay->values, error)
                           : sc_template_fill(replay->op, &replay->values, error);

    for (guint i = 0; filled && i < filled->secrets->len; i++)
        sc_client_note_secret(replay->client, filled->secrets->pdata[i]);
    return filled;
}

static ScResponse *send_once(Replay *replay, const Template *template, const ScFilled *filled,
                             GError **error)
{
    bool is_own = !template->lookup;
    ScSend send = {.pace = replay->pace,
                   .through_browser = replay->attempt->tier == SC_TIER_FETCH,
                   .plain = replay->attempt->plain,
                   .on_behalf_of = is_own ? NULL : replay->op->request->url,
                   .awaited = is_own && replay->op->read_only ? replay->op->recipe : NULL,
                   .write = is_own && !replay->op->read_only ? replay->op : NULL};
    bool is_file = send.awaited && send.awaited->format == SC_FORMAT_FILE;
    ScSink *given = replay->client->files ? replay->client->files->sink : NULL;
    /* A file that nobody wants saved is still not held in memory. */
    g_autoptr(ScSink) measure = is_file && !given ? sc_sink_new(NULL, NULL) : NULL;

    send.sink = is_file && given ? given : measure;
    if (is_own && !insert_uploads(replay, filled->request, error))
        return NULL;

    ScResponse *response = sc_send(replay->client, filled->request, &send, error);

    replay->pace = SC_PACE_PAGE;
    if (is_own)
        replay->attempt->sent = send.sent;
    return response;
}

static ScResponse *send_with_handshake(Replay *replay, const Template *template,
                                       const ScFilled *filled, GError **error)
{
    g_autoptr(ScResponse) response = send_once(replay, template, filled, error);

    if (!response || !take_handshake(replay, template, response))
        return g_steal_pointer(&response);

    g_autoptr(ScFilled) again = fill(replay, template, error);

    return again ? send_once(replay, template, again, error) : NULL;
}

static char *describe_lookup(const ScLookup *lookup)
{
    g_autoptr(ScJson) json = sc_lookup_to_json(lookup);

    return sc_json_to_canonical(json);
}

static bool takes_an_argument(const ScLookup *lookup)
{
    for (guint i = 0; i < lookup->slots->len; i++) {
        const ScSlot *slot = lookup->slots->pdata[i];

        if (slot->source == SC_SLOT_PARAM || (slot->lookup && takes_an_argument(slot->lookup)))
            return true;
    }
    return false;
}

static bool check_lookup_answer(Replay *replay, const ScLookup *lookup, const char *url,
                                ScAnswer *answer, GError **error)
{
    int status = sc_answer_response(answer)->status;

    if (!sc_client_check_answer(replay->client, answer, url, error))
        return false;
    if (status < 400)
        return true;

    g_autofree char *quote = sc_answer_quote(answer);
    ScErrorCode code = SC_ERROR_DRIFT;

    if (status == 403)
        code = SC_ERROR_BLOCKED;
    else if ((status == 404 || status == 410) && takes_an_argument(lookup))
        code = SC_ERROR_INPUT;
    return sc_fail(error, code, "HTTP %d: %s", status, quote);
}

static bool find_values(Replay *replay, const Template *template, GError **error);

/* Returns the lookup's answer, borrowed. Slots that read from the same lookup share one request. */
static ScAnswer *answer_lookup(Replay *replay, const ScLookup *lookup, GError **error)
{
    const Template template = {lookup, lookup->request, lookup->slots};
    g_autofree char *key = describe_lookup(lookup);
    ScAnswer *answer = g_hash_table_lookup(replay->answers, key);

    if (answer)
        return answer;

    g_autoptr(ScFilled) filled =
        find_values(replay, &template, error) ? fill(replay, &template, error) : NULL;
    g_autoptr(ScResponse) response =
        filled ? send_with_handshake(replay, &template, filled, error) : NULL;

    if (!response)
        return NULL;
    if (replay->attempt->lookup_answers)
        g_ptr_array_add(replay->attempt->lookup_answers, sc_answer_new(response));
    answer = sc_answer_new(response);
    g_hash_table_insert(replay->answers, g_steal_pointer(&key), answer);
    return check_lookup_answer(replay, lookup, filled->request->url, answer, error) ? answer : NULL;
}

static ScJson *read_cookie(const Replay *replay, const char *name, ScAnswer *answer, GError **error)
{
    g_autoptr(ScUrl) url = sc_url_parse(sc_answer_response(answer)->url, error);
    const ScJar *jar = replay->client->credentials->cookies;
    const ScCookie *cookie = url ? sc_jar_find(jar, name, url, sc_clock_now()) : NULL;

    if (url && !cookie)
        sc_fail(error, SC_ERROR_DRIFT, "it left no cookie %s", name);
    return cookie ? sc_json_new_string(cookie->value) : NULL;
}

static bool look_up(Replay *replay, const ScSlot *slot, GError **error)
{
    ScAnswer *answer = answer_lookup(replay, slot->lookup, error);
    g_autoptr(ScJson) value = NULL;

    if (answer && slot->read.kind == SC_READ_COOKIE)
        value = read_cookie(replay, slot->read.expression, answer, error);
    else if (answer)
        value = sc_read_value(&slot->read, answer, replay->values.arguments, error);

    if (value)
        set_found(replay, slot, value);
    else
        g_prefix_error(error, "the lookup of %s: ", slot->read.expression);
    return value;
}

static bool fetch_form(Replay *replay, const ScSlot *slot, GError **error)
{
    ScAnswer *answer = answer_lookup(replay, slot->lookup, error);
    const ScDocument *page = answer ? sc_answer_document(answer, error) : NULL;

    if (page)
        g_hash_table_insert(replay->values.pages, (void *)slot, (void *)page);
    else
        g_prefix_error(error, "the lookup of the form: ");
    return page;
}

static bool find_values(Replay *replay, const Template *template, GError **error)
{
    for (guint i = 0; i < template->slots->len; i++) {
        const ScSlot *slot = template->slots->pdata[i];

        if (slot->source == SC_SLOT_LOOKUP &&
            !(slot->form ? fetch_form : look_up)(replay, slot, error))
            return false;
    }
    /* Handshakes come after the lookups, one of which may have just been given a new value. */
    for (guint i = 0; i < template->slots->len; i++) {
        const ScSlot *slot = template->slots->pdata[i];

        if (slot->source == SC_SLOT_HANDSHAKE)
            recall_handshake(replay, template, slot);
    }
    return true;
}

static bool lacks_a_cookie(const ScFilled *filled)
{
    for (guint i = 0; i < filled->missing->len; i++) {
        if (g_str_has_prefix(filled->missing->pdata[i], "cookie:"))
            return true;
    }
    return false;
}

/* A token that has to equal a cookie cannot be sent before the site's page has set that cookie. */
static bool collect_cookies(Replay *replay, GError **error)
{
    const ScOperation *op = replay->op;
    g_autoptr(ScTrigger) trigger =
        sc_template_fill_trigger(op->trigger, op, replay->values.arguments, error);

    if (!trigger)
        return false;

    g_autoptr(ScRequest) request = sc_request_new("GET", trigger->url);

    /* The page is the operation's own request, which is about to be sent anyway. */
    if (sc_match_request(op->match, request) && sc_method_is_safe(op->request->method))
        return true;

    g_autoptr(ScResponse) page = sc_page_fetch(replay->client, trigger->url, error);

    replay->pace = SC_PACE_PAGE;
    return page;
}

static ScFilled *fill_operation(Replay *replay, const Template *template, GError **error)
{
    const ScOperation *op = replay->op;
    g_autoptr(ScFilled) filled =
        find_values(replay, template, error) ? fill(replay, template, error) : NULL;

    if (filled && lacks_a_cookie(filled)) {
        sc_filled_free(filled);
        filled = collect_cookies(replay, error) ? fill(replay, template, error) : NULL;
    }
    if (filled && filled->missing->len > 0 && !op->read_only) {
        sc_fail(error, SC_ERROR_AUTH, "the session has no value for %s",
                (const char *)filled->missing->pdata[0]);
        return NULL;
    }
    return g_steal_pointer(&filled);
}

static void replay_init(Replay *replay, ScClient *client, const ScOperation *op, ScAttempt *attempt)
{
    *replay = (Replay){
        .client = client,
        .op = op,
        .attempt = attempt,
        .seed = attempt->uuid_seed ? g_strdup(attempt->uuid_seed) : g_uuid_string_random(),
        .answers =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)sc_answer_free),
        .pace = attempt->unpaced ? SC_PACE_PAGE : SC_PACE_PERSON,
    };
    replay->values = (ScValues){
        .arguments = attempt->arguments,
        .found = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)sc_json_unref),
        .pages = g_hash_table_new(NULL, NULL),
        .seed = replay->seed,
    };
}

/* Sends a read again while its answer is unfinished, and returns the last. It takes `response`. The
 * lookups are not made again, since one of them may be what started the search. */
static ScResponse *poll_until_finished(Replay *replay, const Template *template,
                                       ScResponse *response, gint64 deadline, GError **error)
{
    const ScContext *context = replay->client->runtime->context;
    gint64 pause = FIRST_POLL_PAUSE_MS;

    while (response && sc_clock_now() + pause < deadline &&
           sc_pending_is_unfinished(replay->op->recipe, response, replay->values.arguments)) {
        g_autoptr(ScFilled) filled =
            sc_context_sleep(context, pause, error) ? fill(replay, template, error) : NULL;

        sc_response_free(response);
        response = filled ? send_with_handshake(replay, template, filled, error) : NULL;
        pause = MIN(2 * pause, MAX_POLL_PAUSE_MS);
    }
    return response;
}

ScResponse *sc_replay_template(ScClient *client, const ScOperation *op, ScAttempt *attempt,
                               GError **error)
{
    const Template template = {NULL, op->request, op->slots};
    g_auto(Replay) replay;

    replay_init(&replay, client, op, attempt);

    g_autoptr(ScFilled) filled = fill_operation(&replay, &template, error);
    gint64 deadline = sc_clock_now() + client->runtime->timeout_ms;
    ScResponse *response = filled ? send_with_handshake(&replay, &template, filled, error) : NULL;

    return op->read_only ? poll_until_finished(&replay, &template, response, deadline, error)
                         : response;
}

bool sc_attempt_rehearse(ScClient *client, const ScOperation *op, ScAttempt *attempt)
{
    const Template template = {NULL, op->request, op->slots};
    g_auto(Replay) replay;

    replay_init(&replay, client, op, attempt);

    g_autoptr(ScFilled) filled = fill_operation(&replay, &template, NULL);

    return filled != NULL;
}
