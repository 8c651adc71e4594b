/* A folder with a state file, be it a home or a registry's. */
#include "store/store.h"

#include <errno.h>

#include "store/private.h"

#define ID_TIME_DIGITS 9
#define ID_RANDOM_DIGITS 3

static void finalize_statement(void *statement)
{
    sqlite3_finalize(statement);
}

ScStore *sc_store_open_as(const char *folder, const ScStateLayout *layout)
{
    ScStore *store = g_new0(ScStore, 1);

    store->home = g_canonicalize_filename(folder, NULL);
    store->layout = layout;
    store->statements = g_hash_table_new_full(NULL, NULL, NULL, finalize_statement);
    return store;
}

void sc_store_free(ScStore *store)
{
    if (!store)
        return;
    sc_database_close(store);
    sc_cipher_free(store->cipher);
    g_hash_table_unref(store->statements);
    g_clear_pointer(&store->held_sites, g_hash_table_unref);
    g_free(store->home);
    g_free(store);
}

void sc_store_heed_cancel(ScStore *store, const ScContext *context)
{
    if (store && context)
        store->context.cancel = context->cancel;
}

void sc_store_limit_sites(ScStore *store, char **const *names)
{
    if (store)
        store->only_sites = names;
}

bool sc_store_shows_site(const ScStore *store, const char *name)
{
    if (!store->only_sites || !*store->only_sites)
        return true;
    for (char **shown = *store->only_sites; *shown; shown++) {
        if (name && g_ascii_strcasecmp(*shown, name) == 0)
            return true;
    }
    return false;
}

const char *sc_store_home(const ScStore *store)
{
    return store->home;
}

char *sc_store_folder(ScStore *store, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(store->home, name, NULL);

    if (g_mkdir_with_parents(path, SC_PRIVATE_FOLDER) == 0)
        return g_steal_pointer(&path);
    sc_file_fail("make the folder", path, errno, error);
    return NULL;
}

char *sc_store_new_id(char prefix)
{
    static const char digits[] = G_CSET_DIGITS G_CSET_a_2_z;
    const int base = sizeof digits - 1;
    char id[1 + ID_TIME_DIGITS + ID_RANDOM_DIGITS + 1] = {prefix};
    gint64 time = sc_clock_now();

    for (int i = ID_TIME_DIGITS; i > 0; i--, time /= base)
        id[i] = digits[time % base];
    for (int i = 1; i <= ID_RANDOM_DIGITS; i++)
        id[ID_TIME_DIGITS + i] = digits[g_random_int_range(0, base)];
    return g_strdup(id);
}
