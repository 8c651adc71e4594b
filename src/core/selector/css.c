#include "selector/css.h"

#include "html/selector.h"
#include "selector/signature.h"

char *sc_css_tag(const ScNode *node)
{
    GString *css = g_string_new("");

    sc_selector_append_name(css, node->name);
    return g_string_free(css, FALSE);
}

char *sc_css_placed_tag(const ScNode *node)
{
    g_autofree char *tag = sc_css_tag(node);

    return node->parent->child_count > 1 ? g_strdup_printf("%s:nth-child(%u)", tag, node->position)
                                         : g_steal_pointer(&tag);
}

char *sc_css_attribute_test(const char *attribute, const char *sign, const char *value)
{
    GString *css = g_string_new("");

    g_string_printf(css, "[%s%s", attribute, sign);
    sc_selector_append_string(css, value);
    return g_string_free(g_string_append_c(css, ']'), FALSE);
}

char *sc_css_text_test(const char *name, const char *text, size_t length)
{
    g_autofree char *value = g_strndup(text, length);
    GString *css = g_string_new(name);

    g_string_append_c(css, '(');
    sc_selector_append_string(css, value);
    return g_string_free(g_string_append_c(css, ')'), FALSE);
}

char *sc_css_text_is(const ScNode *node)
{
    return sc_css_text_test(":text-is", sc_node_text_data(node), node->text_length);
}

char *sc_css_link_test(const ScNode *node)
{
    const char *address = sc_node_is(node, "a") ? sc_node_attribute(node, "href") : NULL;
    g_autofree char *stem = address ? g_strndup(address, sc_link_stem_length(address)) : NULL;

    return stem && *stem ? sc_css_attribute_test("href", "^=", stem) : NULL;
}

char *sc_css_field_spec(const char *css, const char *attribute)
{
    return g_strconcat(css, attribute ? "@" : NULL, attribute, NULL);
}
