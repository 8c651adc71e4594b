/* Applies the rules on addresses (policy/access.h) to host names and sockets. */
#pragma once

#include <sys/socket.h>

#include "policy/access.h"

/* Fails with SC_ERROR_FORBIDDEN if a connection for `url` may not use this address. */
bool sc_http_check_socket(const ScAccess *access, const char *url, const struct sockaddr *address,
                          socklen_t length, GError **error);

/* Does the same for every address that the URL's host resolves to. It is for connections that a
 * proxy or a browser makes. */
bool sc_http_check_host(const ScAccess *access, const char *url, GError **error);
