/* Sends one request of a call. */
#pragma once

#include "reply/state.h"

/* Sends the operation and classifies its answer, with no further checks. For a write, it also
 * updates the call's `write`. */
ScReply *sc_call_send(ScCall *call, const ScOperation *op, const ScJson *arguments, ScRoute route);
