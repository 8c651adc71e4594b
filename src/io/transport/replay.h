/* The ways in which sc_attempt_run() sends an operation. Private to this folder. */
#pragma once

#include "transport/client.h"

typedef struct ScAttempt ScAttempt;

/* For tiers 1 and 2: sends the stored request, with its lookups and handshakes. */
ScResponse *sc_replay_template(ScClient *client, const ScOperation *op, ScAttempt *attempt,
                               GError **error);

/* For tier 3: has the site's own page make the request. */
ScResponse *sc_replay_trigger(ScClient *client, const ScOperation *op, ScAttempt *attempt,
                              GError **error);

/* For a list whose later pages are not had by the operation's own request: by another request, by
 * working a control of the page before, or by a step in the browser. */
ScResponse *sc_replay_page(ScClient *client, const ScOperation *op, ScAttempt *attempt,
                           GError **error);
