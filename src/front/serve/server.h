/* The HTTP server: REST, MCP, an OpenAPI document, metrics and a page. */
#pragma once

#include "serve/options.h"

/* Serves until the runtime's context is cancelled. Then it finishes the calls in progress, and
 * leaves no process behind. It fails only at the start. */
bool sc_serve(ScRuntime *runtime, const ScServeOptions *options, GError **error);

/* Returns the action of that name which a worker runs for this server, or NULL. */
const ScAction *sc_serve_find_action(const char *name);
