/* Rate limits for each sender. */
#pragma once

#include <glib.h>

typedef struct ScLimiter ScLimiter;

ScLimiter *sc_limiter_new(void);
void sc_limiter_free(ScLimiter *limiter);

/* Counts one request of that kind. A minute's worth may come at once. Returns 0 if it is allowed,
 * or else how many milliseconds the sender must wait. */
gint64 sc_limiter_take(ScLimiter *limiter, const char *kind, const char *sender, int per_minute,
                       gint64 now);

/* Returns the /24 of an IPv4 address or the /32 of an IPv6 one. All its addresses count as one
 * party. */
char *sc_network_of(const char *address);
