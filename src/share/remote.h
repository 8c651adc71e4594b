/* Talking to the registry that $SITECALL_REGISTRY names. */
#pragma once

#include "transport/runtime.h"
#include "json/json.h"

#define SC_REGISTRY_VARIABLE "SITECALL_REGISTRY"

/* Returns the registry's address for results and specs, with no user, password or final slash.
 * Returns NULL if none is set. */
char *sc_remote_url(void);

/* SC_ERROR_INPUT unless one is set, and is a URL. */
bool sc_remote_check(GError **error);

/* Both return the answer's JSON. `target` starts at /v1. Redirects are refused. A 404 is
 * SC_ERROR_UNKNOWN, and each refusal carries the registry's reasons. */
ScJson *sc_remote_get(ScRuntime *runtime, const char *target, gint64 timeout_ms, GError **error);
ScJson *sc_remote_post(ScRuntime *runtime, const char *target, const ScJson *body,
                       gint64 timeout_ms, GError **error);

/* GET /v1/sites/NAME. */
ScJson *sc_remote_get_site(ScRuntime *runtime, const char *name, gint64 timeout_ms, GError **error);
