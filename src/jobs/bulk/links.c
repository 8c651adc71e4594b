#include "bulk/links.h"

#include "base/regex.h"
#include "base/text.h"
#include "base/url.h"
#include "call/call.h"
#include "dataset/address.h"
#include "spec/site.h"
#include "json/rows.h"

#define MAX_ROWS 100
#define PICTURE "(?i)\\.(?:avif|gif|jpe?g|png|svg|webp)(?:$|\\?)"

static ScJson *distinct_addresses(const ScSite *site, const ScJson *rows, const char *field,
                                  bool is_named)
{
    g_autoptr(ScJson) seen = sc_json_new_object();
    ScJson *urls = sc_json_new_array();

    for (size_t i = 0; i < MIN(sc_rows_count(rows), MAX_ROWS); i++) {
        const char *url = sc_json_get_string(sc_rows_at(rows, i), field);

        if (!url || sc_json_get(seen, url) || !sc_url_same_site(url, site->base_url) ||
            (!is_named && sc_regex_occurs(PICTURE, url, -1)))
            continue;
        sc_json_set_null(seen, url);
        sc_json_append_string(urls, url);
    }
    return urls;
}

/* The field with the most pages wins, since many rows may share an author's or a tag's. */
static ScJson *survey_rows(const ScSite *site, const ScJson *rows, const char *named)
{
    const ScJson *first = sc_rows_at(rows, 0);
    ScJson *best = sc_json_new_object();

    for (size_t i = 0; sc_json_key_at(first, i); i++) {
        const char *field = sc_json_key_at(first, i);
        g_autoptr(ScJson) urls = distinct_addresses(site, rows, field, named);
        g_autoptr(ScJson) examples = sc_json_new_array();
        g_autofree char *template = sc_address_generalize(urls, examples);

        if ((named && !sc_text_equal(named, field)) ||
            sc_json_length(examples) <= sc_json_length(sc_json_get(best, "examples")))
            continue;
        sc_json_set_string(best, "url", template);
        sc_json_set(best, "examples", examples);
    }
    return best;
}

ScJson *sc_links_survey(ScRuntime *runtime, const char *site_name, const char *operation,
                        const char *field, GError **error)
{
    g_autoptr(ScSite) site = sc_runtime_load_site(runtime, site_name, error);
    const ScOperation *op = site ? sc_site_find_operation(site, operation, error) : NULL;

    if (!op)
        return NULL;

    g_autoptr(ScJson) examples = sc_operation_examples(op);
    g_autoptr(ScJson) result =
        sc_call(runtime, site_name, operation, examples, &(ScCallOptions){0});

    if (!sc_json_get_boolean(result, "ok"))
        return g_steal_pointer(&result);

    g_autoptr(ScJson) survey = survey_rows(site, sc_json_get(result, "data"), field);

    if (sc_json_get(survey, "url"))
        return g_steal_pointer(&survey);
    sc_fail(error, SC_ERROR_INPUT, "%s of %s links its rows to pages of the site that are alike",
            field ? "no such field" : "no field", operation);
    sc_advise(error, "give the page's address with a {name} for what varies, and two values");
    return NULL;
}
