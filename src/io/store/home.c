/* The store that is a user's home: its tables, its place and its keys. */
#include <glib/gstdio.h>
#include <string.h>

#include "base/shell.h"
#include "store/captures.h"
#include "store/key.h"
#include "store/private.h"
#include "store/sql.h"

#define SITE "site TEXT NOT NULL COLLATE NOCASE"

/* A change to these needs a new version, and a step in upgrade.c, which also lists the columns that
 * are sealed. */
static const char tables[] =
    "CREATE TABLE home(digest_key TEXT NOT NULL, has_plain_copies INTEGER NOT NULL);"
    "INSERT INTO home VALUES(hex(randomblob(32)), 0);"
    "CREATE TABLE generations(" SITE " PRIMARY KEY, generation INTEGER) WITHOUT ROWID;"
    "CREATE TABLE logins(" SITE ", scope TEXT, sign_in TEXT, PRIMARY KEY(site, scope));"
    "CREATE TABLE cookies(" SITE ", scope TEXT, name TEXT, value TEXT, domain TEXT, path TEXT,"
    " expires INTEGER, secure INTEGER, http_only INTEGER, same_site TEXT,"
    " UNIQUE(site, scope, domain, path, name));"
    "CREATE TABLE secrets(" SITE ", scope TEXT, kind INTEGER, origin TEXT, name TEXT, value TEXT,"
    " UNIQUE(site, scope, kind, origin, name));"
    "CREATE TABLE facts(" SITE ", subject TEXT, kind TEXT, until INTEGER, value TEXT,"
    " PRIMARY KEY(site, subject, kind));"
    "CREATE TABLE pace(" SITE " PRIMARY KEY, asked_at INTEGER, next_at INTEGER) WITHOUT ROWID;"
    "CREATE TABLE turns(" SITE ", at INTEGER);"
    "CREATE TABLE heals(id INTEGER PRIMARY KEY, at INTEGER, " SITE ", operation TEXT,"
    " strategy TEXT, changes TEXT, earlier TEXT, profile TEXT, hash_after TEXT, reverted INTEGER);"
    "CREATE TABLE results(id TEXT, " SITE ", until INTEGER, size INTEGER, data TEXT);"
    "CREATE TABLE writes(id INTEGER PRIMARY KEY, at INTEGER, " SITE ", operation TEXT,"
    " digest TEXT, key_digest TEXT, outcome INTEGER);"
    "CREATE INDEX writes_by_digest ON writes(digest);"
    "CREATE INDEX writes_by_key ON writes(key_digest);" SC_HISTORY_TABLE ";";

const ScStateLayout sc_home_layout = {
    .file = "state.db",
    .version = 3,
    .tables = tables,
    .loss = "your specs stay, but logins, history and the record of recent writes start afresh",
    .upgrade = sc_home_upgrade,
};

static char *default_home(void)
{
    const char *chosen = g_getenv("SITECALL_HOME");

    return chosen && *chosen ? g_strdup(chosen)
                             : g_build_filename(g_get_user_data_dir(), "sitecall", NULL);
}

ScStore *sc_store_open(const char *home, GError **error)
{
    g_autofree char *named = home ? g_strdup(home) : default_home();
    GStatBuf status;

    if (!*named || (g_stat(named, &status) == 0 && !S_ISDIR(status.st_mode))) {
        sc_fail(error, SC_ERROR_STORE, "the home \"%s\" is not a folder", named);
        sc_advise(error, "name a folder with --data-dir or SITECALL_HOME");
        return NULL;
    }

    ScStore *store = sc_store_open_as(named, &sc_home_layout);

    sc_captures_prune(store);
    return store;
}

static bool check_key_file(const ScStore *store, const char *path, GError **error)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    g_autofree char *home = g_strconcat(store->home, G_DIR_SEPARATOR_S, NULL);
    g_autofree char *word = sc_shell_word(path);
    GStatBuf status;

    if (g_str_has_prefix(whole, home)) {
        sc_fail(error, SC_ERROR_AUTH, "the key %s lies in the home, so a copy carries both", path);
        return sc_advise(error,
                         "move the key's text to " SC_KEY_VARIABLE ", or the home elsewhere");
    }
    if (g_stat(path, &status) == 0 && (status.st_mode & (S_IRWXG | S_IRWXO))) {
        sc_fail(error, SC_ERROR_AUTH, "other users have access to the key %s", path);
        return sc_advise(error, "run `chmod 600 %s`", word);
    }
    return true;
}

char *sc_store_check_key(ScStore *store, GError **error)
{
    g_autofree char *path = sc_key_path();

    if (!sc_database_open(store, error) || !sc_home_upgrade(store, error) ||
        !sc_seal_take_key(store, error) || (path && !check_key_file(store, path, error)))
        return NULL;
    return g_strdup(path ? path : SC_KEY_VARIABLE);
}

char *sc_store_digest(ScStore *store, const char *text, GError **error)
{
    if (!sc_database_open(store, error))
        return NULL;

    g_auto(ScQuery) query = sc_query(store, "SELECT digest_key FROM home", NULL);

    if (sc_query_next(&query)) {
        const char *key = sc_query_text(&query, 0);

        return g_compute_hmac_for_string(G_CHECKSUM_SHA256, (const guchar *)key, strlen(key), text,
                                         -1);
    }
    if (sc_query_finish(&query, error))
        sc_database_fail_damaged(store, "its key is missing", error);
    return NULL;
}
