/* What counts as a sign of being signed in. Pure. */
#pragma once

#include "extract/answer.h"
#include "spec/spec.h"
#include "traffic/credentials.h"

/* The part of `credentials` that is live and belongs to the site: to the registrable domain of its
 * base URL, of one of its operations' pages, or of `url`, which may be NULL. */
ScCredentials *sc_evidence_of_site(const ScCredentials *credentials, const ScSite *site,
                                   const char *url, gint64 now);

/* Whether the user made the operation, and neither a stranger nor an agent. Only such an operation
 * may steer a sign-in. */
bool sc_evidence_trusts(const ScSite *site, const ScOperation *op);

/* The same question about one cookie's domain. */
bool sc_evidence_site_has_domain(const char *domain, const ScSite *site, const char *url);

/* Whether the spec lists `loginCookies`, which then decide alone. */
bool sc_evidence_is_pinned(const ScSite *site);

/* The part that shows a login: the site's `loginCookies` if it lists any and all are live; if it
 * lists none, Basic credentials, tokens in web storage, and the cookies that look like a login and
 * are not among `guests`, an array of names that may be NULL. */
ScCredentials *sc_evidence_of_login(const ScCredentials *credentials, const ScSite *site,
                                    const ScJson *guests, gint64 now);

/* The names of the cookies, sorted and each once, as an array. */
ScJson *sc_evidence_cookie_names(const ScJar *cookies);

/* A selector for a way to sign out that the first page has and the second lacks, or NULL. The
 * second may be NULL. */
char *sc_evidence_sign_out_marker(ScAnswer *signed_in, ScAnswer *signed_out);

/* A selector that matches the first page because it lacks the second's way to sign in, or NULL. */
char *sc_evidence_no_sign_in_marker(ScAnswer *signed_in, ScAnswer *signed_out);

bool sc_evidence_page_has(ScAnswer *page, const char *selector);
