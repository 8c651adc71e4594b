/* Reads one site's cookies out of a browser's profile, also while the browser runs. */
#pragma once

#include "session/keyring.h"
#include "session/profiles.h"
#include "spec/spec.h"
#include "traffic/jar.h"

/* Everything is borrowed. */
typedef struct {
    const ScSite *site;
    const char *url; /* another address of the site; may be NULL */
    ScKeyring *keyring;
    const char *home; /* our home, into which the database is copied for a moment */
} ScCookieSearch;

/* Returns the site's live cookies; those of other sites are never decrypted. `*unreadable` gets
 * the number that no key opens. Fails if the database cannot be read. */
ScJar *sc_profile_read_cookies(const ScBrowserProfile *profile, const ScCookieSearch *search,
                               int *unreadable, GError **error);
