/* Names for an operation that the user has not named. */
#pragma once

#include "learn/plan.h"
#include "transport/runtime.h"

/* Gives the plan the site and the name that it lacks, from its trigger's address. A site that holds
 * a login for that address, or is installed at its origin, is taken before a new one. A derived
 * name never replaces an operation that has another trigger. */
bool sc_plan_name(ScPlan *plan, ScRuntime *runtime, GError **error);

/* Returns the name of the site that has a session or a spec at that address. If there is none, it
 * is a free name made from `wish` or, for NULL, from the host. */
char *sc_site_name_for(ScStore *store, const char *url, const char *wish, GError **error);

/* Fails with SC_ERROR_FORBIDDEN if an agent is teaching a write, unless the runtime lets it do so
 * for `site` and `url` is that site's. */
bool sc_check_may_teach_write(ScRuntime *runtime, const char *site, const char *url,
                              GError **error);
