#include "catalog/recognise.h"

#include "base/bytes.h"
#include "base/names.h"
#include "base/regex.h"
#include "base/text.h"
#include "catalog/relocate.h"
#include "share/rebase.h"
#include "store/bundled.h"
#include "transport/page.h"

bool sc_names_a_server(const char *text)
{
    return sc_regex_occurs("(?i)^(?:https?://\\S+|[^\\s/]+:\\d+(?:/\\S*)?)$", text, -1);
}

/* A page that merely has a program's name in its text must not be sent that program's POST. So such
 * a read is tried only where the page itself lies in the read's folder. */
static bool may_try(const ScSite *site, const ScUrl *page)
{
    const ScRequest *request = sc_site_first_triable(site)->request;
    g_autoptr(ScUrl) url = sc_url_parse(request->url, NULL);
    g_autofree char *folder = g_path_get_dirname(url->path);

    return sc_method_is_safe(request->method) || g_str_has_prefix(page->path, folder);
}

/* A program may be installed under the page's first folder, or at one of its usual paths. */
static GPtrArray *possible_bases(const ScSite *site, const ScUrl *page)
{
    GPtrArray *bases = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *folder = g_strndup(page->path, 1 + strcspn(page->path + 1, "/"));
    g_autoptr(GPtrArray) paths = g_ptr_array_new();

    for (char **path = site->base_paths; path && *path; path++)
        g_ptr_array_add(paths, *path);
    g_ptr_array_add(paths, folder);
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *url = g_strconcat(page->origin, paths->pdata[i], NULL);
        g_autofree char *base = sc_base_url_parse(url, NULL);

        if (base)
            sc_names_add(bases, base);
    }
    return bases;
}

static ScJson *try_bundle(ScRuntime *runtime, const ScBundle *bundle, const ScUrl *page)
{
    g_autoptr(ScSite) site = sc_bundle_parse(bundle, NULL);

    if (!site || !sc_site_first_triable(site) || !may_try(site, page))
        return NULL;

    g_autoptr(GPtrArray) bases = possible_bases(site, page);

    for (guint i = 0; i < bases->len; i++) {
        if (!sc_site_answers_at(runtime, site, bases->pdata[i], NULL))
            continue;

        ScJson *software = sc_json_new_object();

        sc_json_set_string(software, "name", bundle->name);
        sc_json_set_string(software, "base", bases->pdata[i]);
        return software;
    }
    return NULL;
}

ScJson *sc_recognise_page(ScRuntime *runtime, const char *url, GBytes *page)
{
    g_autoptr(ScUrl) address = sc_url_parse(url, NULL);
    size_t length = 0;
    const char *text = sc_bytes_data(page, &length);
    ScJson *software = NULL;

    for (const ScBundle *bundle = sc_bundles; address && bundle->name && !software; bundle++) {
        if (bundle->kind == SC_BUNDLE_SOFTWARE &&
            sc_text_find_ascii_case(text, (gssize)length, bundle->name))
            software = try_bundle(runtime, bundle, address);
    }
    return software;
}

/* A host and a port do not say which scheme they speak, and a server that wants TLS may still
 * answer plain HTTP, with an error. */
static ScResponse *fetch_page(ScClient *client, const char *address, GError **error)
{
    if (strstr(address, "://"))
        return sc_page_fetch(client, address, error);

    g_autofree char *secure = g_strconcat("https://", address, NULL);
    g_autofree char *plain = g_strconcat("http://", address, NULL);
    g_autoptr(ScResponse) response = sc_page_fetch(client, plain, NULL);

    if (response && response->status != 400)
        return g_steal_pointer(&response);
    return sc_page_fetch(client, secure, error);
}

ScJson *sc_recognise(ScRuntime *runtime, const char *address, GError **error)
{
    g_autoptr(ScClient) client = sc_client_new(runtime, NULL, NULL, error);

    if (!client)
        return NULL;

    client->names_itself = true;

    g_autoptr(ScResponse) page = fetch_page(client, address, error);
    ScJson *software = page ? sc_recognise_page(runtime, page->url, page->body) : NULL;

    if (page && !software) {
        g_autofree char *origin = sc_url_origin(page->url);

        sc_fail(error, SC_ERROR_UNKNOWN, "%s runs none of the programs that have a bundled spec",
                origin);
        sc_advise(error, "see what the site offers with `sitecall inspect %s`", origin);
    }
    return software;
}
