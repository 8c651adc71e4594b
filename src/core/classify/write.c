/* Decides from its answer what became of a write. "Not applied" invites a second send, so it is
 * said only when the site itself refused the write, in the write's own answer. */
#include "base/bytes.h"
#include "base/limits.h"
#include "base/regex.h"
#include "base/text.h"
#include "classify/complaint.h"
#include "classify/form.h"
#include "classify/judge.h"
#include "classify/signs.h"
#include "classify/success.h"
#include "classify/walls.h"
#include "template/layers.h"

#define ERROR_ADDRESS \
    "(?i)[?&](errors?|err|failed|failure)(=(?!(0|false|none)?(&|$))|&|$)|/error(/|\\?|$)"
#define ERROR_TEXT "(?i)^(error|failed|failure|invalid)\\b"
#define WHOLE_PAGE "(?i)^\\s*<(!doctype html|html[\\s>])"
#define SUCCESS_HINT "; if that is how this site says yes, learn the write with --success"

static bool was_redirected(const ScJudging *judging)
{
    return sc_answer_response(judging->answer)->redirected ||
           (judging->status >= 300 && judging->status < 400);
}

/* Fails the write with `finding` and the site's `words`, which may be NULL. Returns true. */
static bool fail_write(ScJudging *judging, ScEffect effect, ScErrorCode code, const char *finding,
                       const char *words)
{
    judging->verdict->effect = effect;
    return sc_judging_fail(judging, code, "%s%s%s", finding, words ? ": " : "", words ? words : "");
}

static bool leave_unclear(ScJudging *judging, const char *finding, const char *words)
{
    return fail_write(judging, SC_EFFECT_MAY_HAVE_APPLIED, SC_ERROR_FAILED, finding, words);
}

/* A refusal behind a redirect may be about the next page, and not about the write. */
static bool take_as_refusal(ScJudging *judging, const char *finding, const char *words)
{
    if (was_redirected(judging))
        return leave_unclear(judging, finding, words);

    ScWording wording = words ? sc_wording_of(words, judging->arguments) : SC_WORDING_NONE;

    if (wording == SC_WORDING_SERVER)
        return leave_unclear(judging, finding, words);
    return fail_write(judging, SC_EFFECT_NOT_APPLIED, sc_judging_code_for(judging, wording),
                      finding, words);
}

/* Returns an object of the values that the write sent, by the names of their fields. */
static ScJson *sent_fields(const ScJudging *judging)
{
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(judging->op->request);
    ScJson *fields = sc_json_new_object();

    for (guint i = 0; i < leaves->len; i++) {
        const ScLeaf *leaf = leaves->pdata[i];
        g_autofree char *name = sc_place_name(leaf->at);

        if (name)
            sc_json_set_string(fields, name, leaf->text);
    }
    for (guint i = 0; i < judging->op->slots->len; i++) {
        const ScSlot *slot = judging->op->slots->pdata[i];
        g_autofree char *name = sc_place_name(slot->at);

        if (name && slot->source == SC_SLOT_PARAM)
            sc_json_set(fields, name, sc_json_get(judging->arguments, slot->name));
    }
    return fields;
}

static bool judge_json(ScJudging *judging)
{
    g_autoptr(ScJson) sent = sent_fields(judging);
    g_autoptr(ScComplaint) complaint = sc_complaint_about_write(judging->answer, sent);

    if (!complaint)
        return sc_graphql_result_is_unclear(sc_answer_json(judging->answer, NULL)) &&
               leave_unclear(judging, "the write's result is null or an error" SUCCESS_HINT, NULL);

    g_autofree char *quote = sc_text_shorten(complaint->text, -1, SC_MAX_QUOTE_CHARACTERS);
    bool server_failed = complaint->status >= 500 ||
                         sc_wording_of(complaint->text, judging->arguments) == SC_WORDING_SERVER;

    if (server_failed || complaint->beside_payload)
        return leave_unclear(judging, "the site reported an error, and may have done a part",
                             quote);
    return take_as_refusal(judging, "the site refused the write", quote);
}

static bool shows_form_again(const ScJudging *judging)
{
    const ScNode *root = sc_page_root(judging->answer);

    return root && sc_form_is_shown(root, judging->op);
}

/* A script that posts JSON has no use for a whole page, but many servers answer an address that no
 * longer exists with their application's page. */
static bool judge_unexpected_page(ScJudging *judging)
{
    const char *type = sc_headers_get(judging->op->request->headers, "content-type");
    size_t length;
    const char *text = sc_bytes_data(sc_answer_text(judging->answer), &length);

    return type && sc_regex_occurs("(?i)json", type, -1) && !was_redirected(judging) &&
           sc_regex_occurs(WHOLE_PAGE, text, (gssize)length) &&
           leave_unclear(judging, "the site answered JSON with a whole page" SUCCESS_HINT, NULL);
}

/* Returns the page with the write's form as a lookup fetched it before the write, or NULL. */
static const ScNode *form_page_before(const ScJudging *judging)
{
    for (guint i = 0; judging->earlier && i < judging->earlier->len; i++) {
        const ScNode *root = sc_page_root(judging->earlier->pdata[i]);

        if (root && sc_form_is_shown(root, judging->op))
            return root;
    }
    return NULL;
}

static bool judge_page(ScJudging *judging, const ScNode *root)
{
    bool has_form = sc_form_is_shown(root, judging->op);
    g_autoptr(ScJson) sent = sent_fields(judging);
    g_autofree char *alert = has_form ? sc_form_error(root, judging->arguments, sent) : NULL;
    g_autofree char *refusal =
        alert ? sc_form_refusal(root, form_page_before(judging), judging->arguments, sent) : NULL;

    if (refusal)
        return take_as_refusal(judging, "the form came back with an error", refusal);
    if (alert)
        return leave_unclear(
            judging, "the form came back with an error that may be about something else", alert);

    g_autofree char *message = sc_page_error(root, form_page_before(judging), judging->arguments);

    if (message)
        return leave_unclear(judging, "the page shows an error", message);
    /* After a redirect, the form is there for the next entry. */
    return has_form && !was_redirected(judging) && !judging->op->success &&
           leave_unclear(judging, "the form answered with itself again" SUCCESS_HINT, NULL);
}

static bool judge_redirect(ScJudging *judging)
{
    g_autofree char *destination = sc_redirect_destination(sc_answer_response(judging->answer));

    if (destination && sc_regex_occurs(ERROR_ADDRESS, destination, -1))
        return leave_unclear(judging, "the site redirected to an address that names an error",
                             NULL);
    return (judging->status == 301 || judging->status == 307 || judging->status == 308) &&
           leave_unclear(judging, "the site asked for the write at another address", destination);
}

/* A write with a signed-in check was sent only after that passed. Without one, the answer is the
 * only evidence, and a site may have dropped the write or filed it under no account. */
static bool judge_login(ScJudging *judging)
{
    const ScOperation *op = judging->op;

    return op->learned_logged_in && !op->signed_in &&
           sc_addresses_a_guest(judging->answer, judging->arguments) &&
           fail_write(judging, SC_EFFECT_MAY_HAVE_APPLIED, SC_ERROR_AUTH,
                      "the site answered as it would to a signed-out visitor, so the login may "
                      "have ended",
                      NULL);
}

/* Returns whether the answer, whose status is no error, shows one all the same. */
static bool judge_body(ScJudging *judging)
{
    const ScHeaders *headers = sc_answer_response(judging->answer)->headers;

    if (judging->status == 201 && sc_headers_get(headers, "location"))
        return false;
    if (sc_answer_kind(judging->answer) == SC_ANSWER_JSON)
        return judge_json(judging);

    const ScNode *root = sc_page_root(judging->answer);
    g_autofree char *quote = sc_answer_quote(judging->answer);

    return (root && (judge_page(judging, root) || judge_unexpected_page(judging))) ||
           (sc_regex_occurs(ERROR_TEXT, quote, -1) &&
            leave_unclear(judging, "the site answered with an error", quote));
}

/* The write has gone through whatever the recipe finds, so a miss is only a remark. */
static void accept_write(ScJudging *judging)
{
    ScVerdict *verdict = judging->verdict;
    const ScRecipe *recipe = judging->op->recipe;
    g_autofree char *target = sc_response_redirect_target(sc_answer_response(judging->answer));

    verdict->effect = SC_EFFECT_ACCEPTED;
    verdict->extraction = target ? NULL : sc_extract(recipe, judging->answer, NULL, NULL);
    if (!verdict->extraction)
        verdict->extraction = g_new0(ScExtraction, 1);
    if (target) {
        verdict->extraction->data = sc_json_new_object();
        sc_json_set_string(verdict->extraction->data, "redirect", target);
    } else if (!verdict->extraction->data && (recipe->extract || recipe->pick || recipe->html)) {
        verdict->note = g_strdup(verdict->extraction->reason);
    }
}

/* A site may do a write and then refuse to show the result, so a 403 proves nothing unless it says
 * what was wrong with the request. */
static void judge_refusal(ScJudging *judging)
{
    ScVerdict *verdict = judging->verdict;
    int status = judging->status;
    bool is_own = !was_redirected(judging) && status >= 400 && status < 500 && status != 408;

    if (!verdict->error)
        sc_judge_status(judging);
    verdict->doubt = SC_DOUBT_NONE;
    verdict->turned_away =
        is_own && (status == 400 || status == 401 || status == 403 || status == 404);
    verdict->challenged = is_own && sc_verdict_class(verdict) == SC_CLASS_BLOCKED &&
                          !verdict->legally_blocked && sc_is_certain_challenge(judging->answer);

    bool gives_cause = verdict->challenged || sc_verdict_class(verdict) == SC_CLASS_AUTH ||
                       sc_verdict_class(verdict) == SC_CLASS_RATE;

    verdict->effect = is_own && (status != 403 || gives_cause) ? SC_EFFECT_NOT_APPLIED
                                                               : SC_EFFECT_MAY_HAVE_APPLIED;
}

/* An element such as `.alert` may hold the site's refusal as well as its thanks. */
static bool judge_refusal_beside_success(ScJudging *judging)
{
    const ScNode *root =
        g_str_has_prefix(judging->op->success, "css:") ? sc_page_root(judging->answer) : NULL;
    g_autoptr(ScJson) sent = sent_fields(judging);
    g_autofree char *refusal =
        root && sc_form_is_shown(root, judging->op)
            ? sc_form_refusal(root, form_page_before(judging), judging->arguments, sent)
            : NULL;

    return refusal &&
           leave_unclear(judging, "the success condition is met, but the form shows an error",
                         refusal);
}

/* A page's script may be what shows the element, so its absence alone is no refusal. */
static void judge_unmet(ScJudging *judging, const GError *unmet)
{
    if (sc_error_code(unmet) == SC_ERROR_FAILED ||
        (shows_form_again(judging) && !g_str_has_prefix(judging->op->success, "css:")))
        take_as_refusal(judging, unmet->message, NULL);
    else
        leave_unclear(judging, unmet->message, NULL);
}

void sc_judge_write(ScJudging *judging)
{
    const char *condition = judging->op->success;
    g_autoptr(GError) unmet = NULL;
    bool is_met = condition && sc_success_met(condition, judging->answer, &unmet);

    /* A write's answer is not known from learning, so a page is no surprise. */
    judging->json_due = false;
    judging->found_data = is_met;
    if (sc_judge_access(judging) || (judging->status >= 400 && !is_met)) {
        judge_refusal(judging);
        return;
    }
    if (is_met ? judge_refusal_beside_success(judging)
               : judge_redirect(judging) || judge_body(judging) || judge_login(judging))
        return;
    if (unmet) {
        judge_unmet(judging, unmet);
        return;
    }
    accept_write(judging);
    judging->verdict->shows_write =
        is_met ||
        sc_answer_shows_write(judging->answer, judging->earlier, judging->op, judging->arguments);
}
