#include "extract/paths.h"

#include <string.h>

#include "base/text.h"
#include "html/document.h"

char *sc_markup_text(const char *html)
{
    if (!strpbrk(html, "<&"))
        return sc_text_collapse(html, -1);

    g_autoptr(ScDocument) document = sc_document_parse_text(html, NULL, NULL);

    return document ? sc_node_text(sc_document_visible(document)) : NULL;
}

ScJson *sc_recipe_path_get(const ScPath *path, const ScJson *root)
{
    return sc_path_get_reading(path, root, sc_markup_text);
}

ScJson *sc_recipe_path_lookup(const char *text, const ScJson *root)
{
    g_autoptr(ScPath) path = sc_path_parse(text, NULL);

    return path ? sc_recipe_path_get(path, root) : NULL;
}
