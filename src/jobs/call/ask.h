/* Gets one answer to an operation, by way of the cool-down, the tiers, login recovery and
 * healing. */
#pragma once

#include "reply/state.h"

/* Sends the call's operation, which a heal may replace, and returns the final reply. `arguments`
 * must already be bound to its params. */
ScReply *sc_call_ask(ScCall *call, const ScJson *arguments);
