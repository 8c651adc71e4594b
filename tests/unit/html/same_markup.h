/* The check that the unit test and the fuzz target of skeletons share. */
#pragma once

#include <string.h>

#include "html/parser.h"

/* Lists the nodes, one on a line. Takes the markup. */
static inline char *list_markup(ScMarkup *markup)
{
    GString *list = g_string_new(NULL);

    for (guint i = 0; i < markup->nodes->len; i++) {
        const ScParsedNode *node = &g_array_index(markup->nodes, ScParsedNode, i);

        g_string_append_printf(list, node->name ? "%u <%s>" : "%u [%s]", node->depth,
                               node->name ? node->name : node->text);
        for (const ScAttribute *attribute =
                 &g_array_index(markup->attributes, ScAttribute, node->first_attribute);
             attribute->name; attribute++)
            g_string_append_printf(list, " [%s]=[%s]", attribute->name, attribute->value);
        g_string_append_c(list, '\n');
    }
    sc_markup_free(markup);
    return g_string_free(list, FALSE);
}

/* Asserts that the page gives the nodes that gumbo makes of all its characters. Returns whether
 * they came from its skeleton. */
static inline bool assert_same_markup(const char *page, size_t length)
{
    ScMarkup *whole = sc_markup_parse_whole(page, length, NULL);
    g_autofree char *expected = whole ? list_markup(whole) : NULL;
    ScMarkup *quick = expected ? sc_markup_parse(page, length, NULL) : NULL;
    bool used_skeleton = quick && quick->page;
    g_autofree char *found = quick ? list_markup(quick) : NULL;

    if (g_strcmp0(found, expected) != 0)
        g_printerr("the page: %s\n", page);
    g_assert_cmpstr(found, ==, expected);
    g_assert_true(!found || g_utf8_validate(found, -1, NULL));
    return used_skeleton;
}
