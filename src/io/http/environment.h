/* The settings that come from environment variables: the user's contact and, as in curl, the proxy
 * and the trusted roots. */
#pragma once

#include "base/url.h"

/* Returns the name under which sitecall goes when it does not speak as a browser, with the contact
 * that SITECALL_CONTACT gives. */
char *sc_own_user_agent(void);

/* Returns the name of the variable that gives libcurl a proxy for this URL, or NULL. It does not
 * look at no_proxy, so the request may still go directly. */
const char *sc_proxy_variable(const ScUrl *url);

/* Where the root certificates are. With neither member set, libcurl's own bundle is used. */
typedef struct {
    const char *bundle; /* a file that the user named, or NULL */
    const char *folder; /* a folder of certificates named by their hashes, or NULL */
} ScTrust;

/* Returns the roots to try first. With `thorough`, libcurl's own bundle is used beside the folder.
 */
ScTrust sc_trust_find(bool thorough);

/* Returns the file of roots that a variable names, or NULL. */
const char *sc_trust_named_bundle(void);

/* Returns the file or folder that holds the roots in use, borrowed. Fails with SC_ERROR_TLS if it
 * holds none. */
const char *sc_trust_check(GError **error);
