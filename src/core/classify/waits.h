/* Reads how long a site asks to be left alone. Each wait is at most a day, and 0 if there is none.
 */
#pragma once

#include "extract/answer.h"

/* Returns whether a failing response's status or headers say that a rate limit was met. */
bool sc_response_is_limited(const ScResponse *response, gint64 now);

/* Returns the wait after a rate limit: that of Retry-After, or else until the quota is renewed. */
gint64 sc_retry_after_ms(const ScResponse *response, gint64 now);

/* Returns the pause that a successful JSON answer asks for before the next request. */
gint64 sc_backoff_ms(ScAnswer *answer);
