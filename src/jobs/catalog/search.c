#include "catalog/search.h"

#include "base/text.h"
#include "base/url.h"
#include "catalog/listing.h"
#include "catalog/recognise.h"
#include "share/record.h"
#include "share/relevance.h"
#include "share/remote.h"
#include "store/bundled.h"
#include "store/sites.h"

#define REGISTRY_TIMEOUT_MS 5000
#define SERVER_TIMEOUT_MS 5000

/* More are asked for than are shown, because they also bring the health of installed sites. */
#define REGISTRY_MATCHES_FACTOR 4

static ScJson *ask_registry(ScRuntime *runtime, const ScSearch *search, size_t limit,
                            GError **error)
{
    g_autofree char *encoded = sc_percent_encode(search->text, -1);
    g_autofree char *target =
        g_strdup_printf("/v1/search?q=%s&limit=%zu", encoded, limit * REGISTRY_MATCHES_FACTOR);

    return sc_remote_get(runtime, target, REGISTRY_TIMEOUT_MS, error);
}

/* Appends an object with only those keys of `source`, since a registry's answer may hold
 * anything. */
static ScJson *append_keys(ScJson *array, const ScJson *source, const char *const *keys)
{
    ScJson *copy = sc_json_append_object(array);

    sc_json_merge_keys(copy, source, keys);
    return copy;
}

static void set_evidence(ScJson *operation, const ScJson *served, const ScJson *local)
{
    g_autoptr(ScJson) registry = sc_record_evidence(served);

    sc_json_set(operation, "registry", registry);
    if (local)
        sc_json_set(operation, "local", local);
    else
        sc_json_set_string(sc_json_set_object(operation, "local"), "status", "unknown");
}

/* Adds the registry's operations that the summary lacks. */
static void add_served_operations(ScJson *summary, const ScJson *served_site)
{
    static const char *const keys[] = {"name",     "signature", "description",
                                       "readOnly", "params",    NULL};
    const ScJson *served = sc_json_get(served_site, "operations");

    for (size_t i = 0; i < sc_json_length(served); i++) {
        const ScJson *entry = sc_json_at(served, i);
        const char *name = sc_json_get_string(entry, "name");

        if (!name || sc_record_find(summary, name))
            continue;

        ScJson *operation = append_keys(sc_json_get(summary, "operations"), entry, keys);

        sc_json_set_boolean(operation, "installed", false);
        set_evidence(operation, entry, NULL);
    }
}

static bool is_same_site(const ScJson *summary, const ScJson *other)
{
    return sc_text_equal(sc_json_get_string(summary, "name"), sc_json_get_string(other, "name")) &&
           sc_text_equal(sc_json_get_string(summary, "domain"),
                         sc_json_get_string(other, "domain"));
}

static const ScJson *find_same_site(const ScJson *summaries, const ScJson *summary)
{
    for (size_t i = 0; i < sc_json_length(summaries); i++) {
        if (is_same_site(sc_json_at(summaries, i), summary))
            return sc_json_at(summaries, i);
    }
    return NULL;
}

static void add_local(ScJson *summaries, ScStore *store, const ScSite *site, const ScJson *served)
{
    g_autoptr(ScJson) summary = sc_summary_of_site(site);
    const ScJson *served_site = find_same_site(served, summary);

    sc_listing_describe_source(store, site, summary);
    for (guint i = 0; i < site->operations->len; i++) {
        const ScOperation *operation = site->operations->pdata[i];
        g_autoptr(ScJson) local = sc_listing_local_evidence(store, site, operation);

        set_evidence(sc_json_at(sc_json_get(summary, "operations"), i),
                     sc_record_find(served_site, operation->name), local);
    }
    add_served_operations(summary, served_site);
    sc_json_append(summaries, summary);
}

static bool add_known_sites(ScJson *summaries, ScStore *store, const ScJson *served, GError **error)
{
    g_auto(GStrv) names = sc_sites_known_names(store, error);

    for (char **name = names; name && *name; name++) {
        g_autoptr(ScSite) site = sc_sites_load(store, *name, NULL);

        if (site)
            add_local(summaries, store, site, served);
    }
    return names;
}

static void add_served_sites(ScJson *summaries, const ScJson *served)
{
    static const char *const keys[] = {"name",        "domain",  "baseUrl", "displayName",
                                       "description", "aliases", NULL};

    for (size_t i = 0; i < sc_json_length(served); i++) {
        const ScJson *site = sc_json_at(served, i);
        const char *name = sc_json_get_string(site, "name");

        if (!name || !sc_site_name_check(name, NULL) || find_same_site(summaries, site))
            continue;

        ScJson *summary = append_keys(summaries, site, keys);

        sc_json_set_string(summary, "source", "registry");
        sc_json_set_array(summary, "operations");
        add_served_operations(summary, site);
    }
}

static void add_software(ScJson *summaries)
{
    for (const ScBundle *bundle = sc_bundles; bundle->name; bundle++) {
        g_autoptr(ScSite) site =
            bundle->kind == SC_BUNDLE_SOFTWARE ? sc_bundle_parse(bundle, NULL) : NULL;

        if (!site)
            continue;

        g_autoptr(ScJson) summary = sc_summary_of_site(site);

        sc_json_remove(summary, "domain");
        sc_json_remove(summary, "baseUrl");
        sc_json_set_string(summary, "source", "bundled");
        sc_json_set_boolean(summary, "needsBase", true);
        for (guint i = 0; i < site->operations->len; i++)
            set_evidence(sc_json_at(sc_json_get(summary, "operations"), i), NULL, NULL);
        sc_json_append(summaries, summary);
    }
}

/* Nothing is known yet of operations that are not installed, and saying so takes room. */
static void drop_evidence(const ScJson *operations)
{
    for (size_t i = 0; i < sc_json_length(operations); i++) {
        sc_json_remove(sc_json_at(operations, i), "registry");
        sc_json_remove(sc_json_at(operations, i), "local");
    }
}

/* Adds the bundled spec of the software that runs at the address, if any does. */
static void add_recognised(ScJson *matches, ScRuntime *runtime, const char *address,
                           const ScJson *summaries)
{
    gint64 timeout_ms = runtime->timeout_ms;

    runtime->timeout_ms = MIN(timeout_ms, SERVER_TIMEOUT_MS);

    g_autoptr(ScJson) software = sc_recognise(runtime, address, NULL);

    runtime->timeout_ms = timeout_ms;
    for (size_t i = 0; software && i < sc_json_length(summaries); i++) {
        const ScJson *summary = sc_json_at(summaries, i);

        if (!sc_json_get_boolean(summary, "needsBase") ||
            !sc_json_equal(sc_json_get(summary, "name"), sc_json_get(software, "name")))
            continue;

        ScJson *match = sc_json_append_object(matches);

        sc_json_merge(match, summary);
        sc_json_set(match, "baseUrl", sc_json_get(software, "base"));
        drop_evidence(sc_json_get(match, "operations"));
    }
}

static void set_next_step(ScJson *result, const ScJson *best)
{
    const char *name = sc_json_get_string(best, "name");
    const char *base =
        sc_json_get_boolean(best, "needsBase") ? sc_json_get_string(best, "baseUrl") : NULL;
    bool can_list = best && (base || !sc_json_get_boolean(best, "needsBase"));

    if (base)
        sc_json_set_printf(result, "next", "run `sitecall pull %s`", base);
    else if (!best)
        sc_json_set_string(result, "next",
                           "try fewer or broader words, or learn the site with "
                           "`sitecall learn URL`");
    else if (!can_list)
        sc_json_set_printf(result, "next",
                           "the user can install it for their own address: "
                           "sitecall pull %s --base URL",
                           name);
    else if (sc_text_equal(sc_json_get_string(best, "source"), "registry"))
        sc_json_set_printf(result, "next", "check its domain, then run `sitecall pull %s`", name);
    else
        sc_json_set_printf(result, "next", "run `sitecall ops %s`", name);

    ScJson *call = sc_json_set_object(result, "nextCall");

    sc_json_set_string(call, "tool", can_list ? "list_operations" : "list_sites");
    sc_json_set_string(sc_json_set_object(call, "args"), "site",
                       base       ? base
                       : can_list ? name
                                  : NULL);
}

ScJson *sc_catalog_search(ScRuntime *runtime, const char *query, size_t limit, GError **error)
{
    ScStore *store = sc_runtime_store(runtime, error);
    g_autoptr(ScStemmer) stemmer = store ? sc_stemmer_new(error) : NULL;
    g_autoptr(ScSearch) search = stemmer ? sc_search_new(stemmer, query, error) : NULL;

    if (!search)
        return NULL;

    g_autofree char *registry = sc_remote_url();
    g_autoptr(GError) fault = NULL;
    g_autoptr(ScJson) answer = registry ? ask_registry(runtime, search, limit, &fault) : NULL;
    g_autoptr(ScJson) summaries = sc_json_new_array();

    if (!add_known_sites(summaries, store, sc_json_get(answer, "matches"), error))
        return NULL;
    add_served_sites(summaries, sc_json_get(answer, "matches"));
    add_software(summaries);

    g_autoptr(ScJson) matches = sc_search_rank(search, summaries, limit);
    ScJson *result = sc_json_new_object();

    if (!sc_json_length(matches) && sc_names_a_server(query) && !runtime->only_sites)
        add_recognised(matches, runtime, query, summaries);
    sc_json_set_string(result, "query", query);
    sc_json_set(result, "matches", matches);
    sc_json_set_string(result, "registryError", fault ? fault->message : NULL);
    set_next_step(result, sc_json_at(matches, 0));
    return result;
}
