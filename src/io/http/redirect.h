/* Builds the request that follows a redirect, so that no credential reaches another origin. */
#pragma once

#include "policy/redact.h"

/* Returns whether a browser repeats the request's method and body at the redirect's target. */
bool sc_redirect_repeats(const ScRequest *request, const ScResponse *response);

/* Returns whether `to` has the same origin as `from`, or is its upgrade to https. */
bool sc_redirect_keeps_origin(const char *from, const char *to);

/* Returns the request that follows a redirect, with no Cookie header. Toward another origin it also
 * drops every header that is a credential or holds one of `secrets`. Fails with SC_ERROR_FORBIDDEN
 * if the address or the body would carry a secret there, or if the target is not http or https. */
ScRequest *sc_redirect_follow(const ScRequest *request, const ScResponse *response,
                              const ScRedactor *secrets, GError **error);
