/* Tries an operation once by one route, and asks the site further only to be sure of the class. */
#pragma once

#include "reply/state.h"

/* Sends the operation and classifies its answer, with no further checks. For a write, it also
 * updates the call's `write`. */
ScReply *sc_call_send(ScCall *call, const ScOperation *op, const ScJson *arguments, ScRoute route);

/* Sends the operation's example by the reply's route. Returns NULL if there is none, or if
 * `arguments` are the example. `reply` keeps a copy of the answer, because a repair works best from
 * that. */
ScReply *sc_call_try_example(ScCall *call, const ScOperation *op, const ScJson *arguments,
                             ScReply *reply);

/* Checks the login, sends and classifies. For a read, it then tells drift from bad arguments, no
 * results and a lost login, and checks the rows. For a write, it tells drift from bad arguments
 * when a lookup finds nothing. */
ScReply *sc_call_judge(ScCall *call, const ScOperation *op, const ScJson *arguments, ScRoute route);
