/* The cipher, and the upgrade of a home whose secrets are plain. */
#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/text.h"
#include "store/captures.h"
#include "store/facts.h"
#include "store/history.h"
#include "store/private.h"
#include "store/results.h"
#include "store/sessions.h"
#include "store/signing_key.h"
#include "store/sql.h"
#include "support.h"

#define KEY "the-key-of-these-tests"
#define SHOP "http://shop.test"
#define SEALED 3         /* the first version of a home in which secrets are */
#define PLAIN "made-up-" /* how every secret in the old home starts */

static void assert_seals(size_t length)
{
    g_autoptr(ScCipher) cipher = sc_cipher_new(KEY);
    g_autoptr(ScCipher) other = sc_cipher_new(KEY "2");
    g_autoptr(GBytes) plain = g_bytes_new_take(g_strnfill(length, 'x'), length);
    g_autoptr(GBytes) sealed = sc_cipher_seal(cipher, "a", plain, SC_SEAL_FRESH);
    g_autoptr(GBytes) again = sc_cipher_seal(cipher, "a", plain, SC_SEAL_FRESH);
    g_autoptr(GBytes) opened = sc_cipher_open(cipher, "a", sealed);
    size_t size = g_bytes_get_size(sealed);
    g_autoptr(GBytes) cut = g_bytes_new_from_bytes(sealed, 0, size - 1);

    g_assert_true(opened && g_bytes_equal(opened, plain));
    g_assert_false(g_bytes_equal(sealed, again));
    g_assert_null(sc_text_find(g_bytes_get_data(sealed, NULL), (gssize)size, "xxxxxxxx"));
    g_assert_null(sc_cipher_open(cipher, "b", sealed));
    g_assert_null(sc_cipher_open(other, "a", sealed));
    g_assert_null(sc_cipher_open(cipher, "a", cut));
    for (size_t at = 0; at < size; at += 1 + length / 8) {
        guchar *data = g_memdup2(g_bytes_get_data(sealed, NULL), size);
        g_autoptr(GBytes) altered = g_bytes_new_take(data, size);

        data[at] ^= 1;
        g_assert_null(sc_cipher_open(cipher, "a", altered));
    }
}

static void test_only_what_was_sealed_opens(void)
{
    static const size_t lengths[] = {0, 1, 16, 33, 128 * SC_KIB - 1, 128 * SC_KIB, SC_MIB + 5};

    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++)
        assert_seals(lengths[i]);
}

static void write_file(const char *home, const char *name, GBytes *bytes)
{
    g_autofree char *path = g_build_filename(home, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    size_t length = 0;
    const char *data = sc_bytes_data(bytes, &length);

    g_mkdir_with_parents(folder, SC_PRIVATE_FOLDER);
    g_assert_true(sc_file_replace(path, data, length, NULL));
}

/* Returns the released home, with every other kind of secret added: some only in SQLite's log. */
static char *make_old_home(int number)
{
    char *home = g_strdup_printf("%s/%d", test_folder(), number);
    g_autofree char *path = g_build_filename(home, "state.db", NULL);
    g_autoptr(GBytes) state = test_read_file("tests/data/home-v1/state.db");
    g_autoptr(ScCapture) capture = sc_capture_new(SC_CAPTURE_HAR, SHOP "/" PLAIN "page", 1);
    g_autoptr(GBytes) captured = test_join(sc_capture_serialize(capture));
    g_autoptr(GBytes) signing = sc_bytes_from_text("{\"privateKey\":\"" PLAIN "pem\"}");
    sqlite3 *database = NULL;

    write_file(home, "state.db", state);
    write_file(home, "captures/c1", captured);
    write_file(home, "captures/c2", captured);
    write_file(home, "key.json", signing);
    sqlite3_open(path, &database);
    sqlite3_db_config(database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    g_assert_cmpint(
        sqlite3_exec(database,
                     "PRAGMA secure_delete = OFF;"
                     "INSERT INTO results VALUES('r1', 'shop', 9e18, 1, '\"" PLAIN "rows\"');"
                     "INSERT INTO results VALUES('r2', '', 1, 1, printf('%.9000c" PLAIN "', 'x'));"
                     "DELETE FROM results WHERE id = 'r2';"
                     "INSERT INTO commands VALUES(5, '{\"ms\":1}'), (5, '{\"ms\":2}');"
                     "INSERT INTO logins VALUES('shop', 'shop.test', '\"" PLAIN "login\"');"
                     "INSERT INTO secrets VALUES('shop', 'shop.test', 0, '" SHOP "', '" PLAIN
                     "', '');"
                     "INSERT INTO facts VALUES('shop', 'h', 'handshake', 9e18, '\"" PLAIN "id\"')",
                     NULL, NULL, NULL),
        ==, SQLITE_OK);
    sqlite3_close(database);
    return home;
}

static bool holds_plain_secret(const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        g_autoptr(GBytes) bytes = test_read_file(path);
        size_t length = 0;
        const char *data = sc_bytes_data(bytes, &length);

        return memmem(data, length, PLAIN, strlen(PLAIN));
    }

    g_autoptr(GPtrArray) names = sc_folder_names(path, NULL);

    for (guint i = 0; i < names->len; i++) {
        g_autofree char *child = g_build_filename(path, names->pdata[i], NULL);

        if (holds_plain_secret(child))
            return true;
    }
    return false;
}

static void add_time(const ScCallRecord *record, void *times)
{
    sc_json_append_printf(times, "%s/%s %d", record->site, record->operation, (int)record->ms);
}

static void assert_history(ScStore *store)
{
    g_autoptr(ScJson) times = sc_json_new_array();
    g_autoptr(ScJson) commands = sc_history_commands(store, 0, NULL);

    g_assert_true(sc_history_each(store, NULL, 0, add_time, times, NULL));
    assert_json(times, "['shop/search 988','shop/search 3835','shop/search 901']");
    assert_json(commands, "[{'ms':1},{'ms':2}]");
}

static void assert_whole(const char *home)
{
    g_autoptr(ScStore) store = sc_store_open(home, NULL);
    g_autoptr(ScStoredSession) session = sc_sessions_load(store, "shop", SHOP, NULL);
    bool is_plain_after_a_read = holds_plain_secret(home);
    g_autoptr(ScJson) rows = sc_results_get(store, "r1", 2, NULL);
    g_autoptr(ScJson) handshake = sc_facts_get(store, SC_FACT_HANDSHAKE, "shop", "h", NULL);
    g_autoptr(ScCapture) capture = sc_captures_load(store, "c2", NULL);
    g_autofree char *signing = sc_signing_key_load(store, NULL);
    const ScCredentials *credentials = session->credentials;

    g_assert_false(is_plain_after_a_read);
    assert_history(store);
    g_assert_cmpstr(((ScCookie *)credentials->cookies->pdata[0])->value, ==, PLAIN "1a2b3c4d");
    g_assert_cmpstr(sc_credentials_find(credentials, SC_SECRET_VALUE, SHOP, "authorization")->value,
                    ==, PLAIN "5e6f7a8b9c0d");
    g_assert_cmpstr(sc_credentials_find(credentials, SC_SECRET_LOCAL_STORAGE, SHOP, PLAIN)->value,
                    ==, "");
    assert_json(session->sign_in, "'" PLAIN "login'");
    assert_json(rows, "'" PLAIN "rows'");
    assert_json(handshake, "'" PLAIN "id'");
    g_assert_cmpstr(capture->url, ==, SHOP "/" PLAIN "page");
    g_assert_cmpstr(signing, ==, PLAIN "pem");
}

/* Returns the home's version, after checking that all its rows are of that version. */
static int version_of(const char *home)
{
    g_autofree char *path = g_build_filename(home, "state.db", NULL);
    sqlite3 *database = NULL;
    sqlite3_stmt *statement = NULL;

    sqlite3_open(path, &database);
    sqlite3_db_config(database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    sqlite3_prepare_v2(database,
                       "SELECT user_version, group_concat(DISTINCT typeof(value))"
                       " FROM pragma_user_version, (SELECT value FROM cookies UNION ALL"
                       " SELECT value FROM secrets UNION ALL SELECT data FROM results)",
                       -1, &statement, NULL);
    g_assert_cmpint(sqlite3_step(statement), ==, SQLITE_ROW);

    int version = sqlite3_column_int(statement, 0);

    g_assert_cmpstr((const char *)sqlite3_column_text(statement, 1), ==,
                    version < SEALED ? "text" : "blob");
    sqlite3_finalize(statement);
    sqlite3_close(database);
    return version;
}

static int steps_to_live;

/* These replace the C library's for SQLite and GLib too. Every change to a file is followed by a
 * sync, so a process that dies in the nth of them has stopped between two changes. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
__attribute__((visibility("default"))) int fsync(int descriptor G_GNUC_UNUSED)
{
    if (steps_to_live > 0 && --steps_to_live == 0)
        raise(SIGKILL);
    return 0;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
__attribute__((visibility("default"))) int fdatasync(int descriptor)
{
    return fsync(descriptor);
}

static ssize_t write_or_die(int descriptor, const void *data, size_t length, gint64 offset)
{
    fsync(descriptor);
    return pwrite(descriptor, data, length, offset);
}

/* Returns whether the upgrade was killed before it finished. */
static bool upgrade_for(const char *home, int steps)
{
    pid_t child = fork();
    int status = 0;

    if (child == 0) {
        sqlite3_vfs *system = sqlite3_vfs_find(NULL);

        system->xSetSystemCall(system, "pwrite", (sqlite3_syscall_ptr)write_or_die);
        system->xSetSystemCall(system, "pwrite64", (sqlite3_syscall_ptr)write_or_die);
        steps_to_live = steps;
        _exit(!sc_database_open(sc_store_open(home, NULL), NULL));
    }
    waitpid(child, &status, 0);
    g_assert_true(status == 0 || (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL));
    return status != 0;
}

static void test_a_killed_upgrade_leaves_the_old_home_or_the_new(void)
{
    int kills_by_version[SEALED + 1] = {0};
    bool killed = true;

    for (int steps = 1; killed; steps++) {
        g_autofree char *home = make_old_home(steps);
        g_autofree char *capture_path = g_build_filename(home, "captures", "c1", NULL);

        killed = upgrade_for(home, steps);

        int version = version_of(home);
        g_autoptr(GBytes) capture = test_read_file(capture_path);

        g_assert_false(version < SEALED && sc_bytes_are_sealed(capture));
        kills_by_version[version] += killed;
        assert_whole(home);
    }
    for (int version = 1; version <= SEALED; version++)
        g_assert_cmpint(kills_by_version[version], >, 0);
}

static void test_an_old_home_waits_for_a_key(void)
{
    g_autofree char *home = make_old_home(0);
    g_autoptr(ScStore) store = sc_store_open(home, NULL);
    g_autoptr(GError) error = NULL;

    g_setenv("SITECALL_KEY", "short", TRUE);

    g_autoptr(ScStoredSession) session = sc_sessions_load(store, "shop", SHOP, NULL);

    g_assert_cmpuint(session->credentials->cookies->len, ==, 1);
    sc_credentials_put(session->credentials, SC_SECRET_VALUE, SHOP, "new", "value");
    g_assert_false(sc_sessions_save(store, session, &error));
    g_assert_error(error, SC_ERROR, SC_ERROR_AUTH);
    g_assert_cmpint(version_of(home), <, SEALED);
    assert_history(store);
    g_setenv("SITECALL_KEY", KEY, TRUE);
    g_assert_true(sc_sessions_save(store, session, NULL));
    g_clear_pointer(&store, sc_store_free);
    assert_whole(home);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/seal/only-what-was-sealed-opens", test_only_what_was_sealed_opens);
    g_test_add_func("/seal/killed-upgrade", test_a_killed_upgrade_leaves_the_old_home_or_the_new);
    g_test_add_func("/seal/an-old-home-waits-for-a-key", test_an_old_home_waits_for_a_key);
    return g_test_run();
}
