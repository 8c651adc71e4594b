#include "catalog/pull.h"

#include "base/spelling.h"
#include "base/text.h"
#include "catalog/listing.h"
#include "catalog/merge.h"
#include "catalog/recognise.h"
#include "catalog/relocate.h"
#include "learn/naming.h"
#include "policy/access.h"
#include "share/rebase.h"
#include "share/record.h"
#include "share/remote.h"
#include "share/rules.h"
#include "spec/params.h"
#include "store/bundled.h"
#include "store/facts.h"
#include "store/sites.h"

#define FROM_BUNDLE "bundled"

/* A spec on its way in. */
typedef struct {
    ScRuntime *runtime;
    ScStore *store;
    ScSite *site;
    ScJson *record; /* as the registry served it; NULL for a bundled one */
    const char *notes;
    char *from;
    ScJson *kept; /* the names of the user's own operations that stood in the way */
    ScJson *warnings;
} Arrival;

static void clear_arrival(Arrival *arrival)
{
    sc_site_free(arrival->site);
    sc_json_unref(arrival->record);
    g_free(arrival->from);
    sc_json_unref(arrival->kept);
    sc_json_unref(arrival->warnings);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arrival, clear_arrival)

static bool take_record(Arrival *arrival, const char *name, GError **error)
{
    arrival->notes = sc_json_get_string(arrival->record, "notes");
    arrival->site = sc_record_to_site(arrival->record, error);
    if (!arrival->site) {
        g_prefix_error(error, "the registry's spec of %s: ", name);
        return false;
    }
    return sc_text_equal_ascii_case(arrival->site->name, name) ||
           sc_fail(error, SC_ERROR_FORBIDDEN, "the registry was asked for %s and sent %s", name,
                   arrival->site->name);
}

static bool take_bundle(Arrival *arrival, const ScBundle *bundle, const ScPull *pull,
                        GError **error)
{
    if (bundle->kind == SC_BUNDLE_SOFTWARE && !pull->base_url) {
        sc_fail(error, SC_ERROR_INPUT, "%s is a spec for software, and needs an address",
                bundle->name);
        return sc_advise(error, "the user can give their own: sitecall pull %s --base URL",
                         bundle->name);
    }
    g_free(arrival->from);
    arrival->from = g_strdup(FROM_BUNDLE);
    arrival->notes = bundle->notes;
    arrival->site = sc_bundle_parse(bundle, error);
    return arrival->site;
}

static bool fail_unknown(const char *name, bool has_registry, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    for (const ScBundle *bundle = sc_bundles; bundle->name; bundle++)
        g_ptr_array_add(names, (void *)bundle->name);
    g_ptr_array_add(names, NULL);

    g_autofree char *hint = sc_did_you_mean(name, (const char *const *)names->pdata);

    sc_fail(error, SC_ERROR_UNKNOWN, "there is no site \"%s\" to pull%s%s", name,
            has_registry ? "" : ", and " SC_REGISTRY_VARIABLE " names no registry", hint);
    return sc_advise(error, "look for it with `sitecall search %s`", name);
}

/* The registry comes first, so that a team's own spec can go by a bundled one's name. */
static bool obtain(Arrival *arrival, const ScPull *pull, GError **error)
{
    const ScBundle *bundle = sc_bundle_find(pull->site);
    g_autoptr(GError) fault = NULL;

    arrival->from = sc_remote_url();
    if (arrival->from)
        arrival->record =
            sc_remote_get_site(arrival->runtime, pull->site, arrival->runtime->timeout_ms, &fault);
    if (arrival->record)
        return take_record(arrival, pull->site, error);
    if (fault && sc_error_code(fault) != SC_ERROR_UNKNOWN) {
        if (!bundle) {
            g_propagate_error(error, g_steal_pointer(&fault));
            return false;
        }
        sc_json_append_printf(arrival->warnings, "%s; the bundled spec was used", fault->message);
    }
    return bundle ? take_bundle(arrival, bundle, pull, error)
                  : fail_unknown(pull->site, arrival->from, error);
}

static void mark_shared(Arrival *arrival, const ScPull *pull, const char *base)
{
    g_autoptr(ScJson) spec = sc_site_to_json(arrival->site);
    g_autofree char *text = sc_json_to_pretty(spec);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    ScJson *shared = arrival->site->shared = sc_json_new_object();

    sc_json_set_string(shared, "from", arrival->from);
    sc_json_set_string(shared, "sha256", digest);
    sc_json_set_string(shared, "by", arrival->runtime->for_agent ? "agent" : NULL);
    sc_json_set_string(shared, "base", base);
    sc_json_set_string(shared, "name", pull->name ? pull->site : NULL);
}

static bool check_rules(Arrival *arrival, const char *base, GError **error)
{
    const ScSite *site = arrival->site;
    g_auto(GStrv) origins = sc_trusted_origins(base);
    const char *const *trusted = (const char *const *)origins;
    g_autoptr(ScJson) reasons = sc_json_new_array();

    for (guint i = 0; i < site->operations->len; i++)
        sc_rules_check_content(site->operations->pdata[i], reasons);
    if (!sc_rules_conclude(reasons, "the spec breaks the rules for shared specs", error))
        return sc_advise(error, "tell whoever runs the registry, or learn the site yourself");
    sc_rules_check_site(site, arrival->notes, trusted, reasons);
    for (guint i = 0; i < site->operations->len; i++)
        sc_rules_check_addresses(site->operations->pdata[i], trusted, reasons);
    return sc_rules_conclude(reasons, "the spec breaks the rules for shared specs", error) ||
           sc_advise(error, "if an origin is the user's own, they can give it with --base, or "
                            "list it in SITECALL_TRUSTED_ORIGINS");
}

static void drop_writes(ScSite *site)
{
    for (guint i = site->operations->len; i-- > 0;) {
        const ScOperation *operation = site->operations->pdata[i];

        if (!operation->read_only)
            sc_site_remove_operation(site, operation->name, NULL);
    }
}

static bool prepare(Arrival *arrival, const ScPull *pull, GError **error)
{
    g_autofree char *given = pull->base_url ? sc_base_url_parse(pull->base_url, error) : NULL;

    if (pull->base_url && !given) {
        g_prefix_error(error, "--base: ");
        return false;
    }
    if (!sc_site_name_check(pull->site, error) ||
        (pull->name && !sc_site_name_check(pull->name, error)) || !obtain(arrival, pull, error) ||
        !arrival->site)
        return false;

    ScSite *site = arrival->site;

    if (given && !sc_relocate(arrival->runtime, site, given, arrival->warnings, error))
        return false;
    if (pull->name) {
        g_free(site->name);
        site->name = g_ascii_strdown(pull->name, -1);
    }
    if (arrival->runtime->for_agent)
        drop_writes(site);
    if (site->operations->len == 0)
        return sc_fail(error, SC_ERROR_UNKNOWN, "%s has no operation to pull", pull->site);

    const char *base = given ? site->base_url : NULL;

    mark_shared(arrival, pull, base);
    return check_rules(arrival, base, error);
}

static bool install(ScSite *installed, void *user_data, GError **error)
{
    const Arrival *arrival = user_data;

    /* A bundled site of the same name gives way. */
    if (!sc_sites_installed(arrival->store, installed->name))
        g_ptr_array_set_size(installed->operations, 0);
    return sc_merge_pulled(installed, arrival->site, arrival->kept, error);
}

static bool was_kept(const Arrival *arrival, const ScOperation *operation)
{
    g_auto(GStrv) kept = sc_json_to_strv(arrival->kept);

    return g_strv_contains((const char *const *)kept, operation->name);
}

/* Forgets what was known about the operations that were replaced. */
static bool forget_earlier_versions(const Arrival *arrival, GError **error)
{
    const ScSite *site = arrival->site;

    for (guint i = 0; i < site->operations->len; i++) {
        const ScOperation *operation = site->operations->pdata[i];

        if (was_kept(arrival, operation))
            continue;
        if (!sc_facts_clear(arrival->store, SC_FACT_STALE, site->name, operation->name, error) ||
            !sc_facts_clear(arrival->store, SC_FACT_PROFILE, site->name, operation->name, error))
            return false;
    }
    return true;
}

static void list_operations(const Arrival *arrival, ScJson *entries)
{
    const ScSite *site = arrival->site;

    for (guint i = 0; i < site->operations->len; i++) {
        const ScOperation *operation = site->operations->pdata[i];

        if (was_kept(arrival, operation))
            continue;

        g_autofree char *signature = sc_operation_signature(operation);
        g_autoptr(ScJson) registry =
            sc_record_evidence(sc_record_find(arrival->record, operation->name));
        g_autoptr(ScJson) local = sc_listing_local_evidence(arrival->store, site, operation);
        ScJson *entry = sc_json_append_object(entries);

        sc_json_set_string(entry, "name", operation->name);
        sc_json_set_string(entry, "signature", signature);
        sc_json_set_boolean(entry, "readOnly", operation->read_only);
        sc_json_set(entry, "registry", registry);
        sc_json_set(entry, "local", local);
    }
}

static ScJson *pull_by_name(ScRuntime *runtime, const ScPull *pull, GError **error)
{
    g_auto(Arrival) arrival = {runtime, sc_runtime_store(runtime, error),
                               .kept = sc_json_new_array(), .warnings = sc_json_new_array()};
    g_autoptr(ScJson) result = sc_json_new_object();

    if (!arrival.store || !prepare(&arrival, pull, error) ||
        !sc_sites_change(arrival.store, arrival.site->name, arrival.site->base_url, install,
                         &arrival, error) ||
        !sc_sites_offer_notes(arrival.store, arrival.site->name, arrival.notes, error) ||
        !forget_earlier_versions(&arrival, error))
        return NULL;
    sc_json_set_string(result, "site", arrival.site->name);
    sc_json_set_string(result, "baseUrl", arrival.site->base_url);
    sc_json_set_string(result, "from", arrival.from);
    list_operations(&arrival, sc_json_set_array(result, "operations"));
    if (sc_json_length(arrival.kept) > 0) {
        sc_json_set(result, "kept", arrival.kept);
        sc_json_append_string(arrival.warnings, "your own operations of the same names were kept");
    }
    sc_json_set(result, "warnings", arrival.warnings);
    sc_json_set_printf(result, "next", "run `sitecall ops %s`", arrival.site->name);
    return g_steal_pointer(&result);
}

/* Returns {name, base, site}, where `site` is what the home calls that address, or may call it. */
static ScJson *recognise_and_name(ScRuntime *runtime, const char *address, GError **error)
{
    g_autoptr(ScJson) software = sc_recognise(runtime, address, error);
    g_autofree char *site = software ? sc_site_name_for(sc_runtime_store(runtime, NULL),
                                                        sc_json_get_string(software, "base"),
                                                        sc_json_get_string(software, "name"), error)
                                     : NULL;

    if (!site)
        return NULL;
    sc_json_set_string(software, "site", site);
    return g_steal_pointer(&software);
}

static ScJson *pull_software(ScRuntime *runtime, const ScJson *software, const char *name,
                             GError **error)
{
    const ScPull pull = {sc_json_get_string(software, "name"), sc_json_get_string(software, "base"),
                         name ? name : sc_json_get_string(software, "site")};

    return pull_by_name(runtime, &pull, error);
}

ScJson *sc_pull(ScRuntime *runtime, const ScPull *pull, GError **error)
{
    if (!sc_names_a_server(pull->site))
        return pull_by_name(runtime, pull, error);
    if (pull->base_url) {
        sc_fail(error, SC_ERROR_INPUT, "--base goes with a spec's name, not with an address");
        return NULL;
    }

    g_autoptr(ScJson) software = recognise_and_name(runtime, pull->site, error);

    return software ? pull_software(runtime, software, pull->name, error) : NULL;
}

static ScSite *pull_address_if_missing(ScRuntime *runtime, const char *address, GError **error)
{
    g_autoptr(ScJson) software = recognise_and_name(runtime, address, error);

    if (!software)
        return NULL;

    const char *name = sc_json_get_string(software, "site");
    g_autoptr(ScSite) installed = sc_runtime_load_site(runtime, name, NULL);

    if (installed && installed->shared)
        return g_steal_pointer(&installed);

    g_autoptr(ScJson) pulled = pull_software(runtime, software, NULL, error);

    return pulled ? sc_runtime_load_site(runtime, name, error) : NULL;
}

ScSite *sc_pull_if_missing(ScRuntime *runtime, const char *name, GError **error)
{
    if (sc_names_a_server(name) && !runtime->only_sites)
        return pull_address_if_missing(runtime, name, error);

    g_autoptr(GError) fault = NULL;
    ScSite *site = sc_runtime_load_site(runtime, name, &fault);

    if (site)
        return site;
    if (sc_error_code(fault) == SC_ERROR_UNKNOWN) {
        g_clear_error(&fault);

        g_autoptr(ScJson) pulled = sc_pull(runtime, &(ScPull){.site = name}, &fault);

        /* If the registry lacks it too, loading fails again and suggests the nearest local name. */
        if (pulled || sc_error_code(fault) == SC_ERROR_UNKNOWN)
            return sc_runtime_load_site(runtime, name, error);
    }
    g_propagate_error(error, g_steal_pointer(&fault));
    return NULL;
}
