/* What a spec must keep to in order to pass between strangers. Each check adds a line of text to
 * the array `reasons` for each rule that is broken. */
#pragma once

#include "base/limits.h"
#include "spec/spec.h"

#define SC_MAX_SHARED_BYTES (256 * SC_KIB) /* of one upload */
#define SC_MAX_SHARED_OPERATIONS 50        /* of one site */

/* Every URL is https on a public host, or on one of the `trusted` origins (may be NULL). */
void sc_rules_check_addresses(const ScOperation *operation, const char *const *trusted,
                              ScJson *reasons);

/* No credentials, no reads that may write, and nothing past the limits. */
void sc_rules_check_content(const ScOperation *operation, ScJson *reasons);

/* The site's own keys and its notes, which may be NULL. */
void sc_rules_check_site(const ScSite *site, const char *notes, const char *const *trusted,
                         ScJson *reasons);

/* The part of sc_rules_check_content() that sharing may never waive: literal credentials and steps
 * that type a password. */
void sc_rules_check_credentials(const ScOperation *operation, ScJson *reasons);

/* The part of sc_rules_check_site() that sharing may never waive. `notes` may be NULL. */
void sc_rules_check_site_credentials(const ScSite *site, const char *notes, ScJson *reasons);

/* For a call: SC_ERROR_FORBIDDEN if the operation is a stranger's and would do more than it says,
 * however it came to be installed. */
bool sc_rules_check_conduct(const ScSite *site, const ScOperation *operation, GError **error);

/* True if there are no reasons; else SC_ERROR_FORBIDDEN, as "`refusal`: the reasons". */
bool sc_rules_conclude(const ScJson *reasons, const char *refusal, GError **error);
