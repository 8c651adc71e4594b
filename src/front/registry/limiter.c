#include "registry/limiter.h"

#include <arpa/inet.h>

#include "base/clock.h"

#define MAPPED_IPV4_OFFSET 12

/* The generic cell rate algorithm. Each request puts its sender a share of a minute in debt, and is
 * refused if the debt would exceed a minute. Only the time when it will be paid off is kept. */
struct ScLimiter {
    GHashTable *paid_at; /* char * -> double * */
    gint64 pruned_at;
};

ScLimiter *sc_limiter_new(void)
{
    ScLimiter *limiter = g_new0(ScLimiter, 1);

    limiter->paid_at = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return limiter;
}

void sc_limiter_free(ScLimiter *limiter)
{
    g_hash_table_unref(limiter->paid_at);
    g_free(limiter);
}

static gboolean is_paid(G_GNUC_UNUSED void *key, void *paid_at, void *now)
{
    return *(double *)paid_at <= (double)*(gint64 *)now;
}

gint64 sc_limiter_take(ScLimiter *limiter, const char *kind, const char *sender, int per_minute,
                       gint64 now)
{
    if (now - limiter->pruned_at > SC_MINUTE_MS) {
        g_hash_table_foreach_remove(limiter->paid_at, is_paid, &now);
        limiter->pruned_at = now;
    }

    g_autofree char *key = g_strconcat(kind, " ", sender, NULL);
    const double *earlier = g_hash_table_lookup(limiter->paid_at, key);
    double paid_at = MAX(earlier ? *earlier : 0, (double)now) + (double)SC_MINUTE_MS / per_minute;
    gint64 wait = (gint64)paid_at - now - SC_MINUTE_MS;

    if (wait > 0)
        return wait;
    g_hash_table_insert(limiter->paid_at, g_steal_pointer(&key),
                        g_memdup2(&paid_at, sizeof paid_at));
    return 0;
}

char *sc_network_of(const char *address)
{
    struct in6_addr ipv6 = {0};
    guint8 *bytes = ipv6.s6_addr;
    guint8 *ipv4 = bytes + MAPPED_IPV4_OFFSET;

    if (inet_pton(AF_INET6, address, &ipv6) == 1 && !IN6_IS_ADDR_V4MAPPED(&ipv6))
        return g_strdup_printf("%02x%02x:%02x%02x::/32", bytes[0], bytes[1], bytes[2], bytes[3]);
    inet_pton(AF_INET, address, ipv4);
    return g_strdup_printf("%d.%d.%d.0/24", ipv4[0], ipv4[1], ipv4[2]);
}
