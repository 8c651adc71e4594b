#include "registry/page.h"

#include "base/url.h"
#include "share/record.h"
#include "share/relevance.h"
#include "spec/params.h"

static const char style[] =
    ":root{color-scheme:light dark}"
    "body{font:16px/1.5 system-ui,sans-serif;max-width:52rem;margin:2rem auto;padding:0 1rem;"
    "overflow-wrap:anywhere}"
    "header{display:flex;flex-wrap:wrap;gap:1rem;align-items:center;justify-content:space-between}"
    "header>a{font-weight:600;font-size:1.2rem;color:inherit;text-decoration:none}"
    "input,button{font:inherit;padding:.25rem .6rem}"
    "article{border-top:1px solid #8884;margin-top:1rem;padding-top:1rem}"
    "h1{margin:1.5rem 0 0}h2{font-size:1.05rem;margin:0}p,ul{margin:.3rem 0}"
    "small{font-weight:400;opacity:.7;margin-left:.5rem}"
    "pre{background:#8882;padding:.6rem .8rem;white-space:pre-wrap}code{font-size:.9rem}";

/* Like printf, with each argument escaped. */
G_GNUC_PRINTF(2, 3)
static void put(GString *page, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(page, markup);
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

static const char *text_of(const ScJson *object, const char *key)
{
    return or_empty(sc_json_get_string(object, key));
}

static GString *begin_page(const char *title, const char *query)
{
    GString *page = g_string_new("<!doctype html><html lang=en><meta charset=utf-8>"
                                 "<meta name=viewport content='width=device-width'><style>");

    g_string_append(page, style);
    put(page,
        "</style><title>%s</title><header><a href='/'>sitecall registry</a><form action='/'>"
        "<input type=search name=q value='%s' maxlength=%d aria-label='Search' "
        "placeholder='words, domain or URL'> <button>Search</button></form></header><main>",
        title, query, SC_MAX_QUERY_CHARACTERS);
    return page;
}

static char *end_page(GString *page)
{
    return g_string_free(g_string_append(page, "</main></html>\n"), FALSE);
}

static void put_summary(GString *page, const ScJson *site)
{
    const ScJson *operations = sc_json_get(site, "operations");

    put(page, "<article><h2><a href='/sites/%s'>%s</a><small>%s</small></h2><p>%s</p><ul>",
        text_of(site, "name"), text_of(site, "name"), text_of(site, "domain"),
        text_of(site, "description"));
    for (size_t i = 0; i < sc_json_length(operations); i++)
        put(page, "<li><code>%s</code><small>%s</small>",
            text_of(sc_json_at(operations, i), "signature"),
            text_of(sc_json_at(operations, i), "status"));
    g_string_append(page, "</ul></article>");
}

char *sc_page_of_sites(const ScJson *listing)
{
    const ScJson *sites = sc_json_get(listing, "sites");
    const char *query = text_of(listing, "query");
    GString *page = begin_page("sitecall registry", query);

    for (size_t i = 0; i < sc_json_length(sites); i++)
        put_summary(page, sc_json_at(sites, i));
    if (sc_json_length(sites) == 0)
        put(page, "<article><p>%s</p></article>",
            *query ? "Nothing matches."
                   : "Nothing is here yet. Share a site with sitecall publish.");
    if (sc_json_get(listing, "next"))
        put(page, "<article><a rel=next href='/?after=%s'>More sites</a></article>",
            text_of(listing, "next"));
    return end_page(page);
}

static void put_operation(GString *page, const ScOperation *operation, const ScJson *entry)
{
    g_autofree char *signature = sc_operation_signature(operation);
    g_autofree char *origin = sc_url_origin(operation->request->url);

    put(page, "<article><h2><code>%s</code><small>%s, %d confirmed</small></h2><p>%s</p><ul>",
        signature, text_of(entry, "status"), (int)sc_json_get_integer(entry, "confirmations", 0),
        or_empty(operation->description));
    for (guint i = 0; i < operation->params->len; i++) {
        const ScParam *param = operation->params->pdata[i];

        if (param->description)
            put(page, "<li><code>%s</code>: %s", param->name, param->description);
    }
    put(page, "</ul><p>A %s by %s to <code>%s</code>%s.</p></article>",
        operation->read_only ? "read" : "write", operation->request->method, or_empty(origin),
        operation->learned_logged_in ? ", which needs a login" : "");
}

char *sc_page_of_site(const ScJson *record)
{
    g_autoptr(ScSite) site = sc_record_to_site(record, NULL);
    const char *name = text_of(record, "name");
    GString *page = begin_page(name, "");

    put(page, "<h1>%s<small>%s</small></h1><p>%s</p><pre>sitecall pull %s</pre>",
        *text_of(record, "displayName") ? text_of(record, "displayName") : name,
        text_of(record, "domain"), text_of(record, "description"), name);
    for (guint i = 0; site && i < site->operations->len; i++)
        put_operation(page, site->operations->pdata[i],
                      sc_json_at(sc_json_get(record, "operations"), i));
    if (*text_of(record, "notes"))
        put(page, "<article><h2>Notes</h2><pre>%s</pre></article>", text_of(record, "notes"));
    return end_page(page);
}

char *sc_page_of_error(const ScJson *failure)
{
    GString *page = begin_page("sitecall registry", "");

    put(page, "<article><p>Sorry: %s.</p></article>", text_of(failure, "error"));
    return end_page(page);
}
