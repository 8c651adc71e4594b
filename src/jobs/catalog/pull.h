/* Installing a stranger's spec, from the registry or from those that ship with sitecall. */
#pragma once

#include "transport/runtime.h"
#include "json/json.h"

typedef struct {
    const char *site;     /* a spec's name, or the address of a server that runs bundled software */
    const char *base_url; /* the user's own installation, which the spec may then reach; or NULL */
    const char *name;     /* to install it under; NULL for its own */
} ScPull;

/* Checks the rules and the hashes, then installs it beside the user's own operations, never over
 * them. For an agent it installs reads only, marked as the agent's. Returns {site, baseUrl, from,
 * operations: [{name, signature, readOnly, registry, local}], kept?, warnings, next}. */
ScJson *sc_pull(ScRuntime *runtime, const ScPull *pull, GError **error);

/* Loads the site of that name, pulling it first if this machine does not have it. */
ScSite *sc_pull_if_missing(ScRuntime *runtime, const char *name, GError **error);
