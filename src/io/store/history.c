#include "store/history.h"

#include "base/text.h"
#include "store/private.h"
#include "store/sql.h"

/* The table is in the order in which its records expire. Each new record takes with it at most this
 * stretch of expired ones, so that no index is needed and no call pays for a long history. */
#define LONGEST_DROP_MS (10 * SC_MINUTE_MS)

/* A call with no site stands for none. */
static bool add(ScStore *store, const ScCallRecord *call, const char *command, GError **error)
{
    g_autoptr(ScTransaction) transaction = sc_transaction_begin(store, SC_SURVIVES_KILL, error);
    gint64 until = call->at + (command ? SC_COMMAND_HISTORY_MS : SC_CALL_HISTORY_MS);
    const ScSqlValue *row = SQL_VALUES(
        SQL_INTEGER(until), SQL_INTEGER(g_get_real_time()), SQL_INTEGER(call->at),
        SQL_TEXT(call->site), SQL_TEXT(call->operation), SQL_TEXT(sc_class_name(call->class)),
        SQL_INTEGER(call->tier), SQL_INTEGER(call->ms), SQL_INTEGER(call->healed),
        SQL_TEXT(call->write), SQL_TEXT(command));

    return transaction &&
           sc_sql_run(
               store,
               "DELETE FROM history WHERE until < min(?, (SELECT min(until) FROM history) + ?)",
               SQL_VALUES(SQL_INTEGER(call->at), SQL_INTEGER(LONGEST_DROP_MS)), error) &&
           sc_sql_run(store, "INSERT INTO history VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row,
                      error) &&
           sc_transaction_commit(transaction, error);
}

bool sc_history_add(ScStore *store, const ScCallRecord *record, GError **error)
{
    if (!store->held_call || store->held_call->site)
        return add(store, record, NULL, error);
    *store->held_call = *record;
    store->held_call->site = g_strdup(record->site);
    store->held_call->operation = g_strdup(record->operation);
    return true;
}

void sc_history_begin_command(ScStore *store)
{
    store->held_call = g_new0(ScCallRecord, 1);
    store->held_call->at = sc_clock_now();
}

bool sc_history_end_command(ScStore *store, const ScJson *command, GError **error)
{
    g_autofree ScCallRecord *call = g_steal_pointer(&store->held_call);
    g_autofree char *text = sc_json_to_string(command);
    bool is_added = add(store, call, text, error);

    g_free((char *)call->site);
    g_free((char *)call->operation);
    return is_added;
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
                 "SELECT at, site, operation, class, tier, ms, healed, write FROM history"
                 " WHERE at >= ? AND site = coalesce(?, site)",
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

ScJson *sc_history_commands(ScStore *store, gint64 since, GError **error)
{
    g_autoptr(ScJson) commands = sc_json_new_array();
    g_auto(ScQuery) query = sc_query(
        store,
        "SELECT command FROM history WHERE at >= ? AND command IS NOT NULL ORDER BY until, serial",
        SQL_VALUES(SQL_INTEGER(since)));

    while (sc_query_next(&query)) {
        g_autoptr(ScJson) command = sc_query_json(&query, 0);

        if (command)
            sc_json_append(commands, command);
    }
    return sc_query_finish(&query, error) ? g_steal_pointer(&commands) : NULL;
}

#define OF_OPERATION "site = ? AND operation = coalesce(?, operation)"

bool sc_history_forget(ScStore *store, const char *site, const char *operation, GError **error)
{
    const ScSqlValue *key = SQL_VALUES(SQL_TEXT(site), SQL_TEXT(operation));

    return sc_sql_run(store, "DELETE FROM history WHERE command IS NULL AND " OF_OPERATION, key,
                      error) &&
           sc_sql_run(store, "UPDATE history SET site = NULL, operation = NULL WHERE " OF_OPERATION,
                      key, error);
}
