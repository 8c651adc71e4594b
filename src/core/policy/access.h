/* Which addresses an operation may reach, and whether it may use the stored session. */
#pragma once

#include "spec/spec.h"

typedef enum {
    SC_ADDRESS_PUBLIC,
    SC_ADDRESS_LOOPBACK,
    SC_ADDRESS_PRIVATE,    /* RFC 1918, carrier-grade NAT, unique local */
    SC_ADDRESS_LINK_LOCAL, /* where cloud metadata services live */
    SC_ADDRESS_RESERVED,   /* unspecified, multicast, documentation and the like */
    SC_ADDRESS_NAME,       /* the text is not an address */
} ScAddressKind;

/* Classifies an IPv4 address in any spelling that a resolver takes, or an IPv6 address without
 * brackets. An IPv6 address that carries an IPv4 one is classified by the one it carries. */
ScAddressKind sc_address_kind(const char *text);

/* Limits requests to public addresses. Every function takes NULL to mean that there is no limit. */
typedef struct {
    bool https_only;
    char **trusted_origins; /* origins that need be neither public nor https; may be NULL */
    const char *advice;     /* what to do about a refusal; a constant text */
} ScAccess;

void sc_access_free(ScAccess *access);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScAccess, sc_access_free)

/* Returns the origins in $SITECALL_TRUSTED_ORIGINS, plus that of the URL `also` unless it is
 * NULL. */
char **sc_trusted_origins(const char *also);

/* Whether the URL's origin is one of `origins`, which may be NULL. */
bool sc_origin_listed(const char *url, const char *const *origins);

/* Returns the limits on a URL that an agent supplies: public addresses only. Returns NULL if
 * `allow_private` is set. */
ScAccess *sc_access_for_agent(bool allow_private);

/* Returns the limits on every request of an operation, or NULL if it is the user's own. A
 * stranger's or a `publicOnly` operation reaches public https addresses, its --base origin (one
 * that an agent gave, only if `allow_private` is set) and the origins in $SITECALL_TRUSTED_ORIGINS.
 * One that an agent made reaches public addresses and those origins, or anything if `allow_private`
 * is set. */
ScAccess *sc_access_for_operation(const ScSite *site, const ScOperation *operation,
                                  bool allow_private);

/* Whether the numeric address that `url` resolves to has to be checked. */
bool sc_access_restricts(const ScAccess *access, const char *url);

/* Fails with SC_ERROR_FORBIDDEN if the URL alone shows that it is not allowed. A host name passes
 * here, and is judged by sc_access_check_address() once it is resolved. */
bool sc_access_check_url(const ScAccess *access, const char *url, GError **error);

/* Fails with SC_ERROR_FORBIDDEN unless a connection for `url` may use the numeric `address`. */
bool sc_access_check_address(const ScAccess *access, const char *url, const char *address,
                             GError **error);

/* Whether the operation may be sent with the stored session. A stranger's gets none while it is a
 * candidate, or if its lookups cross from one site to another. One that an agent made or pulled
 * gets it only if `allowed_sites` (may be NULL) names the site.
 */
bool sc_access_allows_session(const ScSite *site, const ScOperation *operation,
                              const char *const *allowed_sites);

/* Fails with SC_ERROR_FORBIDDEN if an agent pulled the operation and it is a write, or a candidate
 * whose trigger would run in the browser. Both are allowed once a person pulls it. */
bool sc_access_check_tier(const ScSite *site, const ScOperation *operation, int tier,
                          GError **error);
