/* Talking to the registry that $SITECALL_REGISTRY names. */
#pragma once

#include "transport/runtime.h"
#include "json/json.h"

#define SC_REGISTRY_VARIABLE "SITECALL_REGISTRY"

/* Returns the registry's address for results and specs, with no user, password or final slash.
 * Returns NULL if none is set. */
char *sc_remote_url(void);

/* Fails with SC_ERROR_INPUT unless a registry is set and its address is a URL. */
bool sc_remote_check(GError **error);

/* Each returns the JSON of the registry's answer, and a POST is signed. `target` starts at /v1. A
 * redirect is a failure, a 404 is SC_ERROR_UNKNOWN, and each refusal carries the registry's
 * reasons. */
ScJson *sc_remote_get(ScRuntime *runtime, const char *target, gint64 timeout_ms, GError **error);
ScJson *sc_remote_post(ScRuntime *runtime, const char *target, const ScJson *body,
                       gint64 timeout_ms, GError **error);

/* Returns the record that the registry serves for a site. */
ScJson *sc_remote_get_site(ScRuntime *runtime, const char *name, gint64 timeout_ms, GError **error);
