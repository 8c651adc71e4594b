#include "catalog/listing.h"

#include "base/clock.h"
#include "base/text.h"
#include "catalog/describe.h"
#include "store/facts.h"
#include "store/sites.h"

#define UNVERIFIED_NOTE "not verified on the live site"

ScJson *sc_listing_local_evidence(ScStore *store, const ScSite *site, const ScOperation *operation)
{
    g_autoptr(ScJson) record =
        sc_facts_get(store, SC_FACT_VERIFY, site->name, operation->name, NULL);
    const char *outcome = sc_json_get_string(record, "outcome");
    g_autofree char *hash = outcome ? sc_operation_hash(site->name, operation) : NULL;
    ScJson *evidence = sc_json_new_object();

    sc_json_set_string(evidence, "status", "unknown");
    if (outcome && sc_text_equal(sc_json_get_string(record, "hash"), hash)) {
        g_autofree char *at = sc_clock_to_iso(sc_json_get_integer(record, "at", 0));

        sc_json_set_string(evidence, "status", outcome);
        sc_json_set_string(evidence, "at", at);
    }
    return evidence;
}

/* Whether the operation was written without the live site, and has not yet passed `verify` here. */
static bool is_unverified(ScStore *store, const ScSite *site, const ScOperation *operation)
{
    if (!sc_text_equal(sc_json_get_string(operation->version, "status"), "unverified"))
        return false;

    g_autoptr(ScJson) evidence = sc_listing_local_evidence(store, site, operation);

    return !sc_text_equal(sc_json_get_string(evidence, "status"), "pass");
}

/* Returns what a bundled operation was tested on, with the date if that is a recording, or NULL. */
static char *tested_on(const ScOperation *operation)
{
    const ScJson *tested = sc_json_get(operation->version, "tested");
    const char *source = sc_json_get_string(tested, "on");
    const char *date = sc_json_get_string(tested, "date");

    return source && date ? g_strdup_printf("%s (%s)", source, date) : g_strdup(source);
}

/* Sets the entry's `tested` to an object with a text for each operation that has one. */
static void describe_tests(const ScSite *site, ScJson *entry)
{
    g_autoptr(ScJson) tests = sc_json_new_object();

    for (guint i = 0; i < site->operations->len; i++) {
        const ScOperation *operation = site->operations->pdata[i];
        g_autofree char *text = tested_on(operation);

        sc_json_set_string(tests, operation->name, text);
    }
    if (sc_json_length(tests))
        sc_json_set(entry, "tested", tests);
}

void sc_listing_describe_source(ScStore *store, const ScSite *site, ScJson *entry)
{
    guint pulled = 0;
    bool unverified = false;

    for (guint i = 0; i < site->operations->len; i++) {
        pulled += sc_operation_sharing(site, site->operations->pdata[i]) != NULL;
        unverified = unverified || is_unverified(store, site, site->operations->pdata[i]);
    }

    const char *installed_source =
        pulled > 0 && pulled == site->operations->len ? "pulled" : "user";

    sc_json_set_string(entry, "source",
                       sc_sites_installed(store, site->name) ? installed_source : "bundled");
    sc_json_set_string(entry, "note", unverified ? UNVERIFIED_NOTE : NULL);
}

static void describe_site(ScStore *store, const char *name, ScJson *entry)
{
    g_autoptr(GError) fault = NULL;
    g_autoptr(ScSite) site = sc_sites_load(store, name, &fault);

    sc_json_set_string(entry, "name", name);
    if (!site) {
        sc_json_set_string(entry, "error", fault->message);
        return;
    }
    sc_json_set_string(entry, "baseUrl", site->base_url);
    sc_json_set_integer(entry, "operations", site->operations->len);
    sc_listing_describe_source(store, site, entry);
    sc_json_set_string(entry, "description", site->description);
    describe_tests(site, entry);
}

ScJson *sc_listing_sites(ScStore *store, GError **error)
{
    g_auto(GStrv) names = sc_sites_known_names(store, error);

    if (!names)
        return NULL;

    ScJson *entries = sc_json_new_array();

    for (char **name = names; *name; name++) {
        if (sc_sites_installed(store, *name))
            describe_site(store, *name, sc_json_append_object(entries));
    }
    for (char **name = names; *name; name++) {
        if (!sc_sites_installed(store, *name))
            describe_site(store, *name, sc_json_append_object(entries));
    }
    return entries;
}

static void add_tasks(ScJson *tasks, ScJson *warnings, ScStore *store, const char *name)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(ScSite) site = sc_sites_load(store, name, &error);

    if (!site) {
        sc_json_append_string(warnings, error->message);
        return;
    }
    for (guint i = 0; i < site->operations->len; i++) {
        const ScOperation *op = site->operations->pdata[i];

        if (op->read_only)
            sc_json_append_printf(tasks, "%s/%s", name, op->name);
    }
}

ScJson *sc_listing_tasks(ScStore *store, GError **error)
{
    g_auto(GStrv) names = sc_sites_names(store, error);

    if (!names)
        return NULL;

    ScJson *result = sc_json_new_object();

    sc_json_set_string(result, "root", sc_store_home(store));

    ScJson *tasks = sc_json_set_array(result, "tasks");
    ScJson *warnings = sc_json_set_array(result, "warnings");

    for (char **name = names; *name; name++)
        add_tasks(tasks, warnings, store, *name);
    return result;
}

ScJson *sc_listing_operations(ScStore *store, const ScSite *site, const char *operation,
                              GError **error)
{
    const ScOperation *only = operation ? sc_site_find_operation(site, operation, error) : NULL;

    if (operation && !only)
        return NULL;

    ScJson *listing = sc_json_new_object();
    g_autofree char *notes = sc_sites_notes(store, site->name);

    sc_json_set_string(listing, "site", site->name);
    sc_json_set_string(listing, "baseUrl", site->base_url);
    sc_json_set_string(listing, "description", site->description);
    sc_json_set_string(listing, "notes", notes);

    ScJson *entries = sc_json_set_array(listing, "operations");

    for (guint i = 0; i < site->operations->len; i++) {
        const ScOperation *each = site->operations->pdata[i];

        if (only && each != only)
            continue;

        g_autoptr(ScJson) entry = sc_operation_summary(site, each);
        g_autofree char *tested = tested_on(each);

        sc_json_set_string(entry, "tested", tested);
        sc_json_set_string(entry, "note",
                           is_unverified(store, site, each) ? UNVERIFIED_NOTE : NULL);
        sc_json_append(entries, entry);
    }
    return listing;
}

ScJson *sc_listing_with_schemas(ScStore *store, const ScSite *site, const char *operation,
                                GError **error)
{
    ScJson *listing = sc_listing_operations(store, site, operation, error);
    const ScJson *summaries = sc_json_get(listing, "operations");

    for (size_t i = 0; i < sc_json_length(summaries); i++) {
        ScJson *summary = sc_json_at(summaries, i);
        g_autoptr(ScJson) description =
            sc_site_describe(site, sc_json_get_string(summary, "name"), NULL);

        sc_json_remove(summary, "params");
        sc_json_remove(summary, "signature");
        sc_json_set(summary, "inputSchema", sc_json_get(description, "params"));
        sc_json_set(summary, "output", sc_json_get(description, "output"));
    }
    return listing;
}
