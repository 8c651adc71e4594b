#include "store/facts.h"

#include "base/clock.h"
#include "store/private.h"
#include "store/seal.h"
#include "store/sql.h"

/* These names are stored in the state file, so they must not change. */
static const char *const kind_names[] = {
    [SC_FACT_TIER] = "tier",           [SC_FACT_STALE] = "stale",
    [SC_FACT_PROFILE] = "profile",     [SC_FACT_LEARNING] = "learning",
    [SC_FACT_VERIFY] = "verify",       [SC_FACT_NO_REPAIR] = "no-repair",
    [SC_FACT_COOL_DOWN] = "cool-down", [SC_FACT_HANDSHAKE] = "handshake",
    [SC_FACT_ROBOTS] = "robots",       [SC_FACT_READ_METHOD] = "read-method",
    [SC_FACT_REGISTRY] = "registry",   [SC_FACT_PUBLISHED] = "published",
    [SC_FACT_REPORTED] = "reported",   [SC_FACT_NOTES] = "notes",
    [SC_FACT_CHOICES] = "choices",     [SC_FACT_PAGED] = "paged",
    [SC_FACT_MEMORY] = "memory",
};

#define FACT_KEY(kind, site, subject) \
    SQL_TEXT((site) ? (site) : ""), SQL_TEXT((subject) ? (subject) : ""), SQL_TEXT(kind_names[kind])

ScJson *sc_facts_get(ScStore *store, ScFactKind kind, const char *site, const char *subject,
                     GError **error)
{
    g_auto(ScQuery) query =
        sc_query(store,
                 "SELECT unseal(subject, value) FROM facts"
                 " WHERE site = ? AND subject = ? AND kind = ? AND until > ?",
                 SQL_VALUES(FACT_KEY(kind, site, subject), SQL_INTEGER(sc_clock_now())));
    g_autoptr(ScJson) value = sc_query_next(&query) ? sc_query_json(&query, 0) : sc_json_new_null();

    return sc_query_finish(&query, error) ? g_steal_pointer(&value) : NULL;
}

bool sc_facts_set(ScStore *store, ScFactKind kind, const char *site, const char *subject,
                  const ScJson *value, gint64 until, GError **error)
{
    g_autofree char *text = sc_json_to_string(value);
    bool is_secret = kind == SC_FACT_HANDSHAKE;

    if (is_secret && !sc_seal_prepare(store, error))
        return false;
    store->log_matters |= until == SC_FACT_FOREVER;
    return sc_sql_run(store, "DELETE FROM facts WHERE site = ? AND until <= ?",
                      SQL_VALUES(SQL_TEXT(site ? site : ""), SQL_INTEGER(sc_clock_now())), error) &&
           sc_sql_run(store,
                      is_secret ? "REPLACE INTO facts VALUES(?, ?, ?, ?, seal(?2, ?5))"
                                : "REPLACE INTO facts VALUES(?, ?, ?, ?, ?)",
                      SQL_VALUES(FACT_KEY(kind, site, subject), SQL_INTEGER(until), SQL_TEXT(text)),
                      error);
}

bool sc_facts_clear(ScStore *store, ScFactKind kind, const char *site, const char *subject,
                    GError **error)
{
    return sc_sql_run(store, "DELETE FROM facts WHERE site = ? AND subject = ? AND kind = ?",
                      SQL_VALUES(FACT_KEY(kind, site, subject)), error);
}

bool sc_facts_clear_kind(ScStore *store, ScFactKind kind, const char *site, GError **error)
{
    return sc_sql_run(store, "DELETE FROM facts WHERE site = ? AND kind = ?",
                      SQL_VALUES(SQL_TEXT(site), SQL_TEXT(kind_names[kind])), error);
}

bool sc_facts_forget(ScStore *store, const char *site, const char *operation, GError **error)
{
    return sc_sql_run(store, "DELETE FROM facts WHERE site = ? AND subject = coalesce(?, subject)",
                      SQL_VALUES(SQL_TEXT(site), SQL_TEXT(operation)), error);
}
