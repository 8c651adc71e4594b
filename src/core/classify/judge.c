#include "classify/judge.h"

#include "classify/waits.h"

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
