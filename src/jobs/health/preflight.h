/* Private to this folder: finds out whether a write is ready to be called, without sending it. */
#pragma once

#include "transport/client.h"

/* Returns {ok, builds, learnedLoggedIn, loggedIn, readback?, unconfirmed, reason?}.
 * `readback_outcome` is the outcome of the write's readback in this run, or NULL if it was not
 * run. */
ScJson *sc_preflight(ScClient *client, const ScOperation *op, const char *readback_outcome,
                     GError **error);
