/* Small things that this machine has found out, each a JSON value that may expire. */
#pragma once

#include "store/store.h"
#include "json/json.h"

/* A fact is found by its kind, site and subject. The comments give each kind's subject and value.
 * Whoever sets a fact must have redacted it. */
typedef enum {
    /* About an operation; the subject is its name. */
    SC_FACT_TIER,      /* {tier, since, triedAt}: the tier that worked, when above its own */
    SC_FACT_STALE,     /* {until, reason} */
    SC_FACT_PROFILE,   /* what its rows looked like at learning, for repairing the recipe */
    SC_FACT_MEMORY,    /* its answers and resolved doubts; see contract/memory.h */
    SC_FACT_LEARNING,  /* {browserMs, silent, runs, ...}: how it was learned; see learn/runs.c */
    SC_FACT_VERIFY,    /* {at, outcome: "pass"|"fail"|"inconclusive", hash, cases} */
    SC_FACT_NO_REPAIR, /* true: its example is empty on the site's own page too */
    SC_FACT_PUBLISHED, /* the hash under which it was last published */
    SC_FACT_REPORTED,  /* the last report on it that went to the registry */
    SC_FACT_CHOICES,   /* {plan, captures, nonsense}: a `learn` of it that ended in choices */
    SC_FACT_PAGED,     /* true: a later page was lately seen to differ from the first */

    /* About a site. */
    SC_FACT_COOL_DOWN, /* no subject; {class, until, reason} */
    SC_FACT_HANDSHAKE, /* the subject is an origin and a header; sealed; deleted at logout */
    SC_FACT_NOTES,     /* no subject; the digest of the notes that came with its spec */

    /* About no site. */
    SC_FACT_ROBOTS,      /* the subject is an origin; {status, text} */
    SC_FACT_READ_METHOD, /* the subject is a URL's shape; "http" or "browser" */
    SC_FACT_REGISTRY,    /* the subject is a registry's URL; it could not be reached lately */
} ScFactKind;

#define SC_FACT_FOREVER G_MAXINT64

/* Returns the fact's value, JSON null if there is none or it has expired, and NULL only on an
 * error. `site` and `subject` are NULL where the kind has none. */
ScJson *sc_facts_get(ScStore *store, ScFactKind kind, const char *site, const char *subject,
                     GError **error);

/* Keeps the fact until the time `until`, replacing any earlier one. */
bool sc_facts_set(ScStore *store, ScFactKind kind, const char *site, const char *subject,
                  const ScJson *value, gint64 until, GError **error);

bool sc_facts_clear(ScStore *store, ScFactKind kind, const char *site, const char *subject,
                    GError **error);

/* Deletes a site's facts of one kind, whatever their subjects. */
bool sc_facts_clear_kind(ScStore *store, ScFactKind kind, const char *site, GError **error);

/* Deletes every fact about one operation or, if `operation` is NULL, about the whole site. */
bool sc_facts_forget(ScStore *store, const char *site, const char *operation, GError **error);
