/* Climbing the tiers, and remembering the one that worked. */
#pragma once

#include "call/state.h"

/* Judges the operation from `route` on, recovering a lost login, and climbing past a wall no higher
 * than `top_tier`. A write goes again only after a refusal that shows it did not run. */
ScReply *sc_tiers_climb(ScCall *call, const ScOperation *op, const ScJson *arguments, ScRoute route,
                        int top_tier);

/* The same from the operation's own tier, to find out whether its stored request works. Tier 3 does
 * not send that request, so it is used only for an operation that always needs it. */
ScReply *sc_tiers_try_stored_request(ScCall *call, const ScOperation *op, const ScJson *arguments);

/* The highest tier that a wall can drive the operation to. */
int sc_tiers_top(const ScOperation *op);

/* What the store holds about the tier of a call's operation. */
typedef struct {
    ScRoute start;  /* where this call should start */
    bool escalated; /* a route above the operation's own is on record */
    gint64 since;
} ScTierMemory;

ScTierMemory sc_tiers_recall(const ScCall *call);

/* Climbs from where the memory says. If that takes a browser and there is none, the start becomes
 * the operation's own tier, which may answer again by now. */
ScReply *sc_tiers_climb_from_memory(ScCall *call, const ScJson *arguments, ScTierMemory *memory);

/* Records the route that gave an answer. */
void sc_tiers_remember(ScCall *call, const ScTierMemory *memory, ScRoute route);
