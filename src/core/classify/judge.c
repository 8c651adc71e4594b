#include "classify/judge.h"

#include "base/text.h"
#include "classify/waits.h"
#include "spec/site.h"
#include "template/place.h"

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

bool sc_judging_fail_as(ScJudging *judging, ScWording wording)
{
    return sc_judging_fail_quoting(judging, sc_judging_code_for(judging, wording),
                                   meanings[wording].finding);
}

bool sc_judge_wording(ScJudging *judging, const char *words)
{
    ScWording wording = sc_wording_of(words, judging->arguments);

    return meanings[wording].finding && sc_judging_fail_as(judging, wording);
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
    } else if (status == 406 && judging->op->read_only) {
        /* What the request accepts has not changed, so this is a firewall's or a throttle's no. */
        judging->verdict->doubt = SC_DOUBT_FORBIDDEN;
        sc_judging_fail_quoting(judging, SC_ERROR_BLOCKED, "the request was not accepted");
    } else if (status == 407) {
        sc_judging_fail_quoting(judging, SC_ERROR_NETWORK, "the proxy wants a sign-in");
        sc_advise(&judging->verdict->error,
                  "write it in the proxy variable, as USER:PASSWORD@HOST");
    } else if (status == 413 || status == 414) {
        sc_judging_fail_quoting(judging, SC_ERROR_INPUT, "the arguments are too long for the site");
    } else if (is_refusal && sc_wording_of(words, judging->arguments) == SC_WORDING_STALE_REQUEST) {
        sc_judging_fail_as(judging, SC_WORDING_STALE_REQUEST);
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
