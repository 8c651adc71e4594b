/* Holds a read's reply to its operation's contract, since a site can change and still answer 200.
 * An answer that fits costs no request. Any other is confirmed by asking again, or is a failure. */
#pragma once

#include "reply/state.h"

/* Settles the reply's doubt, and checks its rows or their absence. It sends only this read, by the
 * reply's route, and a bounded number of times. An operation with no contract gains one when its
 * example answers. */
void sc_second_look(ScCall *call, const ScOperation *op, const ScJson *arguments, ScReply *reply);
