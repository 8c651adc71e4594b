/* Running SQL on a state file, for this folder and for the registry, which has a file of its own.
 * The first statement opens the file, and the first that is not a SELECT creates it. */
#pragma once

#include <sqlite3.h>

#include "store/store.h"
#include "json/json.h"

/* Opens the state file now, making it if it is absent. */
bool sc_database_open(ScStore *store, GError **error);

typedef struct {
    bool is_integer;
    gint64 integer;
    const char *text; /* NULL is SQL's NULL */
} ScSqlValue;

#define SQL_TEXT(value) \
    {                   \
        .text = (value) \
    }
#define SQL_INTEGER(value)                     \
    {                                          \
        .is_integer = true, .integer = (value) \
    }

/* One value for each parameter of a statement. */
#define SQL_VALUES(...) ((const ScSqlValue[]){__VA_ARGS__})

/* A running statement. A fault ends its rows, and sc_query_finish() reports it. */
typedef struct {
    ScStore *store;
    sqlite3_stmt *statement;
    GError *error;
} ScQuery;

/* Starts a statement. `sql` must be a constant, because it is prepared once and found again by its
 * address. The values must outlive the query. */
ScQuery sc_query(ScStore *store, const char *sql, const ScSqlValue *values);
bool sc_query_next(ScQuery *query);
bool sc_query_finish(ScQuery *query, GError **error);
void sc_query_clear(ScQuery *query);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScQuery, sc_query_clear)

/* Each returns a column of the current row. Text is borrowed. JSON is owned, and is NULL for SQL's
 * NULL; JSON that does not parse makes the query fail. */
const char *sc_query_text(const ScQuery *query, int column);
gint64 sc_query_integer(const ScQuery *query, int column);
ScJson *sc_query_json(ScQuery *query, int column);

/* Runs a statement to its end. */
bool sc_sql_run(ScStore *store, const char *sql, const ScSqlValue *values, GError **error);

/* Sets `*integer` to the first column of the first row, or to 0 if there is no row. */
bool sc_sql_integer(ScStore *store, const char *sql, const ScSqlValue *values, gint64 *integer,
                    GError **error);

typedef enum {
    SC_SURVIVES_KILL,
    SC_SURVIVES_POWER_LOSS, /* costs a sync, and sc_store_rest() makes more */
} ScDurability;

/* A transaction holds the write lock from its start, and is rolled back unless it is committed. */
typedef struct ScTransaction ScTransaction;

ScTransaction *sc_transaction_begin(ScStore *store, ScDurability durability, GError **error);
bool sc_transaction_commit(ScTransaction *transaction, GError **error);
void sc_transaction_end(ScTransaction *transaction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScTransaction, sc_transaction_end)
