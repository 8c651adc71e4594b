#include "share/record.h"

#include "base/text.h"
#include "base/url.h"
#include "spec/site.h"

static const char *const site_keys[] = {"name",    "baseUrl",      "displayName", "description",
                                        "aliases", "loginCookies", "pace",        NULL};

ScJson *sc_record_from_site(const ScSite *site, const char *notes)
{
    g_autoptr(ScJson) spec = sc_site_to_json(site);
    g_autofree char *domain = sc_url_domain(site->base_url);
    ScJson *record = sc_json_new_object();

    sc_json_merge_keys(record, spec, site_keys);
    sc_json_set_string(record, "domain", domain);
    sc_json_set_string(record, "notes", notes);
    return record;
}

static bool append_operation(ScJson *operations, const char *site, const ScJson *entry,
                             GError **error)
{
    const ScJson *served = sc_json_get(entry, "operation");
    const char *status = sc_json_get_string(entry, "status");
    /* Any status that this program does not know counts as unconfirmed. */
    bool was_confirmed = sc_text_equal(status, "live") || sc_text_equal(status, "degraded");
    g_autofree char *hash = sc_operation_json_hash(site, served);

    if (!sc_text_equal(hash, sc_json_get_string(entry, "hash"))) {
        sc_fail(error, SC_ERROR_FORBIDDEN, "operations[%zu] does not match its hash",
                sc_json_length(operations));
        return sc_advise(error, "it was changed on the way; tell whoever runs the registry");
    }

    ScJson *operation = sc_json_append_object(operations);

    sc_json_merge(operation, served);
    sc_json_remove(operation, "shared");

    ScJson *version = sc_json_set_object(operation, "version");

    sc_json_set_string(version, "hash", hash);
    sc_json_set_string(version, "status", was_confirmed ? status : "candidate");
    return true;
}

ScSite *sc_record_to_site(const ScJson *record, GError **error)
{
    const ScJson *entries = sc_json_get(record, "operations");
    const char *name = sc_json_get_string(record, "name");
    g_autoptr(ScJson) spec = sc_json_new_object();

    sc_json_merge_keys(spec, record, site_keys);

    ScJson *operations = sc_json_set_array(spec, "operations");

    for (size_t i = 0; name && i < sc_json_length(entries); i++) {
        if (!append_operation(operations, name, sc_json_at(entries, i), error))
            return NULL;
    }
    return sc_site_from_json(spec, error);
}

ScJson *sc_record_evidence(const ScJson *entry)
{
    static const char *const keys[] = {"hash", "status", "confirmations", "successRate",
                                       "lastOkAt"};
    ScJson *evidence = sc_json_new_object();

    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        const ScJson *value = sc_json_get(entry, keys[i]);

        if (sc_json_scalar_text(value))
            sc_json_set(evidence, keys[i], value);
        else
            sc_json_set_string(evidence, keys[i], "unknown");
    }
    return evidence;
}

const ScJson *sc_record_find(const ScJson *record, const char *operation)
{
    const ScJson *entries = sc_json_get(record, "operations");

    for (size_t i = 0; i < sc_json_length(entries); i++) {
        const ScJson *entry = sc_json_at(entries, i);
        const ScJson *whole = sc_json_get(entry, "operation");

        if (sc_text_equal(sc_json_get_string(whole ? whole : entry, "name"), operation))
            return entry;
    }
    return NULL;
}
