#include "reply/send.h"

#include "base/clock.h"
#include "transport/attempt.h"

static ScWriteOutcome outcome_of(const ScReply *reply)
{
    if (!reply->sent)
        return SC_WRITE_NOT_SENT;
    if (reply->verdict->effect == SC_EFFECT_NOT_APPLIED)
        return SC_WRITE_NOT_APPLIED;
    return reply->verdict->effect == SC_EFFECT_ACCEPTED ? SC_WRITE_ACCEPTED
                                                        : SC_WRITE_MAY_HAVE_APPLIED;
}

/* Many sites drop a guest's write, and answer just as they do to one that they took. */
static void doubt_unchecked_login(const ScCall *call, const ScOperation *op, ScReply *reply)
{
    ScVerdict *verdict = reply->verdict;

    if (verdict->effect != SC_EFFECT_ACCEPTED || verdict->shows_write || !op->learned_logged_in ||
        call->client->login_checked)
        return;
    verdict->effect = SC_EFFECT_MAY_HAVE_APPLIED;
    sc_reply_reject(
        reply, SC_ERROR_FAILED,
        "the answer does not show the write, and nothing shows that the login is alive");
    sc_advise(&verdict->error, "look at the site; so that later calls can tell, give the write a "
                               "readback, or learn it with --success");
}

ScReply *sc_call_send(ScCall *call, const ScOperation *op, const ScJson *arguments, ScRoute route)
{
    g_autoptr(GPtrArray) earlier = g_ptr_array_new_with_free_func((GDestroyNotify)sc_answer_free);
    ScAttempt attempt = {.tier = route.tier,
                         .plain = route.plain,
                         .lookup_answers = op->read_only ? NULL : earlier,
                         .arguments = arguments,
                         .uuid_seed = op->read_only ? NULL : call->uuid_seed};
    int requests_before = call->client->cost.requests;
    GError *error = NULL;
    bool may_send =
        op->read_only || !call->write_has_left ||
        sc_fail(&error, SC_ERROR_FAILED, "the write has left once, and is not repeated");
    g_autoptr(ScResponse) response =
        may_send ? sc_attempt_run(call->client, op, &attempt, &error) : NULL;
    ScReply *reply = response ? g_new0(ScReply, 1) : sc_reply_new_failure(error);

    if (response) {
        reply->answer = sc_answer_new(response);
        reply->verdict = sc_classify_after(earlier, op, reply->answer, arguments, sc_clock_now());
    }
    reply->route = route;
    reply->sent = attempt.sent;
    if (call->client->cost.requests > requests_before)
        call->tier = route.tier;
    if (!op->read_only) {
        doubt_unchecked_login(call, op, reply);
        call->write_has_left |= !sc_reply_allows_resend(reply, op);
        call->write = MAX(call->write, outcome_of(reply));
        sc_client_redact_write(call->client, arguments, reply->verdict);
    }
    return reply;
}
