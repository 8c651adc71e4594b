/* Finding, listing and loading specs. */
#include "store/sites.h"

#include <string.h>

#include "base/limits.h"
#include "base/spelling.h"
#include "base/text.h"
#include "store/bundled.h"
#include "store/private.h"

#define FOLDER "sites"
#define SPEC_SUFFIX ".json"
#define NOTES_SUFFIX ".md"

static char *usual_path(const ScStore *store, const char *name, const char *suffix)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);

    return g_strconcat(store->home, "/" FOLDER "/", lower, suffix, NULL);
}

/* Returns the path of one of a site's files, or NULL if it has none. Our files are named in lower
 * case, but one that a person put there may not be. */
static char *find_file(const ScStore *store, const char *name, const char *suffix)
{
    if (!sc_site_name_check(name, NULL) || !sc_store_shows_site(store, name))
        return NULL;

    g_autofree char *path = usual_path(store, name, suffix);

    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&path);

    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GPtrArray) files = sc_folder_names(folder, NULL);

    for (guint i = 0; files && i < files->len; i++) {
        if (sc_text_equal_ascii_case(files->pdata[i], strrchr(path, '/') + 1))
            return g_build_filename(folder, files->pdata[i], NULL);
    }
    return NULL;
}

static char *file_path(const ScStore *store, const char *name, const char *suffix)
{
    char *found = find_file(store, name, suffix);

    return found ? found : usual_path(store, name, suffix);
}

char *sc_sites_path(const ScStore *store, const char *name)
{
    return file_path(store, name, SPEC_SUFFIX);
}

char *sc_sites_notes_path(const ScStore *store, const char *name)
{
    return file_path(store, name, NOTES_SUFFIX);
}

bool sc_sites_write_file(ScStore *store, const char *path, const char *text, GError **error)
{
    g_autofree char *folder = sc_store_folder(store, FOLDER, error);

    return folder && sc_file_replace(path, text, strlen(text), error);
}

bool sc_sites_installed(ScStore *store, const char *name)
{
    g_autofree char *path = find_file(store, name, SPEC_SUFFIX);

    return path;
}

static int compare_names(const void *one, const void *other, G_GNUC_UNUSED void *unused)
{
    return strcmp(one, other);
}

static gboolean add_name(void *name, G_GNUC_UNUSED void *unused, void *names)
{
    g_strv_builder_add(names, name);
    return FALSE;
}

static char **list_names(ScStore *store, const ScBundle *bundles, GError **error)
{
    g_autofree char *folder = g_build_filename(sc_store_home(store), FOLDER, NULL);
    g_autoptr(GPtrArray) files = sc_folder_names(folder, error);
    g_autoptr(GTree) sorted = g_tree_new_full(compare_names, NULL, g_free, NULL);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();

    if (!files)
        return NULL;
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *name = g_ascii_strdown(files->pdata[i], -1);

        if (!g_str_has_suffix(name, SPEC_SUFFIX))
            continue;
        name[strlen(name) - strlen(SPEC_SUFFIX)] = '\0';
        if (sc_site_name_check(name, NULL) && sc_store_shows_site(store, name))
            g_tree_insert(sorted, g_steal_pointer(&name), NULL);
    }
    for (const ScBundle *bundle = bundles; bundle && bundle->name; bundle++) {
        if (bundle->kind == SC_BUNDLE_PUBLIC && sc_store_shows_site(store, bundle->name))
            g_tree_insert(sorted, g_strdup(bundle->name), NULL);
    }
    g_tree_foreach(sorted, add_name, names);
    return g_strv_builder_end(names);
}

char **sc_sites_names(ScStore *store, GError **error)
{
    return list_names(store, NULL, error);
}

char **sc_sites_known_names(ScStore *store, GError **error)
{
    return list_names(store, sc_bundles, error);
}

bool sc_sites_fail_unknown(ScStore *store, const char *name, GError **error)
{
    g_auto(GStrv) names = sc_sites_known_names(store, error);

    if (!names)
        return false;

    g_autofree char *shown = sc_text_shorten(name, -1, SC_MAX_QUOTE_CHARACTERS);
    g_autofree char *hint = sc_did_you_mean(shown, (const char *const *)names);

    sc_fail(error, SC_ERROR_UNKNOWN, "there is no site \"%s\"%s", shown, hint);
    if (sc_bundle_find(name))
        return sc_advise(error,
                         "run `sitecall pull %s --base URL` with the address of your installation, "
                         "or see the other sites with `sitecall sites`",
                         shown);
    return sc_advise(error, "run `sitecall sites` to see the sites");
}

static GBytes *read_spec(ScStore *store, const char *name, GError **error)
{
    g_autofree char *path = find_file(store, name, SPEC_SUFFIX);

    if (path)
        return sc_file_read(path, SC_MAX_SPEC_BYTES, error);

    const ScBundle *bundle = sc_bundle_find_public(name);

    if (bundle && sc_store_shows_site(store, name))
        return g_bytes_new_static(bundle->spec, strlen(bundle->spec));
    sc_sites_fail_unknown(store, name, error);
    return NULL;
}

/* The site is named after its file, whatever name a copied spec has inside. */
static ScSite *parse_spec(ScStore *store, const char *name, GBytes *text, GError **error)
{
    ScSite *site = sc_site_parse(text, error);

    if (site) {
        g_free(site->name);
        site->name = g_ascii_strdown(name, -1);
    } else if (error) {
        g_autofree char *path = sc_sites_path(store, name);

        g_prefix_error(error, "%s: ", path);
        if (!sc_error_advice(*error))
            sc_advise(error, "mend that file, or remove the site with `sitecall rm %s`", name);
    }
    return site;
}

ScSite *sc_sites_load(ScStore *store, const char *name, GError **error)
{
    g_autoptr(GBytes) text = read_spec(store, name, error);

    return text ? parse_spec(store, name, text, error) : NULL;
}

static void clear_held_site(void *data)
{
    const ScHeldSite *held = data;

    sc_site_free((ScSite *)held->site);
    g_bytes_unref(held->text);
}

void sc_held_site_release(ScHeldSite *held)
{
    if (held)
        g_rc_box_release_full(held, clear_held_site);
}

/* The texts are compared, because a file's time can miss a quick change. */
ScHeldSite *sc_sites_hold(ScStore *store, const char *name, GError **error)
{
    if (!store->held_sites)
        store->held_sites = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                  (GDestroyNotify)sc_held_site_release);

    g_autoptr(GBytes) text = read_spec(store, name, error);
    g_autofree char *key = g_ascii_strdown(name, -1);
    ScHeldSite *held = g_hash_table_lookup(store->held_sites, key);

    if (text && held && g_bytes_equal(text, held->text))
        return g_rc_box_acquire(held);

    const ScSite *site = text ? parse_spec(store, name, text, error) : NULL;

    if (!site)
        return NULL;
    held = g_rc_box_new(ScHeldSite);
    *held = (ScHeldSite){site, g_steal_pointer(&text)};
    g_hash_table_insert(store->held_sites, g_steal_pointer(&key), held);
    return g_rc_box_acquire(held);
}
