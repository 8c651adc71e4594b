/* How to add the server to the common MCP clients. */
#pragma once

#include "json/json.h"

/* Returns an array of {client, where, text}: for each client, what to type or paste and where.
 * `command` is the NULL-terminated command line that starts the server. */
ScJson *sc_mcp_configurations(const char *const *command);

/* The same for a server at `url`, whose bearer token the clients find in `variable`. */
ScJson *sc_mcp_http_configurations(const char *url, const char *variable);
