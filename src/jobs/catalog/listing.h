/* The sites and operations on this machine. Nothing here sends a request. */
#pragma once

#include "spec/spec.h"
#include "store/store.h"

/* Returns an array of {name, baseUrl, operations, source, description?, note?}, the specs in the
 * home first. `operations` is a count, and `source` is "user", "pulled" or "bundled". A spec that
 * does not load is {name, error}. */
ScJson *sc_listing_sites(ScStore *store, GError **error);

/* Returns {root, tasks, warnings}: the home's path, each of its reads as "site/op", and a message
 * for each spec that does not load. */
ScJson *sc_listing_tasks(ScStore *store, GError **error);

/* Returns {site, baseUrl, description?, notes?, operations}, with the summary of one operation or,
 * if `operation` is NULL, of each. */
ScJson *sc_listing_operations(ScStore *store, const ScSite *site, const char *operation,
                              GError **error);

/* The same listing, in which each operation has `inputSchema` and `output` instead of `params` and
 * `signature`. */
ScJson *sc_listing_with_schemas(ScStore *store, const ScSite *site, const char *operation,
                                GError **error);

/* Returns {status, at?} for the last verify of this version of the operation. The status is "pass",
 * "fail", "inconclusive" or "unknown". */
ScJson *sc_listing_local_evidence(ScStore *store, const ScSite *site, const ScOperation *operation);

/* Sets the `source` and the `note` of a site's entry. */
void sc_listing_describe_source(ScStore *store, const ScSite *site, ScJson *entry);
