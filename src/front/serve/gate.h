/* Who may ask. Each check answers the request itself when it returns false. */
#pragma once

#include "serve/caller.h"

/* Refuses a Host that is not this server's, as after DNS rebinding, and a page of another origin.
 * For an origin that is allowed, it adds the CORS headers and answers the preflight. */
bool sc_gate_check_place(ScCaller *caller);

/* Sets the caller's grant from its bearer token. */
bool sc_gate_check_token(ScCaller *caller);
