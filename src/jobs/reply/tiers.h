/* Climbs the tiers past a wall, recovers a lost login, and remembers the tier that worked. */
#pragma once

#include "reply/state.h"

/* Tries the operation by `route`. After a lost login it recovers and tries again, and after a wall
 * it climbs, up to `top_tier`. A write that has left is sent again only after a vendor's challenge.
 * After any other refusal, the login or the tier is only made ready for the next call. */
ScReply *sc_tiers_climb(ScCall *call, const ScOperation *op, const ScJson *arguments, ScRoute route,
                        int top_tier);

/* The same from the operation's own tier, to find out whether its stored request works. Tier 3 does
 * not send that request, so it is used only for an operation that always needs it. */
ScReply *sc_tiers_try_stored_request(ScCall *call, const ScOperation *op, const ScJson *arguments);

/* Returns the highest tier that a wall can drive the operation to. */
int sc_tiers_top(const ScOperation *op);

/* What the store holds about the tier of a call's operation. */
typedef struct {
    ScRoute start;  /* where this call should start */
    bool escalated; /* a route above the operation's own is on record */
    gint64 since;
} ScTierMemory;

ScTierMemory sc_tiers_recall(const ScCall *call);

/* Climbs from where the memory says. If that takes a browser and there is none, it starts from the
 * operation's own tier, which may answer again by now, and updates the memory. */
ScReply *sc_tiers_climb_from_memory(ScCall *call, const ScJson *arguments, ScTierMemory *memory);

/* Records the route that gave an answer. */
void sc_tiers_remember(ScCall *call, const ScTierMemory *memory, ScRoute route);
