/* What a call of a pulled operation asks of, and tells, the registry that it came from. Nothing
 * here can fail the call, and nothing is sent for any other operation. */
#pragma once

#include "spec/spec.h"
#include "transport/runtime.h"

/* Returns the version that the registry serves now, checked as a pull checks it. Returns NULL if
 * that is the installed version, if it takes other arguments, or if the registry cannot be
 * reached. */
ScOperation *sc_upstream_newer(ScRuntime *runtime, const ScSite *site,
                               const ScOperation *operation);

/* Tells the registry how a call went, if the user has opted in. `operation` is the one that the
 * call began with; one that had to be healed is reported as failing. */
void sc_upstream_report(ScRuntime *runtime, const ScSite *site, const ScOperation *operation,
                        ScClass class, bool healed, int tier, gint64 milliseconds);

/* Sends one report, {hash, outcome, tier?, ms?}, whether or not the user has opted in. */
bool sc_upstream_send_report(ScRuntime *runtime, const ScJson *report, gint64 timeout_ms,
                             GError **error);
