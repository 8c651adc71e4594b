#include "registry/registry.h"

#include "registry/limiter.h"
#include "store/sql.h"

/* `summary` is what a search shows, and NULL while nothing of the site is served. `words` shares
 * its row ids with `sites`, and holds their terms. `reports` has each install's latest report. */
static const char tables[] =
    "CREATE TABLE sites(id INTEGER PRIMARY KEY, name TEXT UNIQUE, domain TEXT, owner TEXT,"
    " record TEXT, summary TEXT);"
    "CREATE VIRTUAL TABLE words USING fts5(terms, detail = none);"
    "CREATE TABLE versions(hash TEXT PRIMARY KEY, site TEXT, name TEXT, operation TEXT,"
    " status TEXT, reasons TEXT, uploader TEXT, created_at INTEGER, live_at INTEGER);"
    "CREATE INDEX versions_by_site ON versions(site, name);"
    "CREATE INDEX versions_by_status ON versions(status);"
    "CREATE TABLE reports(hash TEXT, install TEXT, network TEXT, outcome TEXT, at INTEGER,"
    " ok_at INTEGER, PRIMARY KEY(hash, install));"
    "CREATE TABLE signatures(at INTEGER, digest TEXT, PRIMARY KEY(at, digest)) WITHOUT ROWID;";

static const ScStateLayout layout = {
    .file = "registry.db",
    .version = 1,
    .tables = tables,
    .loss = "everything will then have to be published again",
};

ScRegistry *sc_registry_open(const char *folder, const ScRegistryOptions *options, GError **error)
{
    g_autoptr(ScRegistry) registry = g_new0(ScRegistry, 1);

    registry->options = *options;
    registry->store = sc_store_open_as(folder, &layout);
    registry->limiter = sc_limiter_new();
    registry->stemmer = sc_stemmer_new(error);
    if (!registry->stemmer || !sc_database_open(registry->store, error))
        return NULL;
    return g_steal_pointer(&registry);
}

void sc_registry_free(ScRegistry *registry)
{
    if (!registry)
        return;
    sc_store_free(registry->store);
    sc_stemmer_free(registry->stemmer);
    sc_limiter_free(registry->limiter);
    g_free(registry);
}
