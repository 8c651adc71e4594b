/* The OpenAPI 3.1 document: the routes, and a typed path for each operation that the caller may
 * use. A worker makes it afresh for each request, so it follows the home. */
#pragma once

#include "serve/caller.h"

extern const ScTool sc_openapi_tool;

void sc_openapi_serve(ScCaller *caller);
