/* Calls each read with its example and its checks, and remembers how that went. */
#pragma once

#include "health/cases.h"

/* Verifies the NULL-terminated list of sites, each SITE or SITE/OP, and returns the report that
 * docs/health.md describes. A write is never sent. A site that cannot be verified is a failed row
 * of the report; an error means that the home failed or the run was cancelled. */
ScJson *sc_verify(ScRuntime *runtime, const char *const *site_names, const ScVerifyOptions *options,
                  GError **error);

/* Returns that report in the XML that CI systems read: a suite for each site, with a test for each
 * case. */
char *sc_report_to_junit(const ScJson *report);
