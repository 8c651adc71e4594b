#include "html/node.h"

#include <string.h>

#include "base/url.h"

bool sc_node_is(const ScNode *node, const char *name)
{
    return node && node->name[0] == name[0] && strcmp(node->name, name) == 0;
}

/* Returns the first element from `at` on within `parent`. Text nodes are leaves, so if `at` is a
 * child of `parent`, that element is one too. */
static const ScNode *element_from(const ScNode *at, const ScNode *parent)
{
    for (; at < sc_node_end(parent); at++) {
        if (sc_node_is_element(at))
            return at;
    }
    return NULL;
}

const ScNode *sc_node_first_child(const ScNode *node)
{
    return element_from(node + 1, node);
}

const ScNode *sc_node_next_sibling(const ScNode *node)
{
    return node->parent ? element_from(sc_node_end(node), node->parent) : NULL;
}

const ScNode *sc_node_previous_sibling(const ScNode *node)
{
    const ScNode *parent = node->parent;

    for (const ScNode *at = node; parent && --at != parent;) {
        while (at->parent != parent)
            at = at->parent;
        if (sc_node_is_element(at))
            return at;
    }
    return NULL;
}

const ScNode *sc_node_find(const ScNode *node, const char *name)
{
    for (const ScNode *inner = node + 1; inner < sc_node_end(node); inner++) {
        if (sc_node_is(inner, name))
            return inner;
    }
    return NULL;
}

const ScNode *sc_node_closest(const ScNode *node, const char *name)
{
    while (node && !sc_node_is(node, name))
        node = node->parent;
    return node;
}

const char *sc_node_attribute(const ScNode *node, const char *name)
{
    if (!node || !sc_node_is_element(node))
        return NULL;
    for (const ScAttribute *attribute = node->attributes; attribute->name; attribute++) {
        if (attribute->name[0] == name[0] && strcmp(attribute->name, name) == 0)
            return attribute->value;
    }
    return NULL;
}

bool sc_html_list_has(const char *list, const char *word, bool ignore_case)
{
    /* Most elements lack the class that is asked for, and this sees it far sooner. */
    if (!ignore_case && !strstr(list, word))
        return false;

    size_t length = strlen(word);

    for (const char *at = list; *at;) {
        const char *start = at;

        while (*at && !g_ascii_isspace(*at))
            at++;
        if (at == start)
            at++;
        else if ((size_t)(at - start) == length &&
                 (ignore_case ? g_ascii_strncasecmp : strncmp)(start, word, length) == 0)
            return true;
    }
    return false;
}

bool sc_node_has_word(const ScNode *node, const char *attribute, const char *word)
{
    const char *list = sc_node_attribute(node, attribute);

    return list && sc_html_list_has(list, word, !g_str_equal(attribute, "class"));
}

char *sc_node_link(const ScNode *node, const char *attribute)
{
    const char *link = sc_node_attribute(node, attribute);
    const char *base = link ? sc_node_base_url(node) : NULL;
    char *absolute = base ? sc_url_resolve(base, link) : NULL;

    return absolute ? absolute : g_strdup(link);
}

char *sc_node_text(const ScNode *node)
{
    return g_strndup(sc_node_text_data(node), node->text_length);
}

char *sc_node_raw_text(const ScNode *node)
{
    GString *text = g_string_new("");

    for (const ScNode *inner = node; inner < sc_node_end(node); inner++) {
        if (inner->kind == SC_NODE_TEXT)
            g_string_append(text, inner->data);
    }
    return g_string_free(text, FALSE);
}
