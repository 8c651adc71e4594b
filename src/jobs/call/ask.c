#include "call/ask.h"

#include "call/patience.h"
#include "heal/heal.h"
#include "reply/cool_down.h"
#include "reply/tiers.h"
#include "transport/attempt.h"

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

    for (int tries = 1; options->patient && sc_patience_wait(call, reply, tries); tries++)
        sc_reply_replace(&reply, ask_once(call, arguments));
    if (options->observe && reply->answer && sc_reply_data(reply))
        options->observe(call->op, reply->answer, sc_reply_data(reply), options->observer);
    return reply;
}
