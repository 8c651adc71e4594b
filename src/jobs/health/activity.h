/* A site's call history, as counts over time. Nothing is sent. */
#pragma once

#include "spec/spec.h"
#include "store/history.h"

/* Returns {site, from, stepMs, operations: {NAME: {calls, failures, repairs}}} for the last `days`
 * days. Each of the three is an array with a count for every step, the last of which holds `now`.
 */
ScJson *sc_activity(ScStore *store, const ScSite *site, gint64 days, gint64 now, GError **error);
