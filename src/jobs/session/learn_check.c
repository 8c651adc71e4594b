/* Finds the cheapest question whose answer tells a live login from a dead one. */
#include <string.h>

#include "base/names.h"
#include "base/text.h"
#include "browser/guard.h"
#include "session/contrast.h"
#include "session/evidence.h"
#include "session/session.h"
#include "session/sign_in.h"
#include "spec/site.h"
#include "template/match.h"
#include "transport/attempt.h"
#include "json/rows.h"

#define MAX_PATHS 6
#define UNCHECKED_READ                                                                       \
    "the site answers the example alike with and without the login, so a lost login may go " \
    "unnoticed; learn with an example that only you can see"
#define UNCHECKED_WRITE                                                                      \
    "no page was found that shows whether the login is alive, so a call is `accepted` only " \
    "if its answer shows the write; give it a readback or --success"

typedef struct {
    ScContrast contrast;
    ScJson *check; /* the spec's `signedIn` */
} Finding;

/* Whether a guest gets the same data twice. Data that changes by itself would always seem to
 * show a login. */
static bool is_stable(ScClient *client, const ScQuestion *question, const ScSample *signed_out)
{
    g_autoptr(ScSample) again = sc_sample_ask_signed_out(client, question, NULL);

    return again && sc_json_equal(again->data, signed_out->data);
}

/* Keeps what this question shows if it beats what was found before. */
static void try_question(ScClient *client, const ScQuestion *question, Finding *best)
{
    g_autoptr(ScSample) signed_in = sc_sample_ask(client, question, NULL);

    if (!signed_in || !sc_sample_is_good(signed_in))
        return;

    g_autoptr(ScSample) signed_out = sc_sample_ask_signed_out(client, question, NULL);

    if (!signed_out)
        return;

    g_autofree char *marker = NULL;
    ScContrast contrast = sc_contrast(signed_in, signed_out, &marker);

    /* Of two checks by status, the later one is of a path, which is better: a 404 from the
     * operation itself could also be drift. */
    bool is_better = !best->check || contrast < best->contrast ||
                     (contrast == SC_CONTRAST_STATUS && best->contrast == SC_CONTRAST_STATUS);

    if (contrast == SC_CONTRAST_NONE || !is_better ||
        (contrast == SC_CONTRAST_DATA && !is_stable(client, question, signed_out)))
        return;
    sc_json_unref(best->check);
    *best = (Finding){contrast, sc_json_new_object()};
    sc_json_set_string(best->check, "by", sc_contrast_name(contrast));
    sc_json_set_string(best->check, "path", question->path);
    sc_json_set_string(best->check, "marker", marker);
    sc_json_set_integer(best->check, "signedOutStatus", signed_out->status);
}

/* Whether the check found so far is cheap and sure enough to stop looking. */
static bool is_settled(const Finding *best)
{
    if (!best->check)
        return false;
    return best->contrast <= SC_CONTRAST_SIGN_OUT ||
           (best->contrast <= SC_CONTRAST_SIGN_IN && sc_json_get(best->check, "path"));
}

/* Whether a request can serve as the question. The page must have made it while loading, so that
 * repeating it changes nothing. And it must hold no example, so that it still works when the
 * example is gone. */
static bool is_reusable(const ScExchange *exchange, const ScOperation *op, const ScJson *examples,
                        const ScRedactor *secrets)
{
    const ScRequest *request = exchange->request;

    return (exchange->kind == SC_RESOURCE_FETCH || exchange->kind == SC_RESOURCE_DOCUMENT) &&
           exchange->step < 0 && exchange->response && exchange->response->status == 200 &&
           sc_text_equal(request->method, "GET") && !strchr(request->url, '?') &&
           sc_url_same_origin(request->url, op->request->url) &&
           !sc_match_request(op->match, request) && !sc_request_holds_argument(request, examples) &&
           !sc_redactor_find(secrets, request->url, -1);
}

static GPtrArray *paths_to_try(const ScClient *client, const ScOperation *op,
                               const ScCapture *capture, const ScJson *examples)
{
    g_autoptr(ScRedactor) secrets = sc_client_redactor(client);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);

    g_ptr_array_add(paths, g_strdup("/"));

    /* The GETs of an imported file are not tried, since any of them may have been an action. */
    for (guint i = 0; capture->source == SC_CAPTURE_BROWSER && i < capture->exchanges->len; i++) {
        const ScExchange *exchange = capture->exchanges->pdata[i];
        g_autoptr(ScUrl) url = sc_url_parse(exchange->request->url, NULL);

        if (url && paths->len < MAX_PATHS && is_reusable(exchange, op, examples, secrets))
            sc_names_add(paths, url->path);
    }
    return paths;
}

static ScJson *find_check(ScClient *client, const ScOperation *op, const ScCapture *capture,
                          bool may_ask_paths)
{
    g_autoptr(ScJson) examples = sc_operation_examples(op);
    g_autoptr(GPtrArray) paths = paths_to_try(client, op, capture, examples);
    ScQuestion question = {.op = op, .arguments = examples, .tier = op->min_tier};
    Finding best = {0};

    sc_context_progress(client->runtime->context, "finding out how a lost login would show");
    if (op->read_only)
        try_question(client, &question, &best);
    for (guint i = 0; i < paths->len && !is_settled(&best) && (may_ask_paths || best.check); i++) {
        question.path = paths->pdata[i];
        try_question(client, &question, &best);
    }
    return best.check;
}

/* Returns the check for a write whose lookups work only signed in, or else NULL. A write that sends
 * a stored value cannot be made ready as a guest, whatever its lookups give. */
static ScJson *check_by_lookup(ScClient *client, const ScOperation *write)
{
    g_autoptr(ScJson) examples = sc_operation_examples(write);
    g_autoptr(ScClient) guest = sc_client_new(client->runtime, client->site, NULL, NULL);
    ScAttempt attempt = {.tier = write->min_tier, .arguments = examples};

    for (guint i = 0; i < write->slots->len; i++) {
        ScSlotSource source = ((const ScSlot *)write->slots->pdata[i])->source;

        if (source == SC_SLOT_SESSION || source == SC_SLOT_COOKIE)
            return NULL;
    }
    if (!guest || write->min_tier == SC_TIER_TRIGGER)
        return NULL;
    sc_client_use_credentials(guest, NULL);
    if (sc_attempt_rehearse(guest, write, &attempt) ||
        !sc_attempt_rehearse(client, write, &attempt))
        return NULL;

    ScJson *check = sc_json_new_object();

    sc_json_set_string(check, "by", "lookup");
    return check;
}

/* Whether a guest gets the very rows that the login does. */
static bool is_public(ScClient *client, const ScOperation *read)
{
    g_autoptr(ScJson) examples = sc_operation_examples(read);
    ScQuestion question = {.op = read, .arguments = examples, .tier = read->min_tier};
    g_autoptr(ScSample) guests = sc_sample_ask_signed_out(client, &question, NULL);

    if (!guests || !sc_sample_is_good(guests) || !sc_rows_count(guests->data))
        return false;

    g_autoptr(ScSample) ours = sc_sample_ask(client, &question, NULL);

    return ours && sc_json_equal(ours->data, guests->data);
}

bool sc_session_learn_check(ScClient *client, ScOperation *op, const ScCapture *capture,
                            ScJson *warnings, GError **error)
{
    const ScJson *record = sc_sign_in_record(client);
    bool imported = sc_capture_is_import(capture);
    bool has_login = record && sc_session_has_login(client);

    g_clear_pointer(&op->signed_in, sc_json_unref);
    op->learned_logged_in = false;
    if (sc_credentials_is_empty(client->credentials) || !(record || imported))
        return true;

    op->signed_in = find_check(client, op, capture, record != NULL);
    if (!op->signed_in && !op->read_only && record)
        op->signed_in = check_by_lookup(client, op);
    op->learned_logged_in =
        op->signed_in || has_login || (imported && !op->read_only && sc_session_has_login(client));
    if (op->learned_logged_in && !op->signed_in)
        sc_json_append_string(warnings, op->read_only ? UNCHECKED_READ : UNCHECKED_WRITE);
    /* Its check stays, since other arguments may give more to whoever is signed in. */
    if (op->learned_logged_in && op->read_only && is_public(client, op))
        op->learned_logged_in = false;
    return sc_context_check(client->runtime->context, error);
}
