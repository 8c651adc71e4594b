/* Making, opening and closing the state file. */
#include <errno.h>
#include <glib/gstdio.h>

#include "base/deadline.h"
#include "base/limits.h"
#include "base/shell.h"
#include "base/text.h"
#include "store/lock.h"
#include "store/private.h"
#include "store/sql.h"

/* Pauses grow from this one. A call holds the file for less than that, to record itself. */
#define FIRST_PAUSE_MICROSECONDS 100
#define MAX_PAUSE_MS 25
#define PROBE_NAME "write-test"
#define PROBE_BYTES 65536

/* A checkpoint on every close would cost each call four syncs. A log that holds only history and
 * pace is left for the next process instead, which has to read it, so it may not grow long. */
#define MAX_LEFT_LOG_BYTES (256 * SC_KIB)

static char *state_path(const ScStore *store, const char *suffix)
{
    return g_strconcat(store->home, G_DIR_SEPARATOR_S, store->layout->file, suffix, NULL);
}

bool sc_database_fail_damaged(ScStore *store, const char *cause, GError **error)
{
    g_autofree char *path = state_path(store, "");
    g_autofree char *word = sc_shell_word(path);

    sc_fail(error, SC_ERROR_STORE, "the state file %s is damaged: %s", path, cause);
    return sc_advise(error, "restore it from a backup, or set it aside with `mv %s %s.damaged`; %s",
                     word, word, store->layout->loss);
}

bool sc_database_fail(ScStore *store, int status, GError **error)
{
    g_autofree char *path = state_path(store, "");
    const char *cause = store->database ? sqlite3_errmsg(store->database) : sqlite3_errstr(status);

    if (store->unseal_fault) {
        g_propagate_error(error, g_steal_pointer(&store->unseal_fault));
        return false;
    }
    if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB || status == SQLITE_ERROR)
        return sc_database_fail_damaged(store, cause, error);
    if (status == SQLITE_BUSY) {
        if (!sc_context_check(&store->context, error))
            return false;
        sc_fail(error, SC_ERROR_STORE, "another process still holds the state file %s", path);
        return sc_advise_on_holder(path, error);
    }
    sc_fail(error, SC_ERROR_STORE, "cannot use the state file %s: %s", path, cause);
    return sc_advise_on_folder(error);
}

static void remove_state_file(const ScStore *store, const char *suffix)
{
    g_autofree char *path = state_path(store, suffix);

    g_unlink(path);
}

/* Builds the file under another name and then renames it, so that an empty state file always means
 * damage and never a creation in progress. */
static bool create(ScStore *store, const char *path, GError **error)
{
    g_autoptr(ScLock) lock =
        sc_lock_take(store, "create", "state", SC_HOLD_WAIT_MS, &store->context, error);
    g_autofree char *draft = state_path(store, ".new");
    g_autofree char *tables =
        g_strdup_printf("BEGIN; %s PRAGMA user_version = %d; COMMIT; PRAGMA journal_mode = WAL",
                        store->layout->tables, store->layout->version);
    sqlite3 *database = NULL;

    if (!lock)
        return false;
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    remove_state_file(store, "-wal");
    remove_state_file(store, "-shm");
    /* SQLite would make it readable by all, and gives its log the same mode. */
    if (!sc_file_replace(draft, "", 0, error))
        return false;

    int status = sqlite3_open_v2(draft, &database, SQLITE_OPEN_READWRITE, NULL);

    if (status == SQLITE_OK)
        status = sqlite3_exec(database, tables, NULL, NULL, NULL);
    sqlite3_close(database);
    if (status == SQLITE_OK && g_rename(draft, path) != 0)
        status = SQLITE_IOERR;
    return status == SQLITE_OK || sc_database_fail(store, status, error);
}

bool sc_database_read_version(ScStore *store, GError **error)
{
    g_autofree char *path = state_path(store, "");
    gint64 version = 0;

    if (!sc_sql_integer(store, "PRAGMA user_version", NULL, &version, error))
        return false;
    if (version < 1)
        return sc_database_fail_damaged(store, "it is not one of sitecall's", error);
    if (version > store->layout->version) {
        sc_fail(error, SC_ERROR_STORE,
                "the state file %s has version %" G_GINT64_FORMAT ", newer than this program's %d",
                path, version, store->layout->version);
        return sc_advise(error, "upgrade sitecall, or use another data folder");
    }
    store->version = version;
    return true;
}

/* SQLite calls this while another process holds the file, and tries again if it returns true. The
 * wait is brief after a cancel. It is also brief once one has run out, or a call would wait again
 * for each record that it keeps. */
static int wait_while_busy(void *user_data, int tries)
{
    ScStore *store = user_data;
    bool is_brief = store->waited_in_vain || sc_context_cancelled(&store->context);
    gint64 now = g_get_monotonic_time();

    if (tries == 0)
        store->busy_since = now;
    if ((now - store->busy_since) / G_TIME_SPAN_MILLISECOND >=
        (is_brief ? SC_BRIEF_WAIT_MS : SC_HOLD_WAIT_MS)) {
        store->waited_in_vain = true;
        return false;
    }
    g_usleep(MIN((gulong)(tries + 1) * (tries + 1) * FIRST_PAUSE_MICROSECONDS,
                 MAX_PAUSE_MS * G_TIME_SPAN_MILLISECOND));
    return true;
}

static bool connect_to(ScStore *store, const char *path, GError **error)
{
    int status =
        sqlite3_open_v2(path, &store->database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);

    if (status == SQLITE_OK) {
        sqlite3_busy_handler(store->database, wait_while_busy, store);
        sqlite3_db_config(store->database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
        status = sqlite3_exec(store->database,
                              "PRAGMA secure_delete = ON;"
                              "PRAGMA synchronous = NORMAL",
                              NULL, NULL, NULL);
    }
    if (status == SQLITE_OK)
        status = sc_seal_define_functions(store);
    return status == SQLITE_OK ? sc_database_read_version(store, error)
                               : sc_database_fail(store, status, error);
}

static void disconnect(ScStore *store)
{
    g_hash_table_remove_all(store->statements);
    g_clear_pointer(&store->database, sqlite3_close);
}

bool sc_database_is_absent(const ScStore *store)
{
    g_autofree char *path = store->database ? NULL : state_path(store, "");

    return path && g_access(path, F_OK) != 0 && errno == ENOENT;
}

bool sc_database_open(ScStore *store, GError **error)
{
    if (store->database)
        return true;

    g_autofree char *path = state_path(store, "");
    GStatBuf status;

    if (g_stat(path, &status) != 0) {
        if (!create(store, path, error))
            return false;
    } else if (status.st_size == 0) {
        return sc_database_fail_damaged(store, "it is empty", error);
    }
    if (!connect_to(store, path, error)) {
        disconnect(store);
        return false;
    }
    if (store->layout->upgrade)
        store->layout->upgrade(store, NULL);
    return true;
}

static int try_to_empty_log(ScStore *store)
{
    /* The busy handler is set aside, because its wait would keep every other writer out. */
    sqlite3_busy_handler(store->database, NULL, NULL);

    int status =
        sqlite3_wal_checkpoint_v2(store->database, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);

    sqlite3_busy_handler(store->database, wait_while_busy, store);
    store->log_matters &= status != SQLITE_OK;
    return status;
}

bool sc_database_empty_log(ScStore *store, gint64 wait_ms, GError **error)
{
    ScDeadline deadline = sc_deadline_after(wait_ms);

    for (int tries = 1;; tries++) {
        int status = try_to_empty_log(store);

        if (status != SQLITE_BUSY || sc_deadline_passed(deadline))
            return status == SQLITE_OK || sc_database_fail(store, status, error);
        if (!sc_context_sleep(&store->context, MIN(tries, MAX_PAUSE_MS), error))
            return false;
    }
}

void sc_store_rest(ScStore *store)
{
    if (store && store->database && store->log_matters)
        sc_database_empty_log(store, SC_BRIEF_WAIT_MS, NULL);
}

void sc_database_close(ScStore *store)
{
    if (!store->database)
        return;

    g_autofree char *log = state_path(store, "-wal");
    GStatBuf status;

    sc_store_rest(store);
    if (g_stat(log, &status) == 0 && (size_t)status.st_size > MAX_LEFT_LOG_BYTES)
        try_to_empty_log(store);
    disconnect(store);
}

/* Only a real write shows that the disk has room. */
static bool try_writing(const ScStore *store, GError **error)
{
    g_autofree char *block = g_malloc0(PROBE_BYTES);
    g_autofree char *path = g_build_filename(store->home, PROBE_NAME, NULL);

    return sc_file_replace(path, block, PROBE_BYTES, error) && sc_file_remove(path, error);
}

bool sc_store_check(ScStore *store, GError **error)
{
    g_autoptr(ScTransaction) transaction = sc_transaction_begin(store, SC_SURVIVES_KILL, error);

    if (!transaction || !try_writing(store, error))
        return false;

    g_auto(ScQuery) query = sc_query(store, "PRAGMA quick_check(1)", NULL);

    if (sc_query_next(&query) && !sc_text_equal(sc_query_text(&query, 0), "ok"))
        return sc_database_fail_damaged(store, sc_query_text(&query, 0), error);
    return sc_query_finish(&query, error);
}
