/* Learns a stored operation again from a fresh run of its trigger, for a heal. */
#pragma once

#include "infer/heal.h"
#include "transport/client.h"

typedef struct {
    ScCapture *capture; /* the run; its rendered page may serve a repair of the recipe */
    /* The operation to try, and the credentials that it needs. Nothing has been saved, and nothing
     * says that it works: replay it first. */
    ScLearned *learned;
} ScRecapture;

/* Runs the trigger with `arguments` in a browser, under the client's rules and with its
 * credentials. A write is intercepted and never sent.
 *
 * SC_ERROR_DRIFT means that the page no longer makes a request that can stand for the operation.
 * Any other error (a wall, a sign-in, a limit, an outage, no browser) says nothing about the
 * operation. */
ScRecapture *sc_recapture(ScClient *client, const ScOperation *op, const ScJson *arguments,
                          GError **error);
void sc_recapture_free(ScRecapture *recapture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScRecapture, sc_recapture_free)
