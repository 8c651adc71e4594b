#include "catalog/pull.h"

#include "base/text.h"
#include "base/url.h"
#include "catalog/anonymous_call.h"
#include "catalog/listing.h"
#include "policy/access.h"
#include "share/rebase.h"
#include "share/record.h"
#include "share/remote.h"
#include "share/rules.h"
#include "store/bundled.h"
#include "store/facts.h"
#include "store/sessions.h"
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

    g_autofree char *hint = sc_text_did_you_mean(name, (const char *const *)names->pdata);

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

static const ScOperation *first_triable(const ScSite *site)
{
    for (guint i = 0; i < site->operations->len; i++) {
        if (sc_anonymous_call_is_possible(site->operations->pdata[i]))
            return site->operations->pdata[i];
    }
    return NULL;
}

static bool answers_at(const Arrival *arrival, const char *base, GError **error)
{
    g_autoptr(ScSite) site = sc_site_copy(arrival->site);

    site->shared = sc_json_new_object();
    sc_json_set_string(site->shared, "base", base);
    return sc_site_rebase(site, base, error) &&
           sc_anonymous_call(arrival->runtime, site, first_triable(site), error);
}

/* People give the address that they browse, but some software answers under a path of its own:
 * Wikipedia's MediaWiki is at /w. */
static char *locate(Arrival *arrival, const char *given)
{
    g_autofree char *origin = sc_url_origin(given);
    g_autoptr(GError) fault = NULL;

    if (!arrival->site->base_paths || !first_triable(arrival->site) ||
        answers_at(arrival, given, &fault))
        return g_strdup(given);

    ScClass class = sc_error_class(fault);

    for (char **path = arrival->site->base_paths;
         class != SC_CLASS_ERROR && class != SC_CLASS_AUTH && *path; path++) {
        g_autofree char *url = g_strconcat(origin, *path, NULL);
        g_autofree char *base = sc_base_url_parse(url, NULL);

        if (base && !sc_text_equal(base, given) && answers_at(arrival, base, NULL))
            return g_steal_pointer(&base);
    }

    g_autofree char *paths = g_strjoinv(" or ", arrival->site->base_paths);

    if (class == SC_CLASS_AUTH)
        sc_json_append_printf(arrival->warnings, "%s wants a login: see `sitecall login --help`",
                              given);
    else
        sc_json_append_printf(arrival->warnings,
                              "%s did not answer as expected (%s); if calls fail, pull again with "
                              "the right address in --base, whose path is usually %s",
                              given, fault->message, paths);
    return g_strdup(given);
}

/* An operation that stayed behind would pass the original site's rows off as the user's own. */
static bool check_movable(const ScSite *site, GError **error)
{
    for (guint i = 0; i < site->operations->len; i++) {
        const ScOperation *operation = site->operations->pdata[i];

        if (sc_url_same_origin(operation->request->url, site->base_url))
            continue;

        g_autofree char *origin = sc_url_origin(operation->request->url);

        sc_fail(error, SC_ERROR_INPUT, "--base cannot move %s: %s asks %s, which is not its base",
                site->name, operation->name, origin);
        return sc_advise(error,
                         "pull it without --base, or learn your own site with `sitecall learn`");
    }
    return true;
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
        !arrival->site || (given && !check_movable(arrival->site, error)))
        return false;

    ScSite *site = arrival->site;
    g_autofree char *base = given ? locate(arrival, given) : NULL;

    if (base && !sc_site_rebase(site, base, error))
        return false;
    if (base)
        g_clear_pointer(&site->aliases, g_strfreev);
    if (pull->name) {
        g_free(site->name);
        site->name = g_ascii_strdown(pull->name, -1);
    }
    if (arrival->runtime->for_agent)
        drop_writes(site);
    if (site->operations->len == 0)
        return sc_fail(error, SC_ERROR_UNKNOWN, "%s has no operation to pull", pull->site);
    mark_shared(arrival, pull, base);
    return check_rules(arrival, base, error);
}

/* A pull never replaces an operation that the user learned, and an agent's pull never replaces one
 * that a person pulled. */
static bool must_be_kept(const Arrival *arrival, const ScSite *installed,
                         const ScOperation *operation)
{
    const ScJson *sharing = sc_operation_sharing(installed, operation);

    return !sharing || (arrival->runtime->for_agent && !sc_json_get(sharing, "by"));
}

static bool is_withdrawn(const Arrival *arrival, const ScSite *installed,
                         const ScOperation *operation)
{
    const ScJson *earlier = sc_operation_sharing(installed, operation);

    return sc_text_equal(sc_json_get_string(earlier, "from"), arrival->from) &&
           sc_text_equal(sc_json_get_string(earlier, "name"),
                         sc_json_get_string(arrival->site->shared, "name"));
}

static void carry_over(Arrival *arrival, ScSite *merged, const ScSite *installed,
                       const ScOperation *operation)
{
    ScOperation *incoming = sc_site_find_operation(merged, operation->name, NULL);
    bool firm = must_be_kept(arrival, installed, operation);

    if (incoming && !firm) {
        sc_operation_keep_links(incoming, operation);
    } else if (firm || !is_withdrawn(arrival, installed, operation)) {
        if (incoming)
            sc_json_append_string(arrival->kept, operation->name);
        sc_site_adopt_operation(merged, installed, operation);
    }
}

static bool has_own_operations(const ScSite *site)
{
    for (guint i = 0; i < site->operations->len; i++) {
        if (!sc_operation_sharing(site, site->operations->pdata[i]))
            return true;
    }
    return false;
}

#define SWAP(Type, one, other) \
    G_STMT_START               \
    {                          \
        Type swapped_ = (one); \
        (one) = (other);       \
        (other) = swapped_;    \
    }                          \
    G_STMT_END

static bool install(ScSite *installed, void *user_data, GError **error)
{
    Arrival *arrival = user_data;
    g_autoptr(ScSite) merged = sc_site_copy(arrival->site);

    if (!sc_sites_installed(arrival->store, installed->name))
        g_ptr_array_set_size(installed->operations, 0);
    if (!sc_session_same_scope(installed->base_url, merged->base_url)) {
        sc_fail(error, SC_ERROR_INPUT,
                "the name \"%s\" belongs to %s here, and this spec is for %s", installed->name,
                installed->base_url, merged->base_url);
        return sc_advise(error, "choose another name with --as, or first run `sitecall rm %s`",
                         installed->name);
    }
    for (guint i = 0; i < installed->operations->len; i++)
        carry_over(arrival, merged, installed, installed->operations->pdata[i]);
    if (!has_own_operations(installed)) {
        SWAP(ScSite, *installed, *merged);
        return true;
    }
    /* The site's own keys stay the user's, except that the slower pace holds. */
    SWAP(GPtrArray *, installed->operations, merged->operations);
    SWAP(ScJson *, installed->shared, merged->shared);
    installed->min_interval_ms = MAX(installed->min_interval_ms, merged->min_interval_ms);
    if (merged->per_hour && (!installed->per_hour || merged->per_hour < installed->per_hour))
        installed->per_hour = merged->per_hour;
    return true;
}

static bool list_operations(const Arrival *arrival, ScJson *entries, GError **error)
{
    const ScSite *site = arrival->site;
    g_auto(GStrv) kept = sc_json_to_strv(arrival->kept);

    for (guint i = 0; i < site->operations->len; i++) {
        const ScOperation *operation = site->operations->pdata[i];

        if (g_strv_contains((const char *const *)kept, operation->name))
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
        if (!sc_facts_clear(arrival->store, SC_FACT_STALE, site->name, operation->name, error) ||
            !sc_facts_clear(arrival->store, SC_FACT_PROFILE, site->name, operation->name, error))
            return false;
    }
    return true;
}

ScJson *sc_pull(ScRuntime *runtime, const ScPull *pull, GError **error)
{
    g_auto(Arrival) arrival = {runtime, sc_runtime_store(runtime, error),
                               .kept = sc_json_new_array(), .warnings = sc_json_new_array()};
    g_autoptr(ScJson) result = sc_json_new_object();

    if (!arrival.store || !prepare(&arrival, pull, error) ||
        !sc_sites_change(arrival.store, arrival.site->name, arrival.site->base_url, install,
                         &arrival, error) ||
        !sc_sites_offer_notes(arrival.store, arrival.site->name, arrival.notes, error))
        return NULL;
    sc_json_set_string(result, "site", arrival.site->name);
    sc_json_set_string(result, "baseUrl", arrival.site->base_url);
    sc_json_set_string(result, "from", arrival.from);
    if (!list_operations(&arrival, sc_json_set_array(result, "operations"), error))
        return NULL;
    if (sc_json_length(arrival.kept) > 0) {
        sc_json_set(result, "kept", arrival.kept);
        sc_json_append_string(arrival.warnings, "your own operations of the same names were kept");
    }
    sc_json_set(result, "warnings", arrival.warnings);
    sc_json_set_printf(result, "next", "run `sitecall ops %s`", arrival.site->name);
    return g_steal_pointer(&result);
}

ScSite *sc_pull_if_missing(ScRuntime *runtime, const char *name, GError **error)
{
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
