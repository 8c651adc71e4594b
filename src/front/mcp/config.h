/* How to add the server to the common MCP clients. */
#pragma once

#include "json/json.h"

/* Returns an array of {client, where, text}: for each client, what to type or paste and where.
 * `command` is the NULL-terminated command line that starts the server. */
ScJson *sc_mcp_configurations(const char *const *command);
