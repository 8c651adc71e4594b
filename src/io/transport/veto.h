/* A client's rules, in the form that a browser takes. */
#pragma once

#include "browser/run.h"
#include "transport/client.h"

/* Returns a veto that applies the address rule to every request, and robots.txt to pages. It
 * borrows the client. */
ScVeto sc_client_veto(ScClient *client);
