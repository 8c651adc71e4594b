/* Conditional requests (RFC 9110, 13), so that a site need not send again what has not changed. An
 * answer with a validator is kept in the home, and stands in for the site's 304. */
#pragma once

#include "transport/client.h"

/* Returns the kept answer to the request, or NULL, and makes the request conditional on it. */
ScResponse *sc_revalidate_prepare(const ScClient *client, ScRequest *request);

/* Takes the response to such a request, and returns the one to go on with. `kept` may be NULL. */
ScResponse *sc_revalidate_finish(const ScClient *client, const ScRequest *request,
                                 const ScResponse *kept, ScResponse *response);
