/* How reports, time and maintainers move a version between statuses. */
#pragma once

#include "registry/visit.h"

/* Handles POST /v1/reports. */
ScJson *sc_lifecycle_take_reports(ScVisit *visit, GError **error);

/* The next two run inside the caller's transaction, and refresh what is served of the site. */

/* Records the visitor's "ok", "fail" or "wrong" for a version, and judges it anew. */
bool sc_lifecycle_report(const ScVisit *visit, const char *hash, const char *outcome,
                         GError **error);

/* Sets a version's status. One that becomes live archives the degraded versions of its operation
 * and, in a team, the live and candidate ones too. */
bool sc_lifecycle_set(ScRegistry *registry, const char *hash, const char *status, gint64 now,
                      GError **error);

/* The rest need no transaction from the caller. */

/* Applies a maintainer's decision: "live", "candidate", "review", "archived" or "blocked". */
bool sc_lifecycle_decide(ScRegistry *registry, const char *hash, const char *status, gint64 now,
                         GError **error);

/* Archives the candidates and degraded versions that have not worked for a month. */
bool sc_lifecycle_sweep(ScRegistry *registry, gint64 now, GError **error);

/* Returns an array of the versions in review: {hash, site, uploader, reasons, operation}. */
ScJson *sc_lifecycle_queue(ScRegistry *registry, GError **error);
