#include "store/history.h"

#include "base/text.h"
#include "store/sql.h"

/* Each new record takes a few expired ones with it, from the old end, so that no index is needed
 * and no call pays for a long history. */
#define MOST_DROPPED "16"
#define DROP_EXPIRED(table)                                                             \
    "DELETE FROM " table " WHERE at < ? AND rowid < (SELECT min(rowid) + " MOST_DROPPED \
    " FROM " table ")"

bool sc_history_add(ScStore *store, const ScCallRecord *record, GError **error)
{
    g_autoptr(ScTransaction) transaction = sc_transaction_begin(store, SC_SURVIVES_KILL, error);
    const ScSqlValue *row =
        SQL_VALUES(SQL_INTEGER(record->at), SQL_TEXT(record->site), SQL_TEXT(record->operation),
                   SQL_TEXT(sc_class_name(record->class)), SQL_INTEGER(record->tier),
                   SQL_INTEGER(record->ms), SQL_INTEGER(record->healed), SQL_TEXT(record->write));

    return transaction &&
           sc_sql_run(store, DROP_EXPIRED("calls"),
                      SQL_VALUES(SQL_INTEGER(record->at - SC_CALL_HISTORY_MS)), error) &&
           sc_sql_run(store, "INSERT INTO calls VALUES(?, ?, ?, ?, ?, ?, ?, ?)", row, error) &&
           sc_transaction_commit(transaction, error);
}

static ScClass class_named(const char *name)
{
    for (ScClass class = SC_CLASS_OK; class <= SC_CLASS_DUPLICATE; class ++) {
        if (sc_text_equal(sc_class_name(class), name))
            return class;
    }
    return SC_CLASS_ERROR;
}

bool sc_history_each(ScStore *store, const char *site, gint64 since, ScCallVisitor visit,
                     void *user_data, GError **error)
{
    g_auto(ScQuery) query =
        sc_query(store,
                 "SELECT at, site, operation, class, tier, ms, healed, write FROM calls"
                 " WHERE at >= ? AND site = coalesce(?, site) ORDER BY rowid",
                 SQL_VALUES(SQL_INTEGER(since), SQL_TEXT(site)));

    while (sc_query_next(&query)) {
        ScCallRecord record = {
            .at = sc_query_integer(&query, 0),
            .site = sc_query_text(&query, 1),
            .operation = sc_query_text(&query, 2),
            .class = class_named(sc_query_text(&query, 3)),
            .tier = (int)sc_query_integer(&query, 4),
            .ms = sc_query_integer(&query, 5),
            .healed = sc_query_integer(&query, 6),
            .write = sc_query_text(&query, 7),
        };

        if (sc_store_shows_site(store, record.site))
            visit(&record, user_data);
    }
    return sc_query_finish(&query, error);
}

bool sc_history_forget(ScStore *store, const char *site, const char *operation, GError **error)
{
    return sc_sql_run(store,
                      "DELETE FROM calls WHERE site = ? AND operation = coalesce(?, operation)",
                      SQL_VALUES(SQL_TEXT(site), SQL_TEXT(operation)), error);
}

bool sc_command_log_add(ScStore *store, gint64 at, const ScJson *entry, GError **error)
{
    g_autofree char *text = sc_json_to_string(entry);

    return sc_sql_run(store, DROP_EXPIRED("commands"),
                      SQL_VALUES(SQL_INTEGER(at - SC_COMMAND_LOG_MS)), error) &&
           sc_sql_run(store, "INSERT INTO commands VALUES(?, ?)",
                      SQL_VALUES(SQL_INTEGER(at), SQL_TEXT(text)), error);
}

ScJson *sc_command_log_read(ScStore *store, gint64 since, GError **error)
{
    g_autoptr(ScJson) entries = sc_json_new_array();
    g_auto(ScQuery) query =
        sc_query(store, "SELECT entry FROM commands WHERE at >= ? ORDER BY rowid",
                 SQL_VALUES(SQL_INTEGER(since)));

    while (sc_query_next(&query)) {
        g_autoptr(ScJson) entry = sc_query_json(&query, 0);

        if (entry)
            sc_json_append(entries, entry);
    }
    return sc_query_finish(&query, error) ? g_steal_pointer(&entries) : NULL;
}
