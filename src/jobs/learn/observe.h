/* Loads a page and records its traffic, for learning. */
#pragma once

#include "learn/plan.h"
#include "transport/page.h"

/* What to load, and how to guard it. Everything is borrowed, and only `trigger` is needed. */
typedef struct {
    const ScTrigger *trigger;
    const ScJson *examples;
    const ScOperation *operation; /* the trigger's operation, if it has one yet */
    const ScMatch *match;         /* a request that may leave although it is unsafe */
    bool write;                   /* nothing that the steps send leaves */
    /* If not 0, the longest that a step waits for its element. A `wait` that runs out then ends the
     * steps, and is no failure. */
    gint64 patience_ms;
    ScJson **controls; /* if not NULL, gets the drawn page's; see controls/control.h */
    bool has_sequel;   /* as in ScRun */
} ScWatch;

/* Runs the trigger in a browser and returns the capture. Where the runtime allows no browser and
 * the trigger is a plain address, it fetches that page alone. The cookies earned go to the client's
 * stored session, without what the page kept of the examples, and the capture's trigger lists the
 * `confirms` that a write accepted. A write with no steps, whose address may itself act, is refused
 * with SC_ERROR_INPUT. */
ScCapture *sc_observe(ScClient *client, const ScWatch *watch, GError **error);

/* Returns a client for work on an address that is not yet an operation's. It carries the session of
 * the site called `name` or, for NULL, of whichever site holds one for that address. `*site` is set
 * to that site, if there is one, and must outlive the client. */
ScClient *sc_observer_new(ScRuntime *runtime, const char *name, const char *url, ScSite **site,
                          GError **error);

/* Does the same for the plan's site, at the address of its first example. */
ScClient *sc_plan_client(const ScPlan *plan, ScRuntime *runtime, ScSite **site, GError **error);

/* Returns the installed site of that name, or else a new, unsaved one at the origin of `url`. */
ScSite *sc_site_for_learning(ScStore *store, const char *name, const char *url, GError **error);
