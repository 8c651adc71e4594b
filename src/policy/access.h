/* Which addresses a piece of work may reach. */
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

/* IPv4 in any spelling that a resolver takes, or IPv6 without brackets. An IPv4 address carried
 * inside an IPv6 one counts as what it carries. */
ScAddressKind sc_address_kind(const char *text);

/* Wherever one is taken, NULL allows everything. */
typedef struct {
    bool public_only;
    bool https_only;
    char **trusted_origins; /* exempt from both; may be NULL */
    const char *advice;     /* static: what to do about a refusal */
} ScAccess;

void sc_access_free(ScAccess *access);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScAccess, sc_access_free)

/* The origins in $SITECALL_TRUSTED_ORIGINS, and that of `also` unless it is NULL. */
char **sc_trusted_origins(const char *also);

/* Whether the URL's origin is one of `origins`, which may be NULL. */
bool sc_origin_listed(const char *url, const char *const *origins);

/* For URLs that an agent supplies. NULL if `allow_private`. */
ScAccess *sc_access_for_agent(bool allow_private);

/* For every request of an operation; NULL for the user's own. A stranger's or a `publicOnly` one
 * reaches public https addresses, its --base origin and those in $SITECALL_TRUSTED_ORIGINS. One
 * that an agent made reaches public addresses and those origins, unless `allow_private`. */
ScAccess *sc_access_for_operation(const ScSite *site, const ScOperation *operation,
                                  bool allow_private);

/* Whether the address behind `url` has to be checked. */
bool sc_access_restricts(const ScAccess *access, const char *url);

/* What can be judged from the URL alone. Refusals here and below are SC_ERROR_FORBIDDEN. */
bool sc_access_check_url(const ScAccess *access, const char *url, GError **error);

/* Judges the numeric `address` that a connection for `url` is about to use. */
bool sc_access_check_address(const ScAccess *access, const char *url, const char *address,
                             GError **error);

/* Whether the operation may be sent with the stored session. A stranger's gets none while it is a
 * candidate, or if its lookups cross from one site to another. One that an agent made or pulled
 * gets it only if `allowed_sites` (may be NULL) names the site.
 */
bool sc_access_allows_session(const ScSite *site, const ScOperation *operation,
                              const char *const *allowed_sites);

/* Refuses what an operation that an agent pulled may not do until a person pulls it: a write, or
 * running a candidate's trigger in the browser at tier 3. */
bool sc_access_check_tier(const ScSite *site, const ScOperation *operation, int tier,
                          GError **error);
