#include "call/ask.h"

#include "base/clock.h"
#include "heal/heal.h"
#include "reply/cool_down.h"
#include "reply/tiers.h"
#include "transport/attempt.h"

#define MAX_TRIES 5
#define MAX_TRIES_AFTER_TIMEOUT 3
#define FIRST_PAUSE_MS 50
#define PAUSE_GROWTH 4
#define MAX_WAIT_MS SC_HOUR_MS
#define MAX_AGENT_WAIT_MS SC_MINUTE_MS /* it has a user who is waiting */

/* Returns -1 for a failure that waiting does not mend. */
static gint64 pause_after(const ScCall *call, const ScReply *reply, int tries)
{
    ScErrorCode code = sc_error_code(reply->verdict->error);
    gint64 asked_ms = MAX(call->failure.retry_after_ms, reply->verdict->retry_after_ms);
    gint64 pause_ms = FIRST_PAUSE_MS;

    for (int i = 1; i < tries; i++)
        pause_ms *= PAUSE_GROWTH;
    if (tries >= (code == SC_ERROR_TIMEOUT ? MAX_TRIES_AFTER_TIMEOUT : MAX_TRIES))
        return -1;
    if (code == SC_ERROR_RATE || code == SC_ERROR_SERVER || code == SC_ERROR_NETWORK ||
        code == SC_ERROR_TIMEOUT || call->failure.cooling)
        return MAX(asked_ms, pause_ms);
    return -1;
}

/* Returns whether to ask again, having waited: briefly and then longer after a fault of the server
 * or the network, and as long as the site wants after a limit. `tries` counts those made so far. If
 * the wait is cancelled, that becomes the reply's failure. */
static bool wait_to_ask_again(ScCall *call, ScReply *reply, int tries)
{
    const ScContext *context = call->runtime->context;
    gint64 pause_ms = reply->verdict->error ? pause_after(call, reply, tries) : -1;
    GError *error = NULL;

    if (pause_ms < 0 || pause_ms > (call->runtime->for_agent ? MAX_AGENT_WAIT_MS : MAX_WAIT_MS))
        return false;
    if (pause_ms >= SC_SECOND_MS)
        sc_context_progress(context, "waiting %" G_GINT64_FORMAT " s for %s",
                            pause_ms / SC_SECOND_MS, call->site->name);
    call->failure = (ScFailure){0};
    call->client->held_back = false;
    call->client->retry_after_ms = 0;
    if (!sc_context_sleep(context, pause_ms, &error))
        sc_reply_fail(reply, error);
    return !error;
}

static ScReply *ask_once(ScCall *call, const ScJson *arguments)
{
    GError *error = NULL;

    if (!sc_cool_down_check(call, &error))
        return sc_reply_new_failure(error);

    ScTierMemory memory = sc_tiers_recall(call);
    ScReply *reply = sc_tiers_climb_from_memory(call, arguments, &memory);

    if (sc_reply_has_rows(reply) && reply->route.tier == SC_TIER_TRIGGER &&
        memory.start.tier < SC_TIER_TRIGGER)
        sc_heal_escalation(call, arguments, &reply);
    else if (sc_reply_class(reply) == SC_CLASS_AUTH)
        sc_heal_refusal(call, arguments, &reply);
    else if (!reply->is_peculiar)
        sc_heal_if_drifted(call, arguments, &reply);
    if (sc_reply_class(reply) == SC_CLASS_OK) {
        sc_tiers_remember(call, &memory, reply->route);
        call->recovery = (ScRecovery){0}; /* a list of many pages may need to recover again */
    }
    sc_cool_down_update(call, reply);
    sc_call_save_session(call);
    return reply;
}

ScReply *sc_call_ask(ScCall *call, const ScJson *arguments)
{
    const ScCallOptions *options = call->options;
    ScReply *reply = ask_once(call, arguments);

    for (int tries = 1; options->patient && wait_to_ask_again(call, reply, tries); tries++)
        sc_reply_replace(&reply, ask_once(call, arguments));
    if (options->observe && reply->answer && sc_reply_data(reply))
        options->observe(call->op, reply->answer, sc_reply_data(reply), options->observer);
    return reply;
}
