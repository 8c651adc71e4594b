/* Signs in by filling the site's form in a headless browser, and judges by what that led to
 * whether it worked. */
#include <string.h>

#include "base/bytes.h"
#include "base/clock.h"
#include "base/regex.h"
#include "base/url.h"
#include "classify/classify.h"
#include "controls/sign_in_form.h"
#include "controls/words.h"
#include "html/document.h"
#include "policy/names.h"
#include "session/evidence.h"
#include "session/sign_in.h"
#include "transport/page.h"

#define REFUSAL_WORDING                                                                 \
    "(?i)\\b(invalid|incorrect|wrong|bad)\\b[^.]{0,30}\\b(password|credentials|login)|" \
    "\\b(password|credentials)\\b[^.]{0,30}\\b(invalid|incorrect|wrong)|(login|sign.in) failed"

static bool sends_as_basic(const ScRequest *request, const ScRedactor *secrets)
{
    const char *header = sc_headers_get(request->headers, "authorization");
    const char *space = header ? strchr(header, ' ') : NULL;
    g_autoptr(GBytes) login = space ? sc_base64_decode(space + 1, -1) : NULL;
    size_t length;
    const char *text = sc_bytes_data(login, &length);

    return sc_redactor_find(secrets, text, (gssize)length);
}

/* Returns the request that carried a secret. If none did, as when the page hashes the password
 * first, returns the last unsafe request of the steps, or NULL. */
static const ScExchange *find_submission(const ScCapture *capture, const ScRedactor *secrets)
{
    const ScExchange *last_unsafe = NULL;

    for (guint i = capture->exchanges->len; i-- > 0;) {
        const ScExchange *exchange = capture->exchanges->pdata[i];
        const ScRequest *request = exchange->request;
        size_t length;
        const char *body = sc_bytes_data(request->body, &length);

        if (exchange->step < 0 || exchange->kind == SC_RESOURCE_BEACON)
            continue;
        if (sc_redactor_find(secrets, body, (gssize)length) || sends_as_basic(request, secrets) ||
            (!exchange->redirected_from && sc_redactor_find(secrets, request->url, -1)))
            return exchange;
        if (!last_unsafe && !sc_method_is_safe(request->method))
            last_unsafe = exchange;
    }
    return last_unsafe;
}

/* Whether a random-looking string anywhere in `value` is also in the web storage. */
static bool is_stored(const ScCredentials *credentials, const ScJson *value)
{
    const char *text = sc_json_string(value);

    for (size_t i = 0; sc_json_is_container(value) && i < sc_json_length(value); i++) {
        if (is_stored(credentials, sc_json_at(value, i)))
            return true;
    }
    for (guint i = 0; text && i < credentials->secrets->len; i++) {
        if (strstr(((const ScSecret *)credentials->secrets->pdata[i])->value, text))
            return sc_looks_random(text);
    }
    return false;
}

/* Whether the site handed out a token, or a cookie that the submission did not already carry. */
static bool gained_credentials(const ScSignIn *sign_in, const ScExchange *submission)
{
    const char *carried = sc_headers_get(submission->request->headers, "cookie");
    g_autoptr(ScCredentials) evidence = sc_sign_in_evidence(sign_in, sign_in->credentials);
    const ScJar *cookies = sign_in->credentials->cookies;

    for (guint i = 0; i < cookies->len; i++) {
        const ScCookie *cookie = cookies->pdata[i];
        g_autofree char *pair = g_strconcat(cookie->name, "=", cookie->value, NULL);

        if (!carried || !strstr(carried, pair))
            return true;
    }

    /* If the page put a value of the answer in its storage, that is a token, whatever it is
     * called. */
    g_autoptr(ScAnswer) answer = sc_answer_new(submission->response);

    return evidence->secrets->len > 0 ||
           is_stored(sign_in->credentials, sc_answer_json(answer, NULL));
}

static bool says_refused(ScAnswer *page)
{
    const ScDocument *document = page ? sc_answer_document(page, NULL) : NULL;
    const ScNode *root = document ? sc_document_visible(document) : NULL;

    return root && sc_regex_occurs(REFUSAL_WORDING, sc_node_text_data(root), root->text_length);
}

/* Fails on a wall, a rate limit or an outage, since those do not show that the password was
 * wrong. */
static bool check_answered(const ScCapture *capture, const ScExchange *submission, GError **error)
{
    const ScExchange *last = sc_capture_last_hop(capture, submission);

    if (!submission->response)
        return sc_fail(error, SC_ERROR_NETWORK, "the sign-in request got no answer");

    g_autoptr(ScSample) sample =
        sc_sample_new(last->response ? last->response : submission->response,
                      submission->request->url, NULL, NULL, error);

    return sample != NULL;
}

static ScRunResult *load(ScSignIn *sign_in, const char *url, const ScCredentials *credentials)
{
    g_autoptr(ScTrigger) trigger = sc_trigger_new();
    ScRun run = {.mode = SC_RUN_LEARN_READ, .trigger = trigger, .lists_controls = true};

    trigger->url = g_strdup(url);
    sc_client_use_credentials(sign_in->client, credentials);
    return sc_page_run(sign_in->client, &run, NULL);
}

static bool lets_in(const ScRunResult *result)
{
    return result->page && result->page->response && result->page->response->status < 400 &&
           !sc_sign_in_password(result->controls) && !sc_sign_in_first_screen(result->controls);
}

/* Counts the links and buttons that say "sign in". A user's own menu may have those
 * words in its markup, so only a label or an address counts. */
static guint count_invitations(const ScRunResult *result)
{
    g_autoptr(GPtrArray) openers = sc_sign_in_openers(result->controls);
    guint count = 0;

    for (guint i = 0; i < openers->len; i++)
        count +=
            sc_control_is(openers->pdata[i], "link") ||
            sc_regex_occurs(SC_SIGN_IN_WORDS, sc_json_get_string(openers->pdata[i], "label"), -1);
    return count;
}

static bool changes_page(ScSignIn *sign_in, const char *url)
{
    g_autoptr(ScRunResult) member = load(sign_in, url, sign_in->credentials);
    g_autoptr(ScRunResult) guest = member && lets_in(member) ? load(sign_in, url, NULL) : NULL;

    if (member) {
        g_autoptr(ScCredentials) renewed = sc_evidence_of_site(
            member->capture->credentials, sign_in->site, sign_in->url, sc_clock_now());

        sc_credentials_merge(sign_in->credentials, renewed);
    }
    if (!guest || !lets_in(guest))
        return guest != NULL;
    /* A page's links may differ from load to load, so they count only where it invites nobody. */
    return count_invitations(member) < count_invitations(guest) ||
           (!count_invitations(member) &&
            sc_controls_offer_more(member->controls, guest->controls));
}

/* Returns whether the page that the steps ended on, or else the site's front page, is another with
 * the sign-in's credentials than without them. They gain what the site renews meanwhile. */
static bool changes_pages(ScSignIn *sign_in, const ScRunResult *result)
{
    const char *landing = sc_json_get_string(result->controls, "url");
    bool can_reload = landing && result->page && sc_method_is_safe(result->page->request->method) &&
                      sc_url_same_site(landing, sign_in->site->base_url);

    return (can_reload && changes_page(sign_in, landing)) ||
           changes_page(sign_in, sign_in->site->base_url);
}

/* Returns whether the page that the steps ended on leads back to the sign-in. */
static bool is_offered_again(const ScSignIn *sign_in, const ScRunResult *result)
{
    const ScJson *controls = sc_json_get(result->controls, "controls");
    g_autoptr(ScUrl) url = sc_url_parse(sign_in->url, NULL);

    for (size_t i = 0; url && !g_str_equal(url->path, "/") && i < sc_json_length(controls); i++) {
        const char *href = sc_json_get_string(sc_json_at(controls, i), "href");

        if (href && sc_url_same_document(href, sign_in->url))
            return true;
    }
    return count_invitations(result) > 0 || sc_sign_in_first_screen(result->controls);
}

/* Returns why the sign-in counts as refused, or NULL if it was accepted. `submission` is NULL if no
 * request is known to have made it. */
static const char *find_refusal(ScSignIn *sign_in, const ScRunResult *result,
                                const ScExchange *submission)
{
    const ScCapture *capture = result->capture;
    g_autoptr(ScAnswer) page =
        capture->rendered_html ? sc_answer_new_page(capture->rendered_html, capture->url) : NULL;
    g_autofree char *sign_out = sc_evidence_sign_out_marker(page, NULL);
    bool asks_again = sc_sign_in_password(result->controls) != NULL;
    bool gained = submission && gained_credentials(sign_in, submission) && !says_refused(page);

    if (submission && submission->response->status >= 400)
        return "the sign-in request failed";
    if ((sign_out && gained) || ((gained || !asks_again) && changes_pages(sign_in, result)))
        return NULL;
    if (asks_again)
        return "it still asks for a password";
    /* Some sites show a login only in their data. */
    return gained && !is_offered_again(sign_in, result) ? NULL : "it left no login";
}

static bool judge(ScSignIn *sign_in, const ScRunResult *result, const ScRedactor *secrets,
                  GError **error)
{
    const ScCapture *capture = result->capture;
    const ScExchange *submission = find_submission(capture, secrets);

    if (submission && !check_answered(capture, submission, error))
        return false;
    if (result->asks_for_code) {
        sc_fail(error, SC_ERROR_AUTH, "the site asks for a one-time code");
        return sc_advise(error, "sign in by hand with --window, or bring a login with --cookies");
    }

    const char *refusal = find_refusal(sign_in, result, submission);

    if (!refusal)
        return true;
    if (!submission) {
        sc_fail(error, SC_ERROR_INPUT, "the steps submitted no form: %s", result->ending);
        return sc_advise(error, "end the steps with a click on the form's button, or press Enter");
    }
    sign_in->refused = true;
    sc_fail(error, SC_ERROR_AUTH, "the site refused the user name or password: %s", refusal);
    return sc_advise(error, "check the user name and the password");
}

/* Some forms remember the password in web storage. */
static void drop_stored_passwords(ScSignIn *sign_in, const ScRedactor *secrets)
{
    g_autofree char *steps = sc_json_to_string(sc_json_get(sign_in->record, "steps"));
    GPtrArray *items = sign_in->credentials->secrets;

    /* If the password is also in the steps, as the user's name, this would drop the login
     * itself. */
    if (sc_redactor_find(secrets, steps, -1))
        return;
    for (guint i = items->len; i-- > 0;) {
        if (sc_redactor_find(secrets, ((const ScSecret *)items->pdata[i])->value, -1))
            g_ptr_array_remove_index(items, i);
    }
}

bool sc_sign_in_by_steps(ScSignIn *sign_in, GError **error)
{
    g_autoptr(ScRedactor) secrets = sc_redactor_new(NULL);
    g_autoptr(ScTrigger) trigger = sc_trigger_new();
    GPtrArray *steps = sc_steps_from_json(sc_json_get(sign_in->record, "steps"), error);

    if (!steps)
        return false;
    trigger->url = g_strdup(sign_in->url);
    g_ptr_array_extend_and_steal(trigger->steps, steps);
    for (size_t i = 0; i < sc_json_length(sign_in->secrets); i++)
        sc_redactor_add(secrets, "secret", sc_json_string(sc_json_at(sign_in->secrets, i)));

    ScRun run = {.mode = SC_RUN_SIGN_IN,
                 .trigger = trigger,
                 .arguments = sign_in->secrets,
                 .lists_controls = true};
    g_autoptr(ScRunResult) result = sc_page_run(sign_in->client, &run, error);

    if (!result)
        return false;
    sign_in->credentials = sc_evidence_of_site(result->capture->credentials, sign_in->site,
                                               sign_in->url, sc_clock_now());
    drop_stored_passwords(sign_in, secrets);

    bool accepted = judge(sign_in, result, secrets, error);

    /* Judging loads pages again, and they may have stored it anew. */
    drop_stored_passwords(sign_in, secrets);
    return accepted;
}
