/* The browser's proxies: those that the environment names, and a dead end for WebSockets. */
#pragma once

#include "json/json.h"

/* Adds the flags that make the browser read the proxy variables as curl does. By itself it takes a
 * SOCKS proxy for an HTTP one, and on a desktop it ignores them. */
void sc_proxy_add_flags(GPtrArray *words);

/* Returns the answer to a challenge from the proxy at that origin, for Fetch.continueWithAuth, or
 * NULL if no variable gives that proxy a password. */
ScJson *sc_proxy_credentials(const char *origin);

/* Keeps WebSockets from opening. Interception does not see them, but the browser sends them to a
 * SOCKS proxy in preference to any other, so it is given one that refuses every connection.
 *
 * Adds the proxy settings to the parameters of Target.createBrowserContext. Other requests go as
 * the proxy variables say. Returns the socket that holds the proxy's port, or -1. */
int sc_proxy_block_websockets(ScJson *parameters, GError **error);
