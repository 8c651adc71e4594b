/* What the registry serves, and finding it. */
#pragma once

#include "registry/visit.h"

/* Returns the site's record with the best version of each operation: the longest live, else the
 * newest candidate, else a degraded one. A version in review is shown only to its uploader, if that
 * is the key `viewer`, which may be NULL. A site with nothing to serve is SC_ERROR_UNKNOWN. */
ScJson *sc_served_site(ScRegistry *registry, const char *name, const char *viewer, GError **error);

/* Brings the site's summary and its words up to date after a change. */
bool sc_served_refresh(ScRegistry *registry, const char *name, GError **error);

/* Returns an array of ranked summaries. Words find only sites that have a live operation. */
ScJson *sc_served_search(ScRegistry *registry, const char *text, size_t limit, GError **error);

/* Returns {sites: [summaries], next?}: one page of the sites whose names come after `after`, which
 * may be NULL. */
ScJson *sc_served_index(ScRegistry *registry, const char *after, GError **error);
