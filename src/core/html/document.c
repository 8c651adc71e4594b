#include "html/document.h"

#include <string.h>

#include "base/bytes.h"
#include "base/limits.h"
#include "base/text.h"
#include "html/parser.h"
#include "html/selector.h"
#include "html/tree.h"

struct ScDocument {
    ScMarkup *markup;           /* NULL if there is an original */
    const ScDocument *original; /* of one that sc_document_without() made */
    char *url;
    /* Each tree is built when it is first asked for, because most callers read only one. */
    ScTree *visible;
    ScTree *source;
};

ScDocument *sc_document_parse(GBytes *bytes, const char *content_type, const char *url,
                              GError **error)
{
    size_t length = g_bytes_get_size(bytes);

    if (length > SC_MAX_PAGE_BYTES) {
        sc_fail(error, SC_ERROR_LIMIT, "the page is larger than the limit for HTML, %zu MiB",
                SC_MAX_PAGE_BYTES / SC_MIB);
        sc_advise(error, "ask the site for fewer rows on a page");
        return NULL;
    }

    g_autoptr(GBytes) decoded = sc_html_decode(bytes, content_type);
    const char *html = sc_bytes_data(decoded, &length);
    ScMarkup *markup = sc_markup_parse(html, length, error);

    if (!markup)
        return NULL;

    ScDocument *document = g_new0(ScDocument, 1);

    document->markup = markup;
    document->url = g_strdup(url);
    return document;
}

ScDocument *sc_document_parse_text(const char *html, const char *url, GError **error)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(html, strlen(html));

    return sc_document_parse(bytes, "text/html; charset=utf-8", url, error);
}

ScDocument *sc_document_without(const ScDocument *document, const char *selector, GError **error)
{
    g_autoptr(ScSelector) parsed = sc_selector_parse(selector, error);

    if (!parsed)
        return NULL;

    const ScNode *root = sc_document_visible(document);
    g_autoptr(GPtrArray) hidden = sc_selector_all(parsed, root);
    ScDocument *rest = g_new0(ScDocument, 1);

    rest->original = document->original ? document->original : document;
    rest->url = g_strdup(document->url);
    rest->visible = sc_tree_without(sc_node_tree(root), hidden);
    return rest;
}

void sc_document_free(ScDocument *document)
{
    if (!document)
        return;
    sc_tree_free(document->visible);
    sc_tree_free(document->source);
    sc_markup_free(document->markup);
    g_free(document->url);
    g_free(document);
}

const ScNode *sc_document_visible(const ScDocument *document)
{
    if (!document->visible)
        ((ScDocument *)document)->visible = sc_tree_new(document->markup, document->url, false);
    return document->visible->nodes;
}

const ScNode *sc_document_source(const ScDocument *document)
{
    if (document->original)
        return sc_document_source(document->original);
    if (!document->source)
        ((ScDocument *)document)->source = sc_tree_new(document->markup, document->url, true);
    return document->source->nodes;
}

const char *sc_document_url(const ScDocument *document)
{
    return document->url;
}

char *sc_document_title(const ScDocument *document)
{
    const ScNode *title = sc_node_find(sc_document_visible(document), "title");

    return title && !sc_node_closest(title, "svg") ? sc_node_text(title) : g_strdup("");
}

char *sc_html_text(const char *html)
{
    if (!strpbrk(html, "<&"))
        return sc_text_collapse(html, -1);

    g_autoptr(ScDocument) document = sc_document_parse_text(html, NULL, NULL);

    return document ? sc_node_text(sc_document_visible(document)) : NULL;
}
