/* Calls each read with its example and its checks, and remembers how that went. */
#pragma once

#include "transport/runtime.h"
#include "json/json.h"

/* Verifies the NULL-terminated list of sites, and returns the report that docs/health.md describes.
 * A write is never sent. A site that cannot be verified is a failed row of the report; an error
 * means that the home failed or the run was cancelled. */
ScJson *sc_verify(ScRuntime *runtime, const char *const *site_names, bool strict, GError **error);
