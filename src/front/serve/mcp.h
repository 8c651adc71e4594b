/* MCP's Streamable HTTP. Each POST stands alone, so the server keeps nothing for a client. */
#pragma once

#include "serve/caller.h"

void sc_mcp_over_http(ScCaller *caller);
