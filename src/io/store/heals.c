#include "store/heals.h"

#include "store/private.h"
#include "store/sql.h"

#define MAX_KEPT_HEALS 1000

static void record_free(void *pointer)
{
    ScHealRecord *record = pointer;

    g_free(record->site);
    g_free(record->operation);
    g_free(record->strategy);
    g_clear_pointer(&record->changes, sc_json_unref);
    sc_operation_free(record->before);
    g_clear_pointer(&record->profile_before, sc_json_unref);
    g_free(record->hash_after);
    g_free(record);
}

bool sc_heals_add(ScStore *store, const ScHealRecord *record, GError **error)
{
    g_autoptr(ScJson) operation = sc_operation_to_json(record->before);
    g_autofree char *before = sc_json_to_string(operation);
    g_autofree char *changes = sc_json_to_string(record->changes);
    g_autofree char *profile = sc_json_type(record->profile_before) == SC_JSON_NULL
                                   ? NULL
                                   : sc_json_to_string(record->profile_before);
    const ScSqlValue *row =
        SQL_VALUES(SQL_INTEGER(record->at), SQL_TEXT(record->site), SQL_TEXT(record->operation),
                   SQL_TEXT(record->strategy), SQL_TEXT(changes), SQL_TEXT(before),
                   SQL_TEXT(profile), SQL_TEXT(record->hash_after));

    store->log_matters = true;
    return sc_sql_run(store, "INSERT INTO heals VALUES(NULL, ?, ?, ?, ?, ?, ?, ?, ?, 0)", row,
                      error) &&
           sc_sql_run(store, "DELETE FROM heals WHERE id <= (SELECT max(id) FROM heals) - ?",
                      SQL_VALUES(SQL_INTEGER(MAX_KEPT_HEALS)), error);
}

static ScHealRecord *read_record(ScQuery *query)
{
    ScHealRecord *record = g_new0(ScHealRecord, 1);
    g_autoptr(ScJson) before = sc_query_json(query, 6);

    record->id = sc_query_integer(query, 0);
    record->at = sc_query_integer(query, 1);
    record->site = g_strdup(sc_query_text(query, 2));
    record->operation = g_strdup(sc_query_text(query, 3));
    record->strategy = g_strdup(sc_query_text(query, 4));
    record->changes = sc_query_json(query, 5);
    record->profile_before = sc_query_json(query, 7);
    record->hash_after = g_strdup(sc_query_text(query, 8));
    record->reverted = sc_query_integer(query, 9);
    if (!query->error)
        record->before = sc_operation_from_json(before, &query->error);
    return record;
}

GPtrArray *sc_heals_list(ScStore *store, const char *site, const char *operation, int limit,
                         GError **error)
{
    g_autoptr(GPtrArray) records = g_ptr_array_new_with_free_func(record_free);
    g_auto(ScQuery) query = sc_query(
        store,
        "SELECT id, at, site, operation, strategy, changes, earlier, profile, hash_after, reverted"
        " FROM heals WHERE site = coalesce(?, site) AND operation = coalesce(?, operation)"
        " ORDER BY id DESC LIMIT ?",
        SQL_VALUES(SQL_TEXT(site), SQL_TEXT(operation), SQL_INTEGER(limit)));

    while (sc_query_next(&query))
        g_ptr_array_add(records, read_record(&query));
    return sc_query_finish(&query, error) ? g_steal_pointer(&records) : NULL;
}

bool sc_heals_mark_reverted(ScStore *store, gint64 id, GError **error)
{
    store->log_matters = true;
    return sc_sql_run(store, "UPDATE heals SET reverted = 1 WHERE id = ?",
                      SQL_VALUES(SQL_INTEGER(id)), error);
}

bool sc_heals_forget(ScStore *store, const char *site, const char *operation, GError **error)
{
    return sc_sql_run(store,
                      "DELETE FROM heals WHERE site = ? AND operation = coalesce(?, operation)",
                      SQL_VALUES(SQL_TEXT(site), SQL_TEXT(operation)), error);
}
