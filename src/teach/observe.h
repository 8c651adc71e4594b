/* Watches a page load, and judges what a capture shows of the site's state. */
#pragma once

#include "teach/captured.h"
#include "transport/page.h"

/* Everything is borrowed. Only `trigger` is needed. */
typedef struct {
    const ScTrigger *trigger;
    const ScJson *examples;
    const ScOperation *operation; /* that the trigger belongs to, if there is one yet */
    const ScMatch *match;         /* a request that may leave although it is unsafe */
    bool write;                   /* nothing that the steps send leaves */
} ScWatch;

/* Runs the trigger in a browser or, where the runtime allows none and the trigger is a plain
 * address, fetches that page alone. The cookies earned go to the client's stored session.
 * The capture's trigger has the `confirms` that a write accepted. */
ScCapture *sc_observe(ScClient *client, const ScWatch *watch, GError **error);

/* For work on an address with no site named: a client that carries the session of the site called
 * `name` or, for NULL, of whichever site holds one for that address. `*site` must outlive it. */
ScClient *sc_observer_new(ScRuntime *runtime, const char *name, const char *url, ScSite **site,
                          GError **error);

/* The installed site of that name, or else a new, unsaved one at the origin of `url`. */
ScSite *sc_site_for_learning(ScStore *store, const char *name, const char *url, GError **error);
