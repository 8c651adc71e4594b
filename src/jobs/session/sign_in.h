/* One sign-in, by any of the ways, for `login` and for recovery alike. It stores nothing.
 *
 * A record says how to sign in, and is kept with the session so that it can be done again:
 *   {by: "profile", profile?, profileName?}   {by: "file"}   {by: "window"}
 *   {by: "steps", steps, secrets: {hole: VARIABLE}}   {by: "basic", user, secrets}
 *   {by: "user", user, secrets?}, which becomes one of those two if a variable holds the password
 * Each also has `url`. Signing in adds `guestCookies`, `loggedIn`, `byName` (a cookie or token
 * shows the login by its name), `at` and `account` (a digest that tells accounts apart). */
#pragma once

#include "session/contrast.h"

typedef struct {
    /* What the caller gives. */
    const ScSite *site;
    const ScCredentials *earlier; /* the session held before */
    const char *cookie_file;
    const ScCredentials *from_window; /* if not NULL, no window is shown */
    const char *typed_password;
    ScJson *record;

    /* What sc_sign_in_run() finds. */
    ScCredentials *credentials;
    ScJson *candidates; /* the profiles to choose from, when that is why it failed */
    ScJson *warnings;
    bool refused;         /* it failed because the site turned the password down */
    bool nothing_to_take; /* it failed because no browser holds cookies of the site */

    /* What the ways of signing in work with. */
    ScClient *client; /* carries none of the stored session */
    const char *url;
    ScSample *guest_page; /* NULL if the site did not give one */
    bool guest_was_blocked;
    ScJson *secrets; /* hole -> value */
} ScSignIn;

/* Returns the record of the client's session, borrowed, or NULL if the user has not signed in. */
const ScJson *sc_sign_in_record(const ScClient *client);

/* Whether the record, which may be NULL, is of that way of signing in. */
bool sc_sign_in_is_by(const ScJson *record, const char *way);

/* Prepares a sign-in. It keeps a copy of `record`, and borrows the rest. */
ScSignIn *sc_sign_in_new(ScRuntime *runtime, const ScSite *site, const ScCredentials *earlier,
                         const ScJson *record, GError **error);
void sc_sign_in_free(ScSignIn *sign_in);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScSignIn, sc_sign_in_free)

/* Signs in as the record says. Errors are redacted. */
bool sc_sign_in_run(ScSignIn *sign_in, GError **error);

/* Returns an object with the value of each variable that the record's `secrets` names. One that
 * is not set is SC_ERROR_INPUT. */
ScJson *sc_sign_in_read_secrets(const ScJson *record, GError **error);

/* Whether the sign-in found a login that the earlier session did not hold. */
bool sc_sign_in_is_new(const ScSignIn *sign_in);

/* The ways that have files of their own. Each sets `credentials`. */
bool sc_sign_in_by_profile(ScSignIn *sign_in, GError **error);
bool sc_sign_in_by_steps(ScSignIn *sign_in, GError **error);

/* Sets the record's `steps` to those that sign its `user` in. */
bool sc_sign_in_find_form(ScSignIn *sign_in, GError **error);

/* Returns the part of `credentials` that shows a login by its names, not counting a guest's
 * cookies. */
ScCredentials *sc_sign_in_evidence(const ScSignIn *sign_in, const ScCredentials *credentials);
