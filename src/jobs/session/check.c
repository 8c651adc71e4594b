/* Tells, during a call, whether the login is alive. It repeats the question that learn_check.c
 * stored in the operation's `signedIn`. If the answer alone does not settle it, the same is
 * asked as a guest: a login that makes no difference is dead. */
#include "base/clock.h"
#include "base/text.h"
#include "session/contrast.h"
#include "session/evidence.h"
#include "session/session.h"
#include "session/sign_in.h"
#include "spec/site.h"

typedef enum {
    LOGIN_FAILED_TO_ASK,
    LOGIN_ALIVE,
    LOGIN_DEAD,
    LOGIN_UNKNOWN, /* the check itself no longer fits the site */
} Login;

static bool holds_live_cookie(const ScJar *jar)
{
    for (guint i = 0; i < jar->len; i++) {
        if (sc_cookie_is_live(jar->pdata[i], sc_clock_now()))
            return true;
    }
    return false;
}

static bool holds_anything(const ScCredentials *credentials)
{
    return credentials->secrets->len > 0 || holds_live_cookie(credentials->cookies);
}

bool sc_session_has_login(ScClient *client)
{
    const ScJson *record = sc_sign_in_record(client);

    if (!client->site)
        return false;

    g_autoptr(ScCredentials) login = sc_evidence_of_login(
        client->credentials, client->site, sc_json_get(record, "guestCookies"), sc_clock_now());

    /* Some sites keep a login in the very cookie that they give to guests. */
    if (!sc_evidence_is_pinned(client->site) && sc_json_get_boolean(record, "loggedIn") &&
        !sc_json_get_boolean(record, "byName"))
        return holds_anything(client->credentials);
    return !sc_credentials_is_empty(login);
}

static ScContrast learned_contrast(const ScOperation *op)
{
    return sc_contrast_from_name(sc_json_get_string(op->signed_in, "by"));
}

static Login judge(ScClient *client, const ScQuestion *question, const ScSample *ours,
                   GError **error)
{
    const ScJson *check = question->op->signed_in;
    ScContrast learned = learned_contrast(question->op);
    const char *marker = sc_json_get_string(check, "marker");
    bool compares_data = learned == SC_CONTRAST_ROWS || learned == SC_CONTRAST_DATA;

    if (ours->refused)
        return LOGIN_DEAD;
    if (!sc_sample_is_good(ours))
        return ours->status == sc_json_get_integer(check, "signedOutStatus", -1) ? LOGIN_DEAD
                                                                                 : LOGIN_UNKNOWN;
    if (marker ? sc_evidence_page_has(ours->answer, marker) : !compares_data)
        return LOGIN_ALIVE;

    /* A marker may also be missing because the page was redesigned. So ask as a guest, and
     * accept any clear difference as a sign of life. */
    g_autoptr(ScSample) guests = sc_sample_ask_signed_out(client, question, error);

    if (!guests)
        return LOGIN_FAILED_TO_ASK;

    ScContrast now = sc_contrast(ours, guests, NULL);

    /* Data may differ by itself, unless it was seen to hold still at learning. */
    if (now != SC_CONTRAST_NONE && (now != SC_CONTRAST_DATA || learned == SC_CONTRAST_DATA))
        return LOGIN_ALIVE;
    return learned == SC_CONTRAST_DATA && !ours->data ? LOGIN_UNKNOWN : LOGIN_DEAD;
}

/* Asks the operation's stored question. `answer`, if not NULL, is the one that the operation
 * just gave to `arguments`, and saves a request where it answers the same question. */
static Login ask(ScClient *client, const ScOperation *op, const ScJson *arguments, ScAnswer *answer,
                 int tier, GError **error)
{
    g_autoptr(ScJson) examples = sc_operation_examples(op);
    const char *path = sc_json_get_string(op->signed_in, "path");
    bool has_examples = sc_json_length(examples) > 0 || !arguments;
    ScQuestion question = {op, path, has_examples ? examples : arguments, tier};
    bool is_answered = answer && !path && sc_json_equal(question.arguments, arguments);

    if (!path && !op->read_only)
        return LOGIN_UNKNOWN;

    g_autoptr(ScSample) ours =
        is_answered ? sc_sample_new(sc_answer_response(answer), NULL, op, arguments, error)
                    : sc_sample_ask(client, &question, error);
    Login login = ours ? judge(client, &question, ours, error) : LOGIN_FAILED_TO_ASK;

    if (login == LOGIN_FAILED_TO_ASK)
        g_prefix_error(error, "while checking that the login is alive: ");
    return login;
}

static bool report(const ScClient *client, Login login, GError **error)
{
    if (login == LOGIN_DEAD)
        return sc_fail(error, SC_ERROR_AUTH,
                       "the login has ended: %s answers as it does to a signed-out visitor",
                       client->site->name);
    if (login != LOGIN_UNKNOWN)
        return login == LOGIN_ALIVE;
    sc_fail(error, SC_ERROR_AUTH,
            "the request that shows whether the login is alive no longer answers as it did");
    return sc_advise(error,
                     "run `sitecall login %s`; if that does not help, learn the operation again",
                     client->site->name);
}

/* An operation that the site refuses to a guest needs no check of ours. */
static bool refuses_guests(const ScOperation *op)
{
    return op->read_only && !sc_json_get(op->signed_in, "path") &&
           learned_contrast(op) == SC_CONTRAST_REFUSAL;
}

static bool holds_refused_basic(const ScClient *client)
{
    const ScJson *record = sc_sign_in_record(client);

    return sc_sign_in_is_by(record, "basic") && sc_json_get(record, "refused");
}

/* Returns a read whose check can stand in for a write that has none, or NULL. */
static const ScOperation *find_witness(const ScSite *site, const ScOperation *write)
{
    for (guint i = 0; i < site->operations->len; i++) {
        const ScOperation *op = site->operations->pdata[i];

        if (op->read_only && op->signed_in && op->min_tier <= write->min_tier &&
            sc_evidence_trusts(site, op) &&
            sc_url_same_origin(op->request->url, write->request->url))
            return op;
    }
    return NULL;
}

bool sc_session_is_shown_by_lookups(const ScOperation *write)
{
    return sc_text_equal(sc_json_get_string(write->signed_in, "by"), "lookup");
}

static bool check_before_write(ScClient *client, const ScOperation *write, GError **error)
{
    const ScOperation *witness = write->signed_in ? write : find_witness(client->site, write);

    client->login_checked = sc_session_is_shown_by_lookups(write);
    if (!witness || client->login_checked)
        return true;

    Login login = ask(client, witness, NULL, NULL, witness->min_tier, error);

    client->login_checked = login == LOGIN_ALIVE;
    return (login == LOGIN_UNKNOWN && witness != write) || report(client, login, error);
}

bool sc_session_require(ScClient *client, const ScOperation *op, GError **error)
{
    bool site_can_tell = op->signed_in && !sc_evidence_is_pinned(client->site) &&
                         holds_anything(client->credentials);

    if (holds_refused_basic(client))
        return sc_fail(error, SC_ERROR_AUTH, "%s has refused the Basic password that is held",
                       client->site->name);
    if (!op->learned_logged_in || refuses_guests(op))
        return true;
    if (!site_can_tell && !sc_session_has_login(client))
        return sc_fail(error, SC_ERROR_AUTH,
                       "%s was learned signed in, and there is no live login for %s", op->name,
                       client->site->name);
    return op->read_only || check_before_write(client, op, error);
}

static bool has_data(const ScOperation *op, const ScJson *arguments, ScAnswer *answer)
{
    g_autoptr(ScSample) sample =
        sc_sample_new(sc_answer_response(answer), NULL, op, arguments, NULL);

    return sample && sc_sample_is_good(sample) && sample->data;
}

/* A read that failed before it was sent may have met a sign-in form in one of its lookups. Asking
 * the read again would fail in the same way, so only a check with a page of its own can tell. */
static bool confirm_by_page(ScClient *client, const ScOperation *op, int tier, GError **error)
{
    if (!sc_json_get(op->signed_in, "path"))
        return true;

    Login login = ask(client, op, NULL, NULL, tier, NULL);

    return login != LOGIN_DEAD || report(client, login, error);
}

bool sc_session_confirm(ScClient *client, const ScOperation *op, const ScJson *arguments,
                        ScAnswer *answer, int tier, GError **error)
{
    if (!op->signed_in || !op->read_only || refuses_guests(op))
        return true;
    /* A public read is checked only for someone who expects to be signed in. */
    if (!op->learned_logged_in && !sc_sign_in_record(client))
        return true;
    if (!answer)
        return confirm_by_page(client, op, tier, error);

    const char *marker = sc_json_get_string(op->signed_in, "marker");

    if (learned_contrast(op) == SC_CONTRAST_SIGN_OUT && marker &&
        sc_evidence_page_has(answer, marker))
        return true;

    Login login = ask(client, op, arguments, answer, tier, error);

    /* When nothing fits any more, the site has changed, and the answer's own failure says so. */
    if (login == LOGIN_UNKNOWN && !has_data(op, arguments, answer))
        return true;
    return report(client, login, error);
}
