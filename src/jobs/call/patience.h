/* Trying a read again after a failure that passes, for work that nobody is watching. */
#pragma once

#include "reply/state.h"

/* Returns whether to ask again, having waited: briefly and then longer after a fault of the server
 * or the network, and as long as the site wants after a limit. `tries` counts those made so far. If
 * the wait is cancelled, that becomes the reply's failure. */
bool sc_patience_wait(ScCall *call, ScReply *reply, int tries);
