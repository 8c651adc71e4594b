/* The work behind the commands `login` and `logout`. */
#pragma once

#include "spec/spec.h"
#include "traffic/credentials.h"
#include "transport/runtime.h"

/* What the user asked for. Every pointer is borrowed, and may be NULL. If no way of signing in
 * is chosen, the last one is repeated if it needs no person, and otherwise a browser's cookies
 * are imported. */
typedef struct {
    const char *url; /* the page to sign in on */
    const char *profile;
    bool window;
    const ScCredentials *from_window; /* those of a window that has been used already */
    const char *cookie_file;
    const ScJson *steps;
    const char *basic_user;
    const char *user;      /* the form is found, or HTTP Basic is used if the site asks for that */
    const char *password;  /* as it was typed, in place of a secret; it is not remembered */
    const ScJson *secrets; /* an object: hole -> the name of an environment variable */
} ScLogin;

/* Returns a name for a new site at that address. */
typedef char *(*ScSiteNamer)(const char *url);

/* Returns the site that a name, a domain or a URL means: an installed one, or else a new,
 * unsaved one. Fails for a name that is not installed unless `url` is given, and for an address
 * that several sites share. */
ScSite *sc_login_find_site(ScRuntime *runtime, const char *target, const char *url,
                           ScSiteNamer name_for, GError **error);

/* Signs in and stores the session. The result names the cookies and holds none of their values.
 * A sign-in that fails is a result too, with `ok` false and perhaps `candidates`, and leaves the
 * earlier session as it was. Returns NULL for bad input or a fault of the store. */
ScJson *sc_login(ScRuntime *runtime, const ScSite *site, const ScLogin *login, GError **error);

/* Forgets the sessions that a name, a domain or a URL means. */
ScJson *sc_logout(ScRuntime *runtime, const char *target, GError **error);
