#include "reply/judge.h"

#include "base/clock.h"
#include "paging/cursor.h"
#include "reply/second_look.h"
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

/* Signed out, many sites answer "not found" or with fewer rows, and no word of a login. */
static void confirm_login(ScCall *call, const ScOperation *op, const ScJson *arguments,
                          ScReply *reply)
{
    ScClass class = sc_reply_class(reply);
    bool could_hide_it = class == SC_CLASS_OK || class == SC_CLASS_INPUT ||
                         class == SC_CLASS_DRIFT || reply->verdict->doubt == SC_DOUBT_FORBIDDEN;
    GError *error = NULL;

    if (could_hide_it &&
        !sc_session_confirm(call->client, op, arguments, reply->answer, reply->route.tier, &error))
        sc_reply_fail(reply, error);
}

ScReply *sc_call_try_example(ScCall *call, const ScOperation *op, const ScJson *arguments,
                             ScReply *reply)
{
    g_autoptr(ScJson) examples = sc_call_examples(op);

    if (!examples || sc_json_equal(examples, arguments))
        return NULL;

    ScReply *example = sc_call_send(call, op, examples, reply->route);

    sc_answer_free(reply->example);
    reply->example = example->answer ? sc_answer_new(sc_answer_response(example->answer)) : NULL;
    return example;
}

static ScReply *judge_read(ScCall *call, const ScOperation *op, const ScJson *arguments,
                           ScRoute route)
{
    ScReply *reply = sc_call_send(call, op, arguments, route);

    confirm_login(call, op, arguments, reply);
    sc_cursor_accept_end(op, reply->answer, arguments, reply->verdict);
    /* Data may be missing only once, and asking again is cheap where no page has to load. */
    if (reply->verdict->doubt == SC_DOUBT_MISSING && route.tier < SC_TIER_TRIGGER)
        sc_reply_replace(&reply, sc_call_send(call, op, arguments, route));
    sc_second_look(call, op, arguments, reply);
    return reply;
}

/* A lookup finds no value when the site has changed, but also when the arguments name no record.
 * The example tells the two apart, and only its lookups are sent. */
static ScReply *judge_write(ScCall *call, const ScOperation *op, const ScJson *arguments,
                            ScRoute route)
{
    ScReply *reply = sc_call_send(call, op, arguments, route);

    if (reply->sent || sc_reply_class(reply) != SC_CLASS_DRIFT || route.tier == SC_TIER_TRIGGER)
        return reply;

    g_autoptr(ScJson) examples = sc_call_examples(op);
    ScAttempt attempt = {.tier = route.tier, .plain = route.plain, .arguments = examples};

    if (examples && !sc_json_equal(examples, arguments) &&
        sc_attempt_rehearse(call->client, op, &attempt)) {
        reply->verdict->error->code = SC_ERROR_INPUT;
        sc_reply_explain(reply, "that is not so for the example's arguments");
    } else if (sc_session_is_shown_by_lookups(op) && !call->recovery.tried_sign_in) {
        reply->verdict->error->code = SC_ERROR_AUTH;
        sc_reply_explain(reply, "a signed-out visitor gets no form either; if the login is alive, "
                                "the site has changed, so learn the write again");
    }
    return reply;
}

ScReply *sc_call_judge(ScCall *call, const ScOperation *op, const ScJson *arguments, ScRoute route)
{
    GError *error = NULL;

    if (!sc_session_require(call->client, op, &error)) {
        ScReply *refusal = sc_reply_new_failure(error);

        refusal->route = route;
        return refusal;
    }
    return op->read_only ? judge_read(call, op, arguments, route)
                         : judge_write(call, op, arguments, route);
}
