/* Finding operations among the user's specs, the bundled ones and the registry's. */
#pragma once

#include "transport/runtime.h"
#include "json/json.h"

/* Returns {query, matches, registryError?, next, nextCall}. A match is a site's summary with
 * `source`, `matched` and `unmatched`. Each of its operations has the last two as well, and
 * `registry` and `local` evidence. No site is contacted, except a server that the query names and
 * that matches nothing. */
ScJson *sc_catalog_search(ScRuntime *runtime, const char *query, size_t limit, GError **error);
