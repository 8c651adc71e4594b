/* One attempt of an operation at one tier. Climbing, recovery and healing are in jobs/. */
#pragma once

#include "transport/client.h"

enum {
    SC_TIER_HTTP = 1,    /* the stored request over plain HTTP */
    SC_TIER_FETCH = 2,   /* the stored request, sent by a browser from a page of the site */
    SC_TIER_TRIGGER = 3, /* the request that the site's own page makes */
};

typedef struct ScAttempt {
    int tier;
    const ScJson *arguments; /* an object, already checked against the params */
    const char *uuid_seed; /* the same seed gives `gen` slots the same values; NULL for new ones */
    bool unpaced;          /* it follows a request that has just waited its turn */
    bool plain;            /* at tier 1: without the headers that claim to be a browser */
    GPtrArray *lookup_answers; /* if not NULL, gains an ScAnswer of its own for each lookup */
    guint skips; /* at tier 3: how many different requests of its kind the page sends before it */

    bool sent; /* set once the operation's own request may have reached the server */
} ScAttempt;

/* Waits for the site's pace, makes the lookups, fills the request, sends it, follows its redirects
 * and answers a handshake. Returns the operation's own answer, whatever its status, for the caller
 * to classify. For a recipe that reads the rendered page, the body is that page.
 *
 * A failed lookup is an error of the class that its answer had, with the main request not sent.
 * A tier above the runtime's `max_tier` is SC_ERROR_TIER. Errors are not redacted. */
ScResponse *sc_attempt_run(ScClient *client, const ScOperation *op, ScAttempt *attempt,
                           GError **error);

/* For tiers 1 and 2: makes the lookups and fills the request, but does not send it. Returns whether
 * the request was ready to go. */
bool sc_attempt_rehearse(ScClient *client, const ScOperation *op, ScAttempt *attempt);
