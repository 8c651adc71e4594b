/* `call --dry`: shows what a call would send, and sends nothing, not even its lookups. */
#pragma once

#include "transport/runtime.h"
#include "json/json.h"

/* Returns {ok, class, dry, request: {method, url, headers, body}, lookups, curl}, with a reference
 * such as [cookie:NAME] in place of each secret. `lookups` lists the requests that would go first.
 * Fails for an unknown operation or a bad argument. */
ScJson *sc_call_dry(ScRuntime *runtime, const char *site_name, const char *op_name,
                    const ScJson *arguments, bool with_curl, GError **error);
