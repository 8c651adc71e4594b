#include "html/field.h"

#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "html/tree.h"

#define LIST_PREFIX "all:"

struct ScHtmlField {
    bool is_list;
    ScSelector *selector; /* NULL for the item itself */
    char *attribute;
};

/* Returns the @ of a trailing @attribute, or NULL if the spec has none. */
static char *find_attribute(char *spec)
{
    char *sign = strrchr(spec, '@');

    if (!sign || !sign[1] || (sign > spec && sign[-1] == '\\'))
        return NULL;
    for (const char *at = sign + 1; *at; at++) {
        if (!g_ascii_isalnum(*at) && !strchr("_:-", *at))
            return NULL;
    }
    return sign;
}

ScHtmlField *sc_html_field_parse(const char *spec, GError **error)
{
    g_autoptr(ScHtmlField) field = g_new0(ScHtmlField, 1);
    g_autofree char *text = g_strstrip(g_strdup(spec));

    field->is_list = g_str_has_prefix(text, LIST_PREFIX);

    char *css = field->is_list ? text + strlen(LIST_PREFIX) : text;
    char *sign = find_attribute(css);

    if (sign) {
        field->attribute = g_ascii_strdown(sign + 1, -1);
        *sign = '\0';
    }
    if (*g_strchug(css) && !(field->selector = sc_selector_parse(css, error)))
        return NULL;
    return g_steal_pointer(&field);
}

void sc_html_field_free(ScHtmlField *field)
{
    if (!field)
        return;
    sc_selector_free(field->selector);
    g_free(field->attribute);
    g_free(field);
}

bool sc_html_field_is_list(const ScHtmlField *field)
{
    return field->is_list;
}

const char *sc_html_field_attribute(const ScHtmlField *field)
{
    return field->attribute;
}

const ScNode *sc_html_field_find(const ScHtmlField *field, const ScNode *item)
{
    return field->selector ? sc_selector_first(field->selector, item) : item;
}

GPtrArray *sc_html_field_find_all(const ScHtmlField *field, const ScNode *item)
{
    if (field->selector)
        return sc_selector_all(field->selector, item);

    GPtrArray *nodes = g_ptr_array_new();

    g_ptr_array_add(nodes, (void *)item);
    return nodes;
}

static char *value_of(const ScHtmlField *field, const ScNode *node)
{
    static const char *const links[] = {"href", "src", NULL};
    static const char *const raw[] = {"script", "style", "textarea", NULL};

    if (!field->attribute) {
        bool is_raw = sc_node_tree(node)->is_source && sc_text_listed(node->name, raw);

        return is_raw ? sc_node_raw_text(node) : sc_node_text(node);
    }
    if (sc_text_listed(field->attribute, links))
        return sc_node_link(node, field->attribute);
    return g_strdup(sc_node_attribute(node, field->attribute));
}

char *sc_html_field_read(const ScHtmlField *field, const ScNode *item)
{
    const ScNode *node = sc_html_field_find(field, item);

    return node ? value_of(field, node) : NULL;
}

char **sc_html_field_read_all(const ScHtmlField *field, const ScNode *item)
{
    g_autoptr(GPtrArray) nodes = sc_html_field_find_all(field, item);
    g_autoptr(GStrvBuilder) values = g_strv_builder_new();

    for (size_t i = 0, bytes = 0; i < nodes->len && bytes <= SC_MAX_ANSWER_BYTES; i++) {
        g_autofree char *value = value_of(field, nodes->pdata[i]);

        if (value && *value) {
            g_strv_builder_add(values, value);
            bytes += strlen(value);
        }
    }
    return g_strv_builder_end(values);
}
