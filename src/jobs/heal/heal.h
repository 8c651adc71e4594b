/* Decides when to heal an operation, saves the result, and reports a heal that failed. */
#pragma once

#include "reply/state.h"

/* Does nothing unless *reply shows drift. Otherwise it replaces *reply by the answer of the healed
 * operation or, for a read, by that of tier 3. If there is neither, it adds the reason to the
 * failure. */
void sc_heal_if_drifted(ScCall *call, const ScJson *arguments, ScReply **reply);

/* For a read whose ok *reply had to climb to tier 3. A site that wants a new header often turns the
 * old request away as it would a bot. If a heal brings an answer from a cheaper tier, that replaces
 * *reply. */
void sc_heal_escalation(ScCall *call, const ScJson *arguments, ScReply **reply);

/* For a *reply of class auth that signing in has not cured. A site that wants a new token refuses
 * the old request as it would a signed-out visitor. If the page now sends a request that the site
 * takes, its answer replaces *reply. Otherwise *reply stands. */
void sc_heal_refusal(ScCall *call, const ScJson *arguments, ScReply **reply);

/* `sitecall heal`: heals a read now, even if it is marked stale or still answers. Returns the
 * result of a call, without data. `arguments` may be NULL, for the examples. */
ScJson *sc_heal(ScRuntime *runtime, const char *site_name, const char *op_name,
                const ScJson *arguments);
