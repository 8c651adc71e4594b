/* Finds the signs of a login in credentials and in pages, without asking the site. */
#pragma once

#include "extract/answer.h"
#include "spec/spec.h"
#include "traffic/credentials.h"

/* Returns the part of `credentials` that is live and belongs to the site's domains. */
ScCredentials *sc_evidence_of_site(const ScCredentials *credentials, const ScSite *site,
                                   const char *url, gint64 now);

/* Whether the user made the operation, and neither a stranger nor an agent. Only such an operation
 * may steer a sign-in. */
bool sc_evidence_trusts(const ScSite *site, const ScOperation *op);

/* Whether a cookie's domain belongs to the site: whether it shares a registrable domain with its
 * base URL, with the page of one of the user's operations, or with `url`, which may be NULL. */
bool sc_evidence_site_has_domain(const char *domain, const ScSite *site, const char *url);

/* Whether the spec lists `loginCookies`, which then decide alone. */
bool sc_evidence_is_pinned(const ScSite *site);

/* Returns the part of `credentials` that shows a login. If the site lists `loginCookies`, that
 * is those cookies, or nothing unless all are live. Otherwise it is Basic credentials, tokens in
 * web storage, and the cookies that look like a login. `guests`, which may be NULL, is an array
 * of the names of cookies that do not count. */
ScCredentials *sc_evidence_of_login(const ScCredentials *credentials, const ScSite *site,
                                    const ScJson *guests, gint64 now);

/* Returns the names of the cookies as a sorted array without repeats. */
ScJson *sc_evidence_cookie_names(const ScJar *cookies);

/* Returns a selector for a sign-out link that the first page has and the second lacks, or NULL.
 * The second page may be NULL. */
char *sc_evidence_sign_out_marker(ScAnswer *signed_in, ScAnswer *signed_out);

/* Returns a selector that matches the first page because it lacks a sign-in link that the second
 * has, or NULL. */
char *sc_evidence_no_sign_in_marker(ScAnswer *signed_in, ScAnswer *signed_out);

/* Whether the answer, which may be NULL, is HTML in which the selector matches something. */
bool sc_evidence_page_has(ScAnswer *page, const char *selector);
