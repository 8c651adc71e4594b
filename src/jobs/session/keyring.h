/* Chromium's encrypted cookies, and the passwords in the user's keyring that open them. */
#pragma once

#include "base/context.h"
#include "session/profiles.h"

typedef struct ScKeyring ScKeyring;

/* The user's keyring is opened later, only for a value that needs it. It is asked once for each
 * browser, since every question may show a prompt. */
ScKeyring *sc_keyring_new(const ScContext *context);
void sc_keyring_free(ScKeyring *keyring);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScKeyring, sc_keyring_free)

/* Returns a cookie's value, or NULL if no key opens it. In newer databases the plain text starts
 * with the SHA-256 of the cookie's host_key: give that as `host`, and otherwise NULL. */
char *sc_keyring_decrypt(ScKeyring *keyring, const ScBrowserProfile *profile, GBytes *encrypted,
                         const char *host);

/* Fails with the reason why values stayed unreadable, and with advice. */
bool sc_keyring_explain(const ScKeyring *keyring, GError **error);

/* Decrypts as sc_keyring_decrypt() does, with one password that is stretched `iterations` times. */
char *sc_cookie_decrypt(GBytes *encrypted, const char *password, int iterations, const char *host);
