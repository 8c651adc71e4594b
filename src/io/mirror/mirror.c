#include "mirror/mirror.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"
#include "dataset/identity.h"
#include "mirror/table.h"
#include "view/flat.h"

#define APPLICATION_ID 0x5343414C /* "SCAL" */
#define APPLICATION_ID_OFFSET 68
#define LAYOUT_VERSION 1
#define BUSY_WAIT_MS 30000

#define MARK_AS_OURS "PRAGMA application_id = " G_STRINGIFY(APPLICATION_ID) ";"
#define MARK_VERSION "PRAGMA user_version = " G_STRINGIFY(LAYOUT_VERSION) ";"

static const char layout[] =
    "BEGIN IMMEDIATE;" MARK_AS_OURS MARK_VERSION "CREATE TABLE IF NOT EXISTS _sitecall_tables"
    " (name TEXT PRIMARY KEY COLLATE NOCASE, site TEXT, parent TEXT, field TEXT, key TEXT);"
    "CREATE TABLE IF NOT EXISTS _sitecall_columns"
    " (owner TEXT, field TEXT, name TEXT, PRIMARY KEY (owner, field));"
    "CREATE TABLE IF NOT EXISTS _sitecall_changes"
    " (id INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT, line TEXT);"
    "COMMIT";

struct ScMirror {
    ScDatabase database;
    char *path;
    char *site;
    ScMirrorTable *table;
    GHashTable *children; /* ScMirrorTable by the field that holds its list */
    char *now;
    char *last_change; /* the id of the last change that was handed out */
};

/* A row as it is stored. */
typedef struct {
    char *id;
    ScJson *row;
    char *digest;
    bool is_removed;
} Stored;

static void stored_clear(Stored *stored)
{
    g_free(stored->id);
    sc_json_unref(stored->row);
    g_free(stored->digest);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stored, stored_clear)

static bool check(const ScMirror *mirror, GError **error)
{
    if (mirror->database.fault)
        g_propagate_error(error, g_error_copy(mirror->database.fault));
    return !mirror->database.fault;
}

/* The file is judged by its bytes, since merely opening a database may roll a journal into it. */
static bool check_is_ours(const char *path, bool *is_new, GError **error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status = {0};
    guint32 id = 0;

    *is_new = descriptor < 0 && errno == ENOENT;
    if (descriptor < 0)
        return *is_new ||
               sc_fail(error, SC_ERROR_INPUT, "cannot read %s: %s", path, g_strerror(errno));

    bool is_file = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
    bool has_id = is_file && pread(descriptor, &id, sizeof id, APPLICATION_ID_OFFSET) == sizeof id;

    close(descriptor);
    *is_new = is_file && status.st_size == 0;
    if (*is_new || (has_id && GUINT32_FROM_BE(id) == APPLICATION_ID))
        return true;
    sc_fail(error, SC_ERROR_INPUT, "%s is not a database that sitecall made, so it is left alone",
            path);
    return sc_advise(error, "give --into a new file; other databases can ATTACH it");
}

static void check_table_is_ours(ScMirror *mirror, const char *operation)
{
    ScDatabase *database = &mirror->database;
    sqlite3_stmt *other = sc_mirror_start(
        database, VALUES(operation, mirror->site),
        "SELECT site FROM sqlite_master LEFT JOIN _sitecall_tables AS ours"
        " ON ours.name = sqlite_master.name WHERE sqlite_master.name = ?1 COLLATE NOCASE"
        " AND (site IS NOT ?2 OR parent IS NOT NULL OR sqlite_master.name != ?1)");

    if (!sc_mirror_step(database, other))
        return;
    sc_fail(&database->fault, SC_ERROR_INPUT, "%s has a table \"%s\" that is not that of %s %s",
            mirror->path, operation, mirror->site, operation);
    sc_advise(&database->fault, "give --into another file");
}

static bool connect_to(ScMirror *mirror, GError **error)
{
    /* An absolute path is never taken for :memory: or a URI. */
    g_autofree char *absolute = g_canonicalize_filename(mirror->path, NULL);
    ScDatabase *database = &mirror->database;
    bool is_new = false;

    if (!check_is_ours(mirror->path, &is_new, error))
        return false;
    if (sqlite3_open(absolute, &database->handle) == SQLITE_OK &&
        sqlite3_busy_timeout(database->handle, BUSY_WAIT_MS) == SQLITE_OK) {
        sqlite3_stmt *version = sc_mirror_start(database, NULL, "PRAGMA user_version");
        int found = sc_mirror_step(database, version) ? sqlite3_column_int(version, 0) : 0;

        sqlite3_reset(version);
        if (found > LAYOUT_VERSION)
            return sc_fail(error, SC_ERROR_INPUT, "%s was made by a newer sitecall", mirror->path);
        if (found || sqlite3_exec(database->handle, layout, NULL, NULL, NULL) == SQLITE_OK)
            return true;
    }
    sc_fail(error, SC_ERROR_INPUT, "cannot write %s: %s", mirror->path,
            sqlite3_errmsg(database->handle));
    return sc_advise(error, "give --into a file in a folder that exists and is writable");
}

static void finalize(void *statement)
{
    sqlite3_finalize(statement);
}

ScMirror *sc_mirror_open(const char *path, const char *site, const char *operation, GError **error)
{
    g_autoptr(ScMirror) mirror = g_new0(ScMirror, 1);

    mirror->database.path = mirror->path = g_strdup(path);
    mirror->database.statements = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, finalize);
    mirror->site = g_strdup(site);
    mirror->children = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                             (GDestroyNotify)sc_mirror_table_free);
    if (!connect_to(mirror, error))
        return NULL;
    check_table_is_ours(mirror, operation);
    mirror->table = sc_mirror_table_load(&mirror->database, operation, false);
    return check(mirror, error) ? g_steal_pointer(&mirror) : NULL;
}

void sc_mirror_close(ScMirror *mirror)
{
    if (!mirror)
        return;
    g_hash_table_unref(mirror->database.statements);
    sqlite3_close(mirror->database.handle); /* which rolls back what was not committed */
    g_clear_error(&mirror->database.fault);
    sc_mirror_table_free(mirror->table);
    g_hash_table_unref(mirror->children);
    g_free(mirror->path);
    g_free(mirror->site);
    g_free(mirror->now);
    g_free(mirror->last_change);
    g_free(mirror);
}

const ScJson *sc_mirror_key(const ScMirror *mirror)
{
    return mirror->table->key;
}

static void set_key(ScMirror *mirror, ScMirrorTable *table, const ScJson *key)
{
    g_autofree char *text = sc_json_to_string(key);
    ScJson *copy = sc_json_copy(key);

    sc_json_unref(table->key);
    table->key = copy;
    RUN(&mirror->database, VALUES(table->name, text),
        "UPDATE _sitecall_tables SET key = ?2 WHERE name = ?1 AND key IS NOT ?2");
}

static void load_children(ScMirror *mirror)
{
    ScDatabase *database = &mirror->database;
    sqlite3_stmt *children =
        sc_mirror_start(database, VALUES(mirror->table->name),
                        "SELECT name, field FROM _sitecall_tables WHERE parent = ?");

    while (sc_mirror_step(database, children)) {
        ScMirrorTable *child = sc_mirror_table_load(database, TEXT_AT(children, 0), true);

        g_hash_table_insert(mirror->children, g_strdup(TEXT_AT(children, 1)), child);
        sc_mirror_table_make(database, child, mirror->table->name);
    }
}

static void add_child(ScMirror *mirror, const char *field)
{
    ScDatabase *database = &mirror->database;
    g_autofree char *wanted = g_strconcat(mirror->table->name, "_", field, NULL);
    g_autofree char *name =
        sc_mirror_free_name(database, wanted,
                            "SELECT 1 FROM sqlite_master WHERE name = ?1 COLLATE NOCASE"
                            " UNION SELECT 1 FROM _sitecall_tables WHERE name = ?1",
                            NULL);
    ScMirrorTable *child = sc_mirror_table_load(database, name, true);

    RUN(database, VALUES(name, mirror->site, mirror->table->name, field),
        "INSERT INTO _sitecall_tables VALUES (?, ?, ?, ?, NULL)");
    sc_mirror_table_make(database, child, mirror->table->name);
    g_hash_table_insert(mirror->children, g_strdup(field), child);
}

/* Sorts a value into plain `cells`, and into `lists` of records unless that is NULL. A null or an
 * empty list says nothing of its field, and is left out. */
static void take_apart(const char *field, const ScJson *value, ScJson *cells, ScJson *lists)
{
    bool is_object = sc_json_is(value, SC_JSON_OBJECT);

    for (size_t i = 0; is_object && i < sc_json_length(value); i++) {
        g_autofree char *inner =
            g_strconcat(field, *field ? "." : "", sc_json_key_at(value, i), NULL);

        take_apart(inner, sc_json_at(value, i), cells, lists);
    }
    if (is_object || (!sc_json_scalar_text(value) && sc_json_length(value) == 0))
        return;

    bool has_records = lists && sc_json_is(sc_json_at(value, 0), SC_JSON_OBJECT);

    sc_json_set(has_records ? lists : cells, field, value);
}

static Stored find_row(ScMirror *mirror, const ScMirrorTable *table, const char *owner,
                       const char *name)
{
    sqlite3_stmt *found =
        sc_mirror_start(&mirror->database, VALUES(owner, name),
                        "SELECT _id, _row, _digest, _removed FROM \"%w\" WHERE %s = ? AND _key = ?",
                        table->name, table->owner);
    Stored stored = {0};

    while (sc_mirror_step(&mirror->database, found))
        stored = (Stored){g_strdup(TEXT_AT(found, 0)),
                          sc_json_parse(TEXT_AT(found, 1) ? TEXT_AT(found, 1) : "", -1, NULL),
                          g_strdup(TEXT_AT(found, 2)), TEXT_AT(found, 3) != NULL};
    return stored;
}

/* Writes the row's record and its columns, and sets `stored->id`. Returns its lists of records. */
static ScJson *write_row(ScMirror *mirror, ScMirrorTable *table, const char *const *place,
                         Stored *stored, const ScJson *row, bool is_change)
{
    ScDatabase *database = &mirror->database;
    g_autofree char *text = sc_json_to_string(row);
    g_autoptr(ScJson) cells = sc_json_new_object();
    ScJson *lists = table == mirror->table ? sc_json_new_object() : NULL;

    if (!stored->id) {
        RUN(database, VALUES(place[0], place[1], mirror->now),
            "INSERT INTO \"%w\" (%s, _key, _first_seen) VALUES (?, ?, ?)", table->name,
            table->owner);
        stored->id = g_strdup_printf("%lld", sqlite3_last_insert_rowid(database->handle));
    }
    RUN(database, VALUES(stored->id, text, is_change ? mirror->now : NULL),
        "UPDATE \"%w\" SET _row = ?2, _changed = coalesce(?3, _changed), _removed = NULL"
        " WHERE _id = ?1",
        table->name);
    take_apart("", row, cells, lists);
    sc_mirror_table_fill(database, table, stored->id, cells);
    return lists;
}

/* Returns the ids of the owner's rows that `seen` lacks, after marking them as removed. */
static GPtrArray *remove_others(ScMirror *mirror, const ScMirrorTable *table, const char *owner,
                                const ScRoster *seen)
{
    ScDatabase *database = &mirror->database;
    GPtrArray *ids = g_ptr_array_new_with_free_func(g_free);
    sqlite3_stmt *present = sc_mirror_start(
        database, VALUES(owner),
        "SELECT _id, _key FROM \"%w\" WHERE %s = ? AND _removed IS NULL ORDER BY _id", table->name,
        table->owner);

    while (sc_mirror_step(database, present)) {
        if (!sc_roster_has(seen, TEXT_AT(present, 1)))
            g_ptr_array_add(ids, g_strdup(TEXT_AT(present, 0)));
    }
    for (guint i = 0; i < ids->len; i++)
        RUN(database, VALUES(mirror->now, ids->pdata[i]),
            "UPDATE \"%w\" SET _removed = ? WHERE _id = ?", table->name);
    return ids;
}

static void update_child(ScMirror *mirror, ScMirrorTable *child, const char *parent,
                         const ScJson *list)
{
    g_autoptr(ScJson) guess = list && !child->key ? sc_key_guess(list) : NULL;

    if (guess)
        set_key(mirror, child, guess);

    g_autoptr(ScRoster) seen = sc_roster_new(child->key);

    for (size_t i = 0; i < sc_json_length(list); i++) {
        const ScJson *row = sc_json_at(list, i);
        ScRowStanding standing;
        const char *name = sc_roster_add(seen, row, &standing);
        g_auto(Stored) stored = find_row(mirror, child, parent, name);

        if (!stored.row || stored.is_removed || !sc_json_equal(stored.row, row))
            write_row(mirror, child, VALUES(parent, name), &stored, row, true);
    }
    g_ptr_array_unref(remove_others(mirror, child, parent, seen));
}

/* `lists` is NULL for a parent that was removed. */
static void update_children(ScMirror *mirror, const char *parent, const ScJson *lists)
{
    GHashTableIter each;
    void *field, *child;

    for (size_t i = 0; i < sc_json_length(lists); i++) {
        if (!g_hash_table_contains(mirror->children, sc_json_key_at(lists, i)))
            add_child(mirror, sc_json_key_at(lists, i));
    }
    for (g_hash_table_iter_init(&each, mirror->children);
         g_hash_table_iter_next(&each, &field, &child);)
        update_child(mirror, child, parent, sc_json_get(lists, field));
}

static void note_change(ScMirror *mirror, const ScJson *row, const ScJson *was)
{
    g_autoptr(ScJson) change = sc_change_new(mirror->table->key, row, was);
    g_autofree char *line = sc_json_to_string(change);

    RUN(&mirror->database, VALUES(mirror->table->name, line),
        "INSERT INTO _sitecall_changes (owner, line) VALUES (?, ?)");
}

/* What could not be read this time stays as it was. */
static ScJson *completed_row(const ScJson *entry, const ScJson *was)
{
    const ScJson *unread = sc_json_get(entry, "unread");
    ScJson *row = sc_json_copy(sc_json_get(entry, "row"));

    for (size_t i = 0; i < sc_json_length(unread); i++) {
        const char *member = sc_json_string(sc_json_at(unread, i));

        sc_json_set(row, member, sc_json_get(was, member));
    }
    if (sc_json_length(unread))
        sc_json_remove(row, SC_ERROR_MEMBER);
    return row;
}

static void update_row(ScMirror *mirror, const char *owner, const char *name, const ScJson *entry)
{
    g_auto(Stored) stored = find_row(mirror, mirror->table, owner, name);
    const ScJson *was = stored.is_removed ? NULL : stored.row;
    const char *digest = sc_json_get_string(entry, "digest");
    g_autoptr(ScJson) row = completed_row(entry, stored.row);

    if (was && sc_json_equal(was, row))
        return;

    /* A row that is only typed in another way is not a change on the site. */
    bool is_change = !was || !sc_text_equal(digest, stored.digest);
    g_autoptr(ScJson) lists =
        write_row(mirror, mirror->table, VALUES(owner, name), &stored, row, is_change);

    RUN(&mirror->database, VALUES(digest, stored.id), "UPDATE \"%w\" SET _digest = ? WHERE _id = ?",
        mirror->table->name);
    update_children(mirror, stored.id, lists);
    if (is_change)
        note_change(mirror, row, was);
}

static void refuse_key(ScMirror *mirror, const char *name, ScRowStanding standing)
{
    g_autofree char *fields = sc_json_join(mirror->table->key, ",");
    g_autofree char *shown = sc_text_shorten(
        name, strrchr(name, ' ') ? strrchr(name, ' ') - name : -1, SC_MAX_QUOTE_CHARACTERS);
    GError **fault = &mirror->database.fault;

    if (standing == SC_ROW_SAME_KEY)
        sc_fail(fault, SC_ERROR_INPUT, "two different rows have the %s %s", fields, shown);
    else
        sc_fail(fault, SC_ERROR_INPUT, "a row has no %s", fields);
    sc_advise(fault, "give --key the fields that tell the rows apart; the table is as it was");
}

static void remove_missing(ScMirror *mirror, const char *owner, const ScRoster *seen)
{
    g_autoptr(GPtrArray) ids = remove_others(mirror, mirror->table, owner, seen);

    for (guint i = 0; i < ids->len; i++) {
        sqlite3_stmt *found = sc_mirror_start(&mirror->database, VALUES(ids->pdata[i]),
                                              "SELECT ifnull(_row, '{}') FROM \"%w\" WHERE _id = ?",
                                              mirror->table->name);

        while (sc_mirror_step(&mirror->database, found)) {
            g_autoptr(ScJson) was = sc_json_parse(TEXT_AT(found, 0), -1, NULL);

            note_change(mirror, NULL, was);
        }
        update_children(mirror, ids->pdata[i], NULL);
    }
}

/* The table is read again, since another process may have changed it meanwhile. */
static void begin(ScMirror *mirror, const ScMirrorUpdate *update)
{
    ScDatabase *database = &mirror->database;
    ScMirrorTable *earlier = mirror->table;

    RUN(database, NULL, "BEGIN IMMEDIATE");
    mirror->table = sc_mirror_table_load(database, earlier->name, false);
    mirror->now = sc_clock_to_iso(update->time);
    RUN(database, VALUES(earlier->name, mirror->site),
        "INSERT INTO _sitecall_tables (name, site) VALUES (?1, ?2)"
        " ON CONFLICT (name) DO UPDATE SET site = ?2, parent = NULL, field = NULL");
    sc_mirror_table_make(database, mirror->table, NULL);
    if (update->key && sc_spool_count(update->rows) > 0)
        set_key(mirror, mirror->table, update->key);
    load_children(mirror);
    sc_mirror_table_free(earlier);
}

bool sc_mirror_update(ScMirror *mirror, const ScMirrorUpdate *update, GError **error)
{
    g_autoptr(ScRoster) seen = sc_roster_new(update->key);

    begin(mirror, update);
    while (!mirror->database.fault) {
        g_autoptr(ScJson) entry = sc_spool_next(update->rows);
        ScRowStanding standing;

        if (!entry)
            break;

        const char *name = sc_roster_add(seen, sc_json_get(entry, "plain"), &standing);

        if (update->key_is_binding && standing > SC_ROW_AGAIN)
            refuse_key(mirror, name, standing);
        else if (standing != SC_ROW_AGAIN)
            update_row(mirror, update->arguments, name, entry);
    }
    if (!sc_spool_check(update->rows, error))
        return false;
    if (update->is_whole)
        remove_missing(mirror, update->arguments, seen);
    RUN(&mirror->database, NULL, "COMMIT");
    return check(mirror, error);
}

ScSpool *sc_mirror_changes(ScMirror *mirror, GError **error)
{
    g_autoptr(ScSpool) changes = sc_spool_new();
    sqlite3_stmt *lines =
        sc_mirror_start(&mirror->database, VALUES(mirror->table->name),
                        "SELECT id, line FROM _sitecall_changes WHERE owner = ? ORDER BY id");

    while (sc_mirror_step(&mirror->database, lines)) {
        g_autoptr(ScJson) change = sc_json_parse(TEXT_AT(lines, 1), -1, NULL);

        g_free(mirror->last_change);
        mirror->last_change = g_strdup(TEXT_AT(lines, 0));
        sc_spool_add(changes, change, &mirror->database.fault);
    }
    return check(mirror, error) ? g_steal_pointer(&changes) : NULL;
}

bool sc_mirror_settle_changes(ScMirror *mirror, GError **error)
{
    if (mirror->last_change)
        RUN(&mirror->database, VALUES(mirror->table->name, mirror->last_change),
            "DELETE FROM _sitecall_changes WHERE owner = ? AND id <= ?");
    return check(mirror, error);
}
