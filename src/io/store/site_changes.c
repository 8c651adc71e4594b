/* Adding, changing and removing specs. Each change is made under its site's lock. */
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "store/bundled.h"
#include "store/facts.h"
#include "store/heals.h"
#include "store/history.h"
#include "store/kept.h"
#include "store/lock.h"
#include "store/private.h"
#include "store/sessions.h"
#include "store/sites.h"
#include "store/store.h"

static bool forget_records(ScStore *store, const char *name, const char *operation, GError **error)
{
    return sc_facts_forget(store, name, operation, error) &&
           sc_kept_forget(store, name, operation, error) &&
           sc_heals_forget(store, name, operation, error) &&
           sc_history_forget(store, name, operation, error);
}

/* Whether a new spec at `base_url` would hide a bundled one that is for another site. */
static bool hides_bundled_site(ScStore *store, const char *name, const char *base_url)
{
    g_autoptr(ScSite) bundled =
        sc_sites_installed(store, name) ? NULL : sc_sites_load(store, name, NULL);

    return bundled && !sc_session_same_scope(bundled->base_url, base_url);
}

/* Saves the spec, after checking that it would load again. If it takes the name of a bundled site
 * at another address, that site's cool-down, verify records and history are forgotten. */
static bool write_spec(ScStore *store, const ScSite *site, GError **error)
{
    g_autofree char *text = sc_site_to_text(site);
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));

    if (strlen(text) > SC_MAX_SPEC_BYTES)
        return sc_fail(error, SC_ERROR_INPUT, "the spec of %s would be over the limit of %zu MiB",
                       site->name, SC_MAX_SPEC_BYTES / SC_MIB);

    g_autoptr(ScSite) reread = sc_site_parse(bytes, error);
    g_autofree char *path = sc_sites_path(store, site->name);

    if (!reread || (hides_bundled_site(store, site->name, site->base_url) &&
                    !forget_records(store, site->name, NULL, error)))
        return false;
    return sc_sites_write_file(store, path, text, error);
}

ScSite *sc_sites_load_at(ScStore *store, const char *name, const char *base_url, GError **error)
{
    bool exists = sc_sites_installed(store, name) || sc_bundle_find_public(name);

    if (!base_url || (exists && !hides_bundled_site(store, name, base_url)))
        return sc_sites_load(store, name, error);

    ScSite *site = sc_site_new();

    site->name = g_ascii_strdown(name, -1);
    site->base_url = g_strdup(base_url);
    return site;
}

static ScLock *lock_site(ScStore *store, const char *name, GError **error)
{
    if (!sc_site_name_check(name, error))
        return NULL;
    return sc_lock_take(store, "change", name, SC_HOLD_WAIT_MS, &store->context, error);
}

bool sc_sites_change(ScStore *store, const char *name, const char *base_url, ScSiteChange change,
                     void *user_data, GError **error)
{
    g_autoptr(ScLock) lock = lock_site(store, name, error);
    g_autoptr(ScSite) site = lock ? sc_sites_load_at(store, name, base_url, error) : NULL;

    if (!site)
        return false;

    /* A bundled site that is changed moves into the home, and its notes go with it. */
    bool moves = !sc_sites_installed(store, name) && site->operations->len > 0;
    g_autofree char *notes = moves ? sc_sites_notes(store, name) : NULL;

    return change(site, user_data, error) && write_spec(store, site, error) &&
           (!notes || sc_sites_offer_notes(store, name, notes, error));
}

static bool put_operation(ScSite *site, void *user_data, GError **error)
{
    const ScOperation *operation = user_data;
    const ScOperation *earlier = sc_site_find_operation(site, operation->name, NULL);

    if (earlier && operation->made_by_agent && !earlier->made_by_agent) {
        sc_fail(error, SC_ERROR_FORBIDDEN,
                "%s/%s is the user's own, and an agent may not replace it", site->name,
                operation->name);
        return sc_advise(error, "choose another name for the operation");
    }
    sc_site_put_operation(site, operation);
    return true;
}

bool sc_sites_put_operation(ScStore *store, const char *name, const char *base_url,
                            const ScOperation *operation, GError **error)
{
    if (operation->made_by_agent && hides_bundled_site(store, name, base_url)) {
        sc_fail(error, SC_ERROR_FORBIDDEN,
                "%s is a bundled site at another address, and an agent may not replace it", name);
        return sc_advise(error, "choose another name for the site");
    }
    return sc_sites_change(store, name, base_url, put_operation, (void *)operation, error) &&
           sc_facts_forget(store, name, operation->name, error);
}

typedef struct {
    const char *expected_hash;
    const ScOperation *operation;
} Replacement;

static bool replace_operation(ScSite *site, void *user_data, GError **error)
{
    const Replacement *replacement = user_data;
    const ScOperation *earlier = sc_site_find_operation(site, replacement->operation->name, error);
    g_autofree char *hash = earlier ? sc_operation_hash(site->name, earlier) : NULL;

    if (!earlier)
        return false;
    if (!sc_text_equal(hash, replacement->expected_hash))
        return sc_fail(error, SC_ERROR_FAILED, "%s/%s has changed meanwhile", site->name,
                       earlier->name);

    g_autoptr(ScOperation) operation = sc_operation_copy(replacement->operation);

    sc_operation_keep_restrictions(operation, site, earlier);
    sc_site_put_operation(site, operation);
    return true;
}

bool sc_sites_replace_operation(ScStore *store, const char *name, const char *expected_hash,
                                const ScOperation *operation, GError **error)
{
    Replacement replacement = {expected_hash, operation};

    return sc_sites_change(store, name, NULL, replace_operation, &replacement, error);
}

/* Returns the incoming spec, with the operations that only the installed one has. */
static ScSite *merge(ScStore *store, const ScSite *incoming, GError **error)
{
    g_autoptr(ScSite) installed = sc_sites_load(store, incoming->name, error);

    if (!installed)
        return NULL;
    if (!sc_session_same_scope(installed->base_url, incoming->base_url)) {
        sc_fail(error, SC_ERROR_INPUT, "the name \"%s\" belongs to the site at %s here",
                installed->name, installed->base_url);
        sc_advise(error, "use another name, or remove that site with `sitecall rm %s`",
                  installed->name);
        return NULL;
    }

    ScSite *site = sc_site_copy(incoming);

    for (guint i = 0; i < installed->operations->len; i++) {
        const ScOperation *operation = installed->operations->pdata[i];

        if (!sc_site_find_operation(incoming, operation->name, NULL))
            sc_site_adopt_operation(site, installed, operation);
    }
    return site;
}

bool sc_sites_install(ScStore *store, const ScSite *site, GError **error)
{
    g_autoptr(ScLock) lock = lock_site(store, site->name, error);

    if (!lock)
        return false;

    g_autoptr(ScSite) merged =
        sc_sites_installed(store, site->name) ? merge(store, site, error) : sc_site_copy(site);

    if (!merged || !write_spec(store, merged, error))
        return false;
    for (guint i = 0; i < site->operations->len; i++) {
        const ScOperation *operation = site->operations->pdata[i];

        if (!sc_facts_forget(store, site->name, operation->name, error))
            return false;
    }
    return true;
}

static bool remove_operation(ScSite *site, void *name, GError **error)
{
    return sc_site_remove_operation(site, name, error);
}

static bool remove_site(ScStore *store, const char *name, GError **error)
{
    g_autoptr(ScLock) lock = lock_site(store, name, error);
    g_autofree char *spec = sc_sites_path(store, name);
    g_autofree char *notes = sc_sites_notes_path(store, name);

    return lock && sc_sessions_log_out(store, name, NULL, error) && sc_file_remove(spec, error) &&
           sc_file_remove(notes, error);
}

/* The ledger stays: it guards against a repeated write whatever becomes of the spec. */
bool sc_sites_remove(ScStore *store, const char *name, const char *operation, GError **error)
{
    const ScBundle *bundle = sc_bundle_find_public(name);

    if (!sc_sites_installed(store, name)) {
        if (!bundle)
            return sc_sites_fail_unknown(store, name, error);
        sc_fail(error, SC_ERROR_INPUT, "%s ships with sitecall and cannot be removed",
                bundle->name);
        return sc_advise(error, "to end its session, run `sitecall logout %s`", bundle->name);
    }

    bool removed =
        operation ? sc_sites_change(store, name, NULL, remove_operation, (void *)operation, error)
                  : remove_site(store, name, error);

    return removed && forget_records(store, name, operation, error);
}
