#include "mirror/table.h"

#include <string.h>

#include "base/text.h"

#define MAX_NAME_CHARACTERS 80
#define UNTYPED ""

static void fail(ScDatabase *database)
{
    bool is_busy = sqlite3_errcode(database->handle) == SQLITE_BUSY;

    sc_fail(&database->fault, SC_ERROR_FAILED, "%s: %s", database->path,
            sqlite3_errmsg(database->handle));
    sc_advise(&database->fault, "%s; the table is as it was",
              is_busy ? "try again when the other program has finished with the file"
                      : "see that the file is sound and writable, or sync into a new one");
}

sqlite3_stmt *sc_mirror_start(ScDatabase *database, const char *const *values, const char *sql, ...)
{
    va_list names;

    if (database->fault)
        return NULL;
    va_start(names, sql);
    char *text = sqlite3_vmprintf(sql, names);
    va_end(names);

    sqlite3_stmt *statement = g_hash_table_lookup(database->statements, text);

    if (!statement && sqlite3_prepare_v2(database->handle, text, -1, &statement, NULL) == SQLITE_OK)
        g_hash_table_insert(database->statements, g_strdup(text), statement);
    sqlite3_free(text);
    if (!statement) {
        fail(database);
        return NULL;
    }
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
    for (int i = 0; values && values[i]; i++)
        sqlite3_bind_text(statement, i + 1, values[i], -1, SQLITE_TRANSIENT);
    return statement;
}

bool sc_mirror_step(ScDatabase *database, sqlite3_stmt *statement)
{
    int status = statement && !database->fault ? sqlite3_step(statement) : SQLITE_DONE;

    if (status != SQLITE_ROW && status != SQLITE_DONE)
        fail(database);
    return status == SQLITE_ROW;
}

char *sc_mirror_free_name(ScDatabase *database, const char *wanted, const char *query,
                          const char *second_value)
{
    g_autofree char *valid = g_utf8_make_valid(*wanted ? wanted : "value", -1);
    g_autoptr(GString) stem = g_string_new(NULL);
    const char *at = valid;

    for (int i = 0; *at && i < MAX_NAME_CHARACTERS; i++, at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        bool is_plain = g_unichar_isalnum(character) || g_unichar_ismark(character);

        g_string_append_unichar(stem, is_plain ? character : '_');
    }
    for (int number = 1;; number++) {
        g_autofree char *name =
            number > 1 ? g_strdup_printf("%s_%d", stem->str, number) : g_strdup(stem->str);
        sqlite3_stmt *taken = sc_mirror_start(database, VALUES(name, second_value), "%s", query);

        if (!sc_mirror_step(database, taken))
            return g_steal_pointer(&name);
        sqlite3_reset(taken);
    }
}

static void note_column(ScMirrorTable *table, const char *field, const char *name, const char *type)
{
    ScJson *column = sc_json_set_object(table->columns, field);

    sc_json_set_string(column, "name", name);
    sc_json_set_string(column, "type", type);
}

ScMirrorTable *sc_mirror_table_load(ScDatabase *database, const char *name, bool is_child)
{
    ScMirrorTable *table = g_new(ScMirrorTable, 1);
    sqlite3_stmt *key =
        sc_mirror_start(database, VALUES(name),
                        "SELECT key FROM _sitecall_tables WHERE name = ?1 AND key IS NOT NULL"
                        " AND EXISTS (SELECT 1 FROM pragma_table_info(?1))");

    *table = (ScMirrorTable){g_strdup(name), is_child ? "_parent" : "_args",
                             .columns = sc_json_new_object()};
    while (sc_mirror_step(database, key))
        table->key = sc_json_parse(TEXT_AT(key, 0), -1, NULL);

    /* The user may have dropped a column, or the whole table. */
    sqlite3_stmt *columns =
        sc_mirror_start(database, VALUES(name),
                        "SELECT field, name, type FROM _sitecall_columns"
                        " JOIN pragma_table_info(?1) USING (name) WHERE owner = ?1");

    while (sc_mirror_step(database, columns))
        note_column(table, TEXT_AT(columns, 0), TEXT_AT(columns, 1), TEXT_AT(columns, 2));
    return table;
}

void sc_mirror_table_free(ScMirrorTable *table)
{
    if (!table)
        return;
    g_free(table->name);
    sc_json_unref(table->key);
    sc_json_unref(table->columns);
    g_free(table);
}

void sc_mirror_table_make(ScDatabase *database, const ScMirrorTable *table, const char *parent)
{
    RUN(database, NULL,
        "CREATE TABLE IF NOT EXISTS \"%w\" (_id INTEGER PRIMARY KEY, %s %z, _key TEXT NOT NULL,"
        " _first_seen TEXT, _changed TEXT, _removed TEXT, _row TEXT, _digest TEXT,"
        " UNIQUE (%s, _key))",
        table->name, table->owner,
        parent ? sqlite3_mprintf("INTEGER REFERENCES \"%w\"", parent) : sqlite3_mprintf("TEXT"),
        table->owner);
}

static bool is_integer(const ScJson *value)
{
    return g_ascii_string_to_signed(sc_json_scalar_text(value), 10, G_MININT64, G_MAXINT64, NULL,
                                    NULL);
}

/* A whole number that is too long for SQLite is text, so that it keeps its digits. */
static const char *type_of(const ScJson *value)
{
    if (sc_json_type(value) == SC_JSON_NULL)
        return UNTYPED;
    if (sc_json_is(value, SC_JSON_BOOLEAN) ||
        (sc_json_is(value, SC_JSON_NUMBER) && is_integer(value)))
        return "INTEGER";
    return sc_json_is(value, SC_JSON_NUMBER) && strpbrk(sc_json_scalar_text(value), ".eE") ? "REAL"
                                                                                           : "TEXT";
}

/* SQLite turns a value into its column's type where it can, so 007 would become 7. */
static bool would_alter(const char *column_type, const ScJson *value)
{
    const char *text = sc_json_scalar_text(value);
    char *end = NULL;

    if (!text || !*column_type)
        return false;
    if (sc_text_equal(column_type, "TEXT") || !sc_text_equal(type_of(value), "TEXT"))
        return sc_text_equal(column_type, "TEXT") != sc_text_equal(type_of(value), "TEXT");
    g_ascii_strtod(text, &end);
    return end > text && !end[strspn(end, " \t\r\n")];
}

static char *add_column(ScDatabase *database, const ScMirrorTable *table, const char *wanted,
                        const char *type)
{
    char *name = sc_mirror_free_name(
        database, wanted, "SELECT 1 FROM pragma_table_info(?2) WHERE name = ?1 COLLATE NOCASE",
        table->name);

    RUN(database, NULL, "ALTER TABLE \"%w\" ADD COLUMN \"%w\" %s", table->name, name, type);
    return name;
}

static void drop_type(ScDatabase *database, ScMirrorTable *table, ScJson *column)
{
    const char *name = sc_json_get_string(column, "name");
    g_autofree char *spare = add_column(database, table, name, UNTYPED);

    RUN(database, NULL, "UPDATE \"%w\" SET \"%w\" = \"%w\"", table->name, spare, name);
    RUN(database, NULL, "ALTER TABLE \"%w\" DROP COLUMN \"%w\"", table->name, name);
    RUN(database, NULL, "ALTER TABLE \"%w\" RENAME COLUMN \"%w\" TO \"%w\"", table->name, spare,
        name);
    sc_json_set_string(column, "type", UNTYPED);
}

static void fit_columns(ScDatabase *database, ScMirrorTable *table, const ScJson *cells)
{
    for (size_t i = 0; i < sc_json_length(cells); i++) {
        const char *field = sc_json_key_at(cells, i);
        const ScJson *value = sc_json_at(cells, i);
        ScJson *column = sc_json_get(table->columns, field);

        if (column && would_alter(sc_json_get_string(column, "type"), value))
            drop_type(database, table, column);
        if (column)
            continue;

        g_autofree char *name = add_column(database, table, field, type_of(value));

        RUN(database, VALUES(table->name, field, name),
            "REPLACE INTO _sitecall_columns VALUES (?, ?, ?)");
        note_column(table, field, name, type_of(value));
    }
}

static void bind(sqlite3_stmt *statement, int place, const ScJson *value)
{
    const char *type = type_of(value);
    size_t length = 0;
    const char *string = sc_json_string_with_length(value, &length);

    if (string)
        sqlite3_bind_text64(statement, place, string, length, SQLITE_TRANSIENT, SQLITE_UTF8);
    else if (sc_json_is(value, SC_JSON_BOOLEAN))
        sqlite3_bind_int(statement, place, sc_json_is_true(value));
    else if (sc_text_equal(type, "INTEGER"))
        sqlite3_bind_int64(statement, place, g_ascii_strtoll(sc_json_scalar_text(value), NULL, 10));
    else if (sc_text_equal(type, "REAL"))
        sqlite3_bind_double(statement, place, sc_json_double(value, 0));
    else if (*type)
        sqlite3_bind_text(statement, place, sc_json_to_text(value), -1, g_free);
}

void sc_mirror_table_fill(ScDatabase *database, ScMirrorTable *table, const char *id,
                          const ScJson *cells)
{
    g_autoptr(GString) settings = g_string_new("_id = ?1");

    fit_columns(database, table, cells);
    for (size_t i = 0; i < sc_json_length(table->columns); i++) {
        char *setting = sqlite3_mprintf(", \"%w\" = ?",
                                        sc_json_get_string(sc_json_at(table->columns, i), "name"));

        g_string_append(settings, setting);
        sqlite3_free(setting);
    }

    sqlite3_stmt *update = sc_mirror_start(
        database, VALUES(id), "UPDATE \"%w\" SET %s WHERE _id = ?1", table->name, settings->str);

    for (size_t i = 0; update && i < sc_json_length(table->columns); i++)
        bind(update, (int)i + 2, sc_json_get(cells, sc_json_key_at(table->columns, i)));
    sc_mirror_step(database, update);
}
