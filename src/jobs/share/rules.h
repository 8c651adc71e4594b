/* The rules for shared specs, which docs/registry.md lists. A check that takes the array `reasons`
 * adds a line to it for each rule that is broken. */
#pragma once

#include "base/limits.h"
#include "spec/spec.h"

#define SC_MAX_SHARED_BYTES (256 * SC_KIB) /* of one upload */
#define SC_MAX_SHARED_OPERATIONS 50        /* of one site */

/* Checks that every URL is https on a public host, or is on one of the `trusted` origins, which may
 * be NULL. */
void sc_rules_check_addresses(const ScOperation *operation, const char *const *trusted,
                              ScJson *reasons);

/* Checks that the operation holds no credentials, that a read cannot write, and that it keeps
 * within the limits. */
void sc_rules_check_content(const ScOperation *operation, ScJson *reasons);

/* Checks the site's own keys and its notes, which may be NULL. */
void sc_rules_check_site(const ScSite *site, const char *notes, const char *const *trusted,
                         ScJson *reasons);

/* Checks only for literal credentials and for steps that type a password. This part of
 * sc_rules_check_content() also applies to an export. */
void sc_rules_check_credentials(const ScOperation *operation, ScJson *reasons);

/* Checks that `public` lists each literal that could be a token, whatever its name. This is for a
 * spec that leaves this machine. */
void sc_rules_check_literals(const ScOperation *operation, ScJson *reasons);

/* Checks only for credentials in the site's own keys and its notes, which may be NULL. */
void sc_rules_check_site_credentials(const ScSite *site, const char *notes, ScJson *reasons);

/* Fails with SC_ERROR_FORBIDDEN if the operation is a stranger's and could do more than it
 * declares. This is checked before each call, however the spec was installed. */
bool sc_rules_check_conduct(const ScSite *site, const ScOperation *operation, GError **error);

/* Returns true if there are no reasons. Otherwise fails with SC_ERROR_FORBIDDEN, as "refusal:
 * reasons". */
bool sc_rules_conclude(const ScJson *reasons, const char *refusal, GError **error);
