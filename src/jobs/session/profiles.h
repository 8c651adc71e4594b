/* The profiles of the browsers that the user browses with. Their files are only ever read. */
#pragma once

#include "base/error.h"

typedef struct {
    char *id;    /* such as "Chrome/Profile 1" */
    char *name;  /* what the browser calls it, or NULL */
    char *email; /* of the account that the browser is signed in to, or NULL */
    char *folder;
    const char *browser;
    const char *keyring_name; /* a Chromium's name in the Keychain; NULL for Firefox */
} ScBrowserProfile;

/* Returns an ScBrowserProfile for each profile that has a cookie database, sorted by id. */
GPtrArray *sc_profiles_find(void);

/* Returns, borrowed, the profile that `wanted` names by its id, name, email, browser or folder.
 * If none or several fit, fails with SC_ERROR_INPUT and lists the profiles. */
const ScBrowserProfile *sc_profiles_choose(const GPtrArray *profiles, const char *wanted,
                                           GError **error);

/* Returns the path of the profile's cookie database, or NULL if it has none. */
char *sc_profile_cookie_file(const ScBrowserProfile *profile);
