/* What kind of address a text is, by the IANA special-purpose registries. */
#include <arpa/inet.h>
#include <string.h>

#include "policy/access.h"

#define IPV4_BYTES 4
#define IPV6_BYTES 16

typedef struct {
    guint8 prefix[IPV6_BYTES];
    int bits;
    ScAddressKind kind;
    int carries_ipv4_at; /* the byte at which an IPv4 address starts, or 0 */
} Range;

/* The first range that contains an address decides. The last one contains every address. */
static const Range ipv4_ranges[] = {
    {{0}, 8, SC_ADDRESS_RESERVED},
    {{10}, 8, SC_ADDRESS_PRIVATE},
    {{100, 64}, 10, SC_ADDRESS_PRIVATE},
    {{127}, 8, SC_ADDRESS_LOOPBACK},
    {{169, 254}, 16, SC_ADDRESS_LINK_LOCAL},
    {{172, 16}, 12, SC_ADDRESS_PRIVATE},
    {{192, 0, 0}, 24, SC_ADDRESS_RESERVED},
    {{192, 0, 2}, 24, SC_ADDRESS_RESERVED},
    {{192, 88, 99}, 24, SC_ADDRESS_RESERVED},
    {{192, 168}, 16, SC_ADDRESS_PRIVATE},
    {{198, 18}, 15, SC_ADDRESS_RESERVED},
    {{198, 51, 100}, 24, SC_ADDRESS_RESERVED},
    {{203, 0, 113}, 24, SC_ADDRESS_RESERVED},
    {{224}, 3, SC_ADDRESS_RESERVED},
    {{0}, 0, SC_ADDRESS_PUBLIC},
};

static const Range ipv6_ranges[] = {
    {{[15] = 1}, 128, SC_ADDRESS_LOOPBACK},
    {{[10] = 0xff, 0xff}, 96, .carries_ipv4_at = 12},    /* mapped */
    {{0, 0x64, 0xff, 0x9b}, 96, .carries_ipv4_at = 12},  /* NAT64 */
    {{0x20, 0x02}, 16, .carries_ipv4_at = 2},            /* 6to4 */
    {{0x20, 0x01}, 23, SC_ADDRESS_RESERVED},             /* Teredo and other protocols */
    {{0x20, 0x01, 0x0d, 0xb8}, 32, SC_ADDRESS_RESERVED}, /* documentation */
    {{0x3f, 0xff}, 20, SC_ADDRESS_RESERVED},             /* documentation */
    {{0x20}, 3, SC_ADDRESS_PUBLIC},
    {{0xfc}, 7, SC_ADDRESS_PRIVATE},
    {{0xfe, 0x80}, 10, SC_ADDRESS_LINK_LOCAL},
    {{0}, 0, SC_ADDRESS_RESERVED},
};

static bool holds(const Range *range, const guint8 *address)
{
    int whole = range->bits / CHAR_BIT;
    int rest = range->bits % CHAR_BIT;

    return memcmp(range->prefix, address, (size_t)whole) == 0 &&
           (rest == 0 || (range->prefix[whole] ^ address[whole]) >> (CHAR_BIT - rest) == 0);
}

static ScAddressKind kind_in(const Range *range, const guint8 *address)
{
    while (!holds(range, address))
        range++;
    return range->carries_ipv4_at ? kind_in(ipv4_ranges, address + range->carries_ipv4_at)
                                  : range->kind;
}

ScAddressKind sc_address_kind(const char *text)
{
    g_autofree char *bare = g_strndup(text, strcspn(text, "%"));
    struct in6_addr ipv6;
    struct in_addr ipv4;

    if (g_str_has_suffix(bare, "."))
        bare[strlen(bare) - 1] = '\0';
    if (inet_pton(AF_INET6, bare, &ipv6) == 1)
        return kind_in(ipv6_ranges, ipv6.s6_addr);
    if (inet_aton(bare, &ipv4) == 0)
        return SC_ADDRESS_NAME;

    guint8 bytes[IPV6_BYTES] = {0};

    memcpy(bytes, &ipv4, IPV4_BYTES);
    return kind_in(ipv4_ranges, bytes);
}
