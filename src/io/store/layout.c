/* The tables of a home's state file. A change to them needs a new version, and a step in upgrade.c,
 * which also lists the columns that are sealed. */
#include "store/private.h"

#define SITE "site TEXT NOT NULL COLLATE NOCASE"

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
