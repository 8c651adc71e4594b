/* Judges failing statuses, and answers in which something stands between the caller and the data: a
 * wall, a limit, a sign-in, or a page for a person to finish. */
#include <string.h>

#include "base/regex.h"
#include "base/text.h"
#include "base/url.h"
#include "classify/judge.h"
#include "classify/signs.h"
#include "spec/site.h"
#include "template/place.h"

#define CONSENT_PLACE "(?i)(^|[./_-])(consent|cookie-?(wall|settings|consent)|gdpr)([./_-]|$)"
#define VERIFICATION_PLACE                                                                 \
    "(?i)[/_-](checkpoint|verify|verification|challenge|two[_-]?factor|2fa|mfa|terms|tos)" \
    "([./_-]|$)"

/* What each ScWording means. One with no finding does not decide an answer's class by itself. */
static const struct {
    ScErrorCode code;
    const char *finding;
} meanings[] = {
    [SC_WORDING_NONE] = {SC_ERROR_INPUT},
    [SC_WORDING_NOT_FOUND] = {SC_ERROR_INPUT},
    [SC_WORDING_STALE_REQUEST] = {SC_ERROR_DRIFT, "the site no longer knows the request"},
    [SC_WORDING_LIMIT] = {SC_ERROR_RATE, "a rate limit"},
    [SC_WORDING_SIGN_IN] = {SC_ERROR_AUTH, "the site wants a sign-in"},
    [SC_WORDING_SERVER] = {SC_ERROR_SERVER, "the server failed"},
};

bool sc_judging_fail(ScJudging *judging, ScErrorCode code, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    judging->verdict->error = g_error_new_valist(SC_ERROR, code, format, arguments);
    va_end(arguments);
    return true;
}

bool sc_judging_fail_quoting(ScJudging *judging, ScErrorCode code, const char *finding)
{
    g_autofree char *quote = sc_answer_quote(judging->answer);

    return sc_judging_fail(judging, code, "HTTP %d%s%s%s%s",
                           sc_answer_response(judging->answer)->status, finding ? ", " : "",
                           finding ? finding : "", *quote ? ": " : "", quote);
}

ScErrorCode sc_judging_code_for(ScJudging *judging, ScWording wording)
{
    if (wording == SC_WORDING_LIMIT)
        judging->verdict->retry_after_ms =
            sc_retry_after_ms(sc_answer_response(judging->answer), judging->now);
    return meanings[wording].code;
}

static bool fail_as(ScJudging *judging, ScWording wording)
{
    return sc_judging_fail_quoting(judging, sc_judging_code_for(judging, wording),
                                   meanings[wording].finding);
}

bool sc_judge_wording(ScJudging *judging, const char *words)
{
    ScWording wording = sc_wording_of(words, judging->arguments);

    return meanings[wording].finding && fail_as(judging, wording);
}

static ScWording answer_wording(const ScJudging *judging)
{
    g_autofree char *words = sc_answer_words(judging->answer);

    return sc_wording_of(words, judging->arguments);
}

static bool judge_wall(ScJudging *judging)
{
    const char *wall = judging->found_data ? sc_wall_name_despite_data(judging->answer)
                                           : sc_wall_name(judging->answer, judging->json_due);

    judging->verdict->legally_blocked = judging->status == 451;
    if (judging->verdict->legally_blocked)
        return sc_judging_fail_quoting(judging, SC_ERROR_BLOCKED, "unavailable for legal reasons");
    return wall && sc_judging_fail(judging, SC_ERROR_BLOCKED, "HTTP %d, a bot challenge (%s)",
                                   judging->status, wall);
}

static bool judge_limit(ScJudging *judging)
{
    if (judging->status < 400)
        return false;
    return (judging->status == 429 ||
            sc_retry_after_ms(sc_answer_response(judging->answer), judging->now) > 0 ||
            answer_wording(judging) == SC_WORDING_LIMIT) &&
           fail_as(judging, SC_WORDING_LIMIT);
}

/* Returns where a redirect led or leads, or NULL. The query is left out, since it may hold a
 * ticket. */
static char *redirect_place(const ScJudging *judging)
{
    g_autofree char *url = sc_redirect_destination(sc_answer_response(judging->answer));

    return url ? g_strndup(url, strcspn(url, "?#")) : NULL;
}

static bool judge_sign_in_status(ScJudging *judging)
{
    int status = judging->status;
    bool may_mean_it = status == 400 || status == 403 || status == 422;

    return (status == 401 || status == 419 ||
            (may_mean_it && answer_wording(judging) == SC_WORDING_SIGN_IN)) &&
           fail_as(judging, SC_WORDING_SIGN_IN);
}

static bool judge_sign_in_redirect(ScJudging *judging)
{
    g_autofree char *place = redirect_place(judging);

    if (!place || sc_is_sign_in_url(judging->requested_url))
        return false;

    g_autofree char *own_place = sc_without_arguments(place, judging->arguments);

    return (sc_is_sign_in_url(own_place) || sc_is_sign_in_page(judging->answer)) &&
           sc_judging_fail(judging, SC_ERROR_AUTH, "the site redirected to its sign-in page, %s",
                           place);
}

static bool judge_sign_in_form(ScJudging *judging)
{
    int status = judging->status;

    if (judging->found_data || status == 404 || status == 410)
        return false;

    /* Where no page at all was due, a form in any corner of one is enough. */
    bool shows_form = judging->json_due || status == 403 ? sc_has_sign_in_form(judging->answer)
                                                         : sc_is_sign_in_page(judging->answer);

    return shows_form && !sc_is_sign_in_url(judging->requested_url) &&
           sc_judging_fail(judging, SC_ERROR_AUTH, "HTTP %d, a sign-in form in place of the data",
                           status);
}

static bool judge_sign_in(ScJudging *judging)
{
    return judging->status < 500 &&
           (judge_sign_in_status(judging) || judge_sign_in_redirect(judging) ||
            judge_sign_in_form(judging));
}

static bool names_place(const char *pattern, const char *place, const char *requested_url)
{
    return sc_regex_occurs(pattern, place, -1) &&
           !(requested_url && sc_regex_occurs(pattern, requested_url, -1));
}

static bool judge_detour(ScJudging *judging)
{
    g_autofree char *place = judging->found_data ? NULL : redirect_place(judging);
    g_autofree char *own_place = place ? sc_without_arguments(place, judging->arguments) : NULL;
    ScVerdict *verdict = judging->verdict;

    if (!place)
        return false;
    verdict->consent = names_place(CONSENT_PLACE, own_place, judging->requested_url);

    bool wants_verification = judging->op && judging->op->learned_logged_in &&
                              names_place(VERIFICATION_PLACE, own_place, judging->requested_url);

    verdict->needs_person = verdict->consent || wants_verification;
    if (!verdict->needs_person)
        return false;
    sc_judging_fail(judging, SC_ERROR_FAILED, "the site redirected to a %s page, %s",
                    verdict->consent ? "consent" : "verification", place);
    sc_advise(&verdict->error, "finish %s in your browser, then run `sitecall login` for the site",
              place);
    return true;
}

static bool judge_server(ScJudging *judging)
{
    return (judging->status >= 500 || judging->status == 408) &&
           fail_as(judging, SC_WORDING_SERVER);
}

bool sc_judge_access(ScJudging *judging)
{
    return judge_wall(judging) || judge_limit(judging) || judge_sign_in(judging) ||
           judge_detour(judging) || judge_server(judging);
}

/* Returns whether an argument, and no rotating id, decides which path is asked for. */
static bool path_is_an_argument(const ScOperation *op)
{
    bool has_param = false;

    for (guint i = 0; i < op->volatiles->len; i++) {
        if (sc_place_starts_in(((ScVolatile *)op->volatiles->pdata[i])->at, SC_LAYER_PATH))
            return false;
    }
    for (guint i = 0; i < op->slots->len; i++) {
        const ScSlot *slot = op->slots->pdata[i];

        has_param |=
            slot->source == SC_SLOT_PARAM && (sc_place_starts_in(slot->at, SC_LAYER_PATH) ||
                                              sc_place_starts_in(slot->at, SC_LAYER_SPAN));
    }
    return has_param;
}

static bool names_a_param(const ScOperation *op, const char *words)
{
    for (guint i = 0; i < op->slots->len; i++) {
        const ScSlot *slot = op->slots->pdata[i];
        g_autofree char *key = sc_place_name(slot->at);

        if (slot->source == SC_SLOT_PARAM &&
            (sc_text_has_word(words, slot->name) || sc_text_has_word(words, key)))
            return true;
    }
    return false;
}

/* A refusal of the example's own arguments is drift, since they once answered. */
static void blame_arguments(ScJudging *judging, const char *finding)
{
    g_autoptr(ScJson) examples = sc_operation_examples(judging->op);
    bool once_answered = judging->op->read_only && sc_json_length(examples) &&
                         sc_json_equal(examples, judging->arguments);

    judging->verdict->doubt = once_answered ? SC_DOUBT_MISSING : SC_DOUBT_ARGUMENT;
    sc_judging_fail_quoting(judging, once_answered ? SC_ERROR_DRIFT : SC_ERROR_INPUT, finding);
}

void sc_judge_status(ScJudging *judging)
{
    int status = judging->status;
    bool is_absent = status == 404 || status == 410;
    bool is_refusal = status == 400 || status == 422;
    g_autofree char *words = sc_answer_words(judging->answer);

    if (status == 403) {
        judging->verdict->doubt = SC_DOUBT_FORBIDDEN;
        sc_judging_fail_quoting(judging, SC_ERROR_BLOCKED, "access is forbidden");
    } else if (status == 407) {
        sc_judging_fail_quoting(judging, SC_ERROR_NETWORK, "the proxy wants a sign-in");
        sc_advise(&judging->verdict->error,
                  "write it in the proxy variable, as USER:PASSWORD@HOST");
    } else if (status == 413 || status == 414) {
        sc_judging_fail_quoting(judging, SC_ERROR_INPUT, "the arguments are too long for the site");
    } else if (is_refusal && sc_wording_of(words, judging->arguments) == SC_WORDING_STALE_REQUEST) {
        fail_as(judging, SC_WORDING_STALE_REQUEST);
    } else if (is_absent && path_is_an_argument(judging->op)) {
        blame_arguments(judging, "nothing is at that address");
    } else if (is_refusal && names_a_param(judging->op, words)) {
        blame_arguments(judging, "the site refused an argument");
    } else if (!judging->op->read_only && (is_refusal || status == 409)) {
        sc_judging_fail_quoting(judging, SC_ERROR_INPUT, "the site refused the write");
    } else {
        judging->verdict->doubt = SC_DOUBT_MISSING;
        sc_judging_fail_quoting(judging, SC_ERROR_DRIFT, NULL);
    }
}
