/* The settings that come from environment variables, as in curl: the proxy and the trusted roots.
 */
#pragma once

#include "base/url.h"

/* Returns the name of the variable that gives libcurl a proxy for this URL, or NULL. It does not
 * look at no_proxy, so the request may still go directly. */
const char *sc_proxy_variable(const ScUrl *url);

/* Where the root certificates are. With neither member set, libcurl's own bundle is used. */
typedef struct {
    const char *bundle; /* a file that the user named, or NULL */
    const char *folder; /* a folder of certificates named by their hashes, or NULL */
} ScTrust;

ScTrust sc_trust_find(void);

/* Returns the file or folder that holds the roots in use, borrowed. Fails with SC_ERROR_TLS if it
 * holds none. */
const char *sc_trust_check(GError **error);
