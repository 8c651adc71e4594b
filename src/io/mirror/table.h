/* Private to this folder: statements, and a table whose columns follow its rows. */
#pragma once

#include <sqlite3.h>

#include "json/json.h"

/* After the first fault nothing more runs, so callers check once, at the end. */
typedef struct {
    sqlite3 *handle;
    const char *path;
    GHashTable *statements; /* by their SQL */
    GError *fault;
} ScDatabase;

/* Starts a statement. The SQL is a format of sqlite3_mprintf(), in which "%w" is a name. Values are
 * never written into it, but bound from `values`, which ends with NULL or is NULL. Returns the
 * statement, borrowed, or NULL after a fault. */
sqlite3_stmt *sc_mirror_start(ScDatabase *database, const char *const *values, const char *sql,
                              ...);

/* Returns whether there is another row. */
bool sc_mirror_step(ScDatabase *database, sqlite3_stmt *statement);

#define VALUES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define RUN(database, values, ...) \
    sc_mirror_step(database, sc_mirror_start(database, values, __VA_ARGS__))
#define TEXT_AT(statement, column) ((const char *)sqlite3_column_text(statement, column))

typedef struct {
    char *name;
    const char *owner; /* the column that says whose a row is: _args, or _parent in a child table */
    ScJson *key;       /* NULL until it is known */
    ScJson *columns;   /* {name, type} by field */
} ScMirrorTable;

/* Reads what is known of a table. */
ScMirrorTable *sc_mirror_table_load(ScDatabase *database, const char *name, bool is_child);
void sc_mirror_table_free(ScMirrorTable *table);

/* Makes the table if it is absent. */
void sc_mirror_table_make(ScDatabase *database, const ScMirrorTable *table, const char *parent);

/* Sets the row's columns from `cells`, an object of plain values by field, adding those that are
 * new. */
void sc_mirror_table_fill(ScDatabase *database, ScMirrorTable *table, const char *id,
                          const ScJson *cells);

/* Returns a name that starts like `wanted`, and for which the query, which binds it, has no row. */
char *sc_mirror_free_name(ScDatabase *database, const char *wanted, const char *query,
                          const char *second_value);
