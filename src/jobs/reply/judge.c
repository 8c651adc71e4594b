#include "reply/judge.h"

#include "contract/contract.h"
#include "contract/variants.h"
#include "paging/cursor.h"
#include "reply/second_look.h"
#include "reply/send.h"
#include "transport/attempt.h"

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

/* A later page may hold only rows of a kind that is new, as files after folders. It is no end. */
static bool may_hide_rows(const ScOperation *op, const ScReply *reply)
{
    return op->paging && op->recipe->html && reply->verdict->doubt == SC_DOUBT_MISSING &&
           sc_contract_is_proposed(op->contract) &&
           sc_variants_stand_alone(op->contract, op->recipe, reply->answer);
}

static bool lookup_found_nothing(const ScReply *reply)
{
    return !reply->sent && sc_reply_class(reply) == SC_CLASS_DRIFT &&
           reply->route.tier < SC_TIER_TRIGGER;
}

/* A lookup finds no value when the site has changed, but also when the arguments name no record.
 * The example tells the two apart, and only its lookups are sent. */
static ScReply *send_with_lookups(ScCall *call, const ScOperation *op, const ScJson *arguments,
                                  ScRoute route)
{
    ScReply *reply = sc_call_send(call, op, arguments, route);
    g_autoptr(ScJson) examples = lookup_found_nothing(reply) ? sc_call_examples(op) : NULL;
    ScAttempt attempt = {.tier = route.tier, .plain = route.plain, .arguments = examples};

    if (examples && !sc_json_equal(examples, arguments) &&
        sc_attempt_rehearse(call->client, op, &attempt)) {
        reply->verdict->error->code = SC_ERROR_INPUT;
        sc_reply_explain(reply, "that is not so for the example's arguments");
    }
    return reply;
}

static ScReply *judge_read(ScCall *call, const ScOperation *op, const ScJson *arguments,
                           ScRoute route)
{
    ScReply *reply = send_with_lookups(call, op, arguments, route);

    confirm_login(call, op, arguments, reply);
    if (!may_hide_rows(op, reply))
        sc_cursor_accept_end(op, reply->answer, arguments, reply->verdict);
    /* Data may be missing only once, and asking again is cheap where no page has to load. */
    if (reply->verdict->doubt == SC_DOUBT_MISSING && route.tier < SC_TIER_TRIGGER)
        sc_reply_replace(&reply, sc_call_send(call, op, arguments, route));
    sc_second_look(call, op, arguments, reply);
    return reply;
}

static ScReply *judge_write(ScCall *call, const ScOperation *op, const ScJson *arguments,
                            ScRoute route)
{
    ScReply *reply = send_with_lookups(call, op, arguments, route);

    if (lookup_found_nothing(reply) && sc_session_is_shown_by_lookups(op) &&
        !call->recovery.tried_sign_in) {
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
