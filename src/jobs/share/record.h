/* A record is a site as it travels to and from a registry: {name, domain, baseUrl, displayName?,
 * description?, aliases?, loginCookies?, pace?, notes?}. One that a registry serves also has
 * `operations`, a list of entries: {hash, status, confirmations, successRate?, lastOkAt?,
 * operation}. */
#pragma once

#include "spec/spec.h"

/* Returns the site's record, without its operations. `notes` may be NULL. */
ScJson *sc_record_from_site(const ScSite *site, const char *notes);

/* Returns the site that a record describes, ignoring any key not listed above. Each operation gets
 * its hash and status as its `version`. One that does not match its hash is SC_ERROR_FORBIDDEN. */
ScSite *sc_record_to_site(const ScJson *record, GError **error);

/* Returns {hash, status, confirmations, successRate, lastOkAt} of an entry, which may be NULL, with
 * "unknown" for each that it lacks. */
ScJson *sc_record_evidence(const ScJson *entry);

/* Returns the entry for the operation of that name in a record or a summary, or NULL. */
const ScJson *sc_record_find(const ScJson *record, const char *operation);
