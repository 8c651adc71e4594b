#include "store/sql.h"
#include "store/private.h"

struct ScTransaction {
    ScStore *store;
    ScDurability durability;
};

static int prepare(ScStore *store, const char *sql, sqlite3_stmt **statement)
{
    *statement = g_hash_table_lookup(store->statements, sql);
    if (*statement)
        return SQLITE_OK;

    int status = sqlite3_prepare_v2(store->database, sql, -1, statement, NULL);

    if (status == SQLITE_OK)
        g_hash_table_insert(store->statements, (void *)sql, *statement);
    return status;
}

static int bind(sqlite3_stmt *statement, const ScSqlValue *values)
{
    int status = SQLITE_OK;

    for (int i = 0; values && i < sqlite3_bind_parameter_count(statement); i++) {
        status = values[i].is_integer
                     ? sqlite3_bind_int64(statement, i + 1, values[i].integer)
                     : sqlite3_bind_text(statement, i + 1, values[i].text, -1, SQLITE_STATIC);
        if (status != SQLITE_OK)
            break;
    }
    return status;
}

ScQuery sc_query(ScStore *store, const char *sql, const ScSqlValue *values)
{
    ScQuery query = {store};

    /* Reading makes no file, so a home that holds only specs may be read-only. */
    if ((g_str_has_prefix(sql, "SELECT") && sc_database_is_absent(store)) ||
        !sc_database_open(store, &query.error))
        return query;

    int status = prepare(store, sql, &query.statement);

    if (status == SQLITE_OK)
        status = bind(query.statement, values);
    if (status != SQLITE_OK)
        sc_database_fail(store, status, &query.error);
    return query;
}

bool sc_query_next(ScQuery *query)
{
    if (query->error || !query->statement)
        return false;

    int status = sqlite3_step(query->statement);

    if (status != SQLITE_ROW && status != SQLITE_DONE)
        sc_database_fail(query->store, status, &query->error);
    return status == SQLITE_ROW;
}

bool sc_query_finish(ScQuery *query, GError **error)
{
    bool succeeded = !query->error;

    if (!succeeded)
        g_propagate_error(error, g_steal_pointer(&query->error));
    sc_query_clear(query);
    return succeeded;
}

void sc_query_clear(ScQuery *query)
{
    if (query->statement) {
        sqlite3_reset(query->statement);
        sqlite3_clear_bindings(query->statement);
        query->statement = NULL;
    }
    g_clear_error(&query->error);
}

const char *sc_query_text(const ScQuery *query, int column)
{
    return (const char *)sqlite3_column_text(query->statement, column);
}

gint64 sc_query_integer(const ScQuery *query, int column)
{
    return sqlite3_column_int64(query->statement, column);
}

ScJson *sc_query_json(ScQuery *query, int column)
{
    const char *text = sc_query_text(query, column);
    ScJson *json = text ? sc_json_parse(text, -1, NULL) : NULL;

    if (text && !json && !query->error)
        sc_database_fail_damaged(query->store, "a record in it is not JSON", &query->error);
    return json;
}

bool sc_sql_run(ScStore *store, const char *sql, const ScSqlValue *values, GError **error)
{
    g_auto(ScQuery) query = sc_query(store, sql, values);

    while (sc_query_next(&query))
        continue;
    return sc_query_finish(&query, error);
}

bool sc_sql_integer(ScStore *store, const char *sql, const ScSqlValue *values, gint64 *integer,
                    GError **error)
{
    g_auto(ScQuery) query = sc_query(store, sql, values);

    *integer = sc_query_next(&query) ? sc_query_integer(&query, 0) : 0;
    return sc_query_finish(&query, error);
}

/* This pragma acts when it is prepared, so it cannot be a kept statement. */
static bool set_durability(ScStore *store, ScDurability durability, GError **error)
{
    const char *sql = durability == SC_SURVIVES_POWER_LOSS ? "PRAGMA synchronous = FULL"
                                                           : "PRAGMA synchronous = NORMAL";
    int status = sqlite3_exec(store->database, sql, NULL, NULL, NULL);

    return status == SQLITE_OK || sc_database_fail(store, status, error);
}

ScTransaction *sc_transaction_begin(ScStore *store, ScDurability durability, GError **error)
{
    if (!sc_database_open(store, error))
        return NULL;

    g_autoptr(ScTransaction) transaction = g_new(ScTransaction, 1);

    *transaction = (ScTransaction){store, durability};
    if (durability != SC_SURVIVES_KILL && !set_durability(store, durability, error))
        return NULL;
    /* A plain BEGIN takes the lock at the first write, and may then fail without waiting. */
    if (!sc_sql_run(store, "BEGIN IMMEDIATE", NULL, error))
        return NULL;
    store->waited_in_vain = false;
    return g_steal_pointer(&transaction);
}

bool sc_transaction_commit(ScTransaction *transaction, GError **error)
{
    transaction->store->log_matters |= transaction->durability == SC_SURVIVES_POWER_LOSS;
    return sc_sql_run(transaction->store, "COMMIT", NULL, error);
}

void sc_transaction_end(ScTransaction *transaction)
{
    ScStore *store = transaction->store;

    if (!sqlite3_get_autocommit(store->database))
        sc_sql_run(store, "ROLLBACK", NULL, NULL);
    if (transaction->durability != SC_SURVIVES_KILL)
        set_durability(store, SC_SURVIVES_KILL, NULL);
    g_free(transaction);
}
