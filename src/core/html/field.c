#include "html/field.h"

#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "base/url.h"
#include "html/field_parts.h"
#include "html/tree.h"

static const ScAlternative *alternative_at(const ScHtmlField *field, guint index)
{
    return field->alternatives->pdata[index];
}

bool sc_html_field_is_list(const ScHtmlField *field)
{
    return field->is_list;
}

const char *sc_html_field_attribute(const ScHtmlField *field)
{
    return alternative_at(field, 0)->attribute;
}

bool sc_html_field_check(const ScHtmlField *field, GError **error)
{
    if (field->fault)
        g_propagate_error(error, g_error_copy(field->fault));
    return !field->fault;
}

static const ScNode *start_of(const ScAlternative *alternative, const ScNode *item)
{
    return alternative->start ? sc_field_start_find(alternative->start, item) : item;
}

static const ScNode *first_of(const ScAlternative *alternative, const ScNode *item)
{
    const ScNode *start = start_of(alternative, item);

    return start && alternative->selector ? sc_selector_first(alternative->selector, start) : start;
}

static GPtrArray *all_of(const ScAlternative *alternative, const ScNode *item)
{
    const ScNode *start = start_of(alternative, item);

    if (start && alternative->selector)
        return sc_selector_all(alternative->selector, start);

    GPtrArray *nodes = g_ptr_array_new();

    if (start)
        g_ptr_array_add(nodes, (void *)start);
    return nodes;
}

/* Returns the text with a line feed at each edge of a block and nowhere else. `skipped` are
 * elements in page order, whose text is left out. */
static char *text_in_lines(const ScNode *node, const GPtrArray *skipped)
{
    GString *text = g_string_new(NULL);
    const ScNode *open = node;
    guint next = 0;

    for (const ScNode *inner = node + 1; inner < sc_node_end(node);) {
        for (; open != inner->parent; open = open->parent)
            g_string_append(text, open->is_block ? "\n" : "");
        g_string_append(text, inner->is_block ? "\n" : "");
        for (const char *at = inner->kind == SC_NODE_TEXT ? inner->data : ""; *at; at++)
            g_string_append_c(text, *at == '\n' ? ' ' : *at);
        while (skipped && next < skipped->len && (const ScNode *)skipped->pdata[next] < inner)
            next++;
        if (skipped && next < skipped->len && skipped->pdata[next] == inner)
            inner = sc_node_end(inner);
        else
            open = inner++;
    }
    return g_string_free(text, FALSE);
}

static char *text_without(const ScNode *node, const ScSelector *selector)
{
    g_autoptr(GPtrArray) skipped = selector ? sc_selector_all(selector, node) : g_ptr_array_new();

    for (const ScNode *child = selector ? NULL : sc_node_first_child(node); child;
         child = sc_node_next_sibling(child))
        g_ptr_array_add(skipped, (void *)child);

    g_autofree char *text = text_in_lines(node, skipped);

    return sc_text_collapse(text, -1);
}

static char *line_of(const ScNode *node, int number)
{
    g_autofree char *text = text_in_lines(node, NULL);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    int left = ABS(number);

    for (guint i = 0, count = g_strv_length(lines); i < count; i++) {
        g_autofree char *line = sc_text_collapse(lines[number > 0 ? i : count - 1 - i], -1);

        if (*line && --left == 0)
            return g_steal_pointer(&line);
    }
    return NULL;
}

static char *link_in(const ScNode *node, const char *attribute)
{
    const char *value = sc_node_attribute(node, attribute);

    if (!value)
        return NULL;

    g_autofree char *link = g_strstrip(g_strdup(value));

    /* An address in a srcset ends at a space, and may hold commas except at its end. */
    if (g_str_has_suffix(attribute, "srcset")) {
        size_t length = strcspn(link, SC_HTML_SPACES);

        while (length && link[length - 1] == ',')
            length--;
        link[length] = '\0';
    }

    const char *base = *link ? sc_node_base_url(node) : NULL;
    char *absolute = base ? sc_url_resolve(base, link) : NULL;

    return absolute ? absolute : g_steal_pointer(&link);
}

static char *whole_of(const ScNode *node, const char *attribute)
{
    static const char *const links[] = {"href", "src", NULL};
    static const char *const raw[] = {"script", "style", "textarea", NULL};

    if (!attribute) {
        bool is_raw = sc_node_tree(node)->is_source && sc_text_listed(node->name, raw);

        return is_raw ? sc_node_raw_text(node) : sc_node_text(node);
    }
    if (sc_text_listed(attribute, links))
        return sc_node_link(node, attribute);
    return g_strdup(sc_node_attribute(node, attribute));
}

static char *part_of(const ScAlternative *alternative, const ScNode *node)
{
    switch (alternative->part) {
    case SC_PART_OWN:
    case SC_PART_WITHOUT:
        return text_without(node, alternative->without);
    case SC_PART_LINE:
        return line_of(node, alternative->line);
    case SC_PART_LINK:
        return link_in(node, alternative->attribute);
    default:
        return whole_of(node, alternative->attribute);
    }
}

/* An empty src resolves to the page's own address, and a data: URI stands in for an image that has
 * not loaded. */
static bool is_stand_in(const ScAlternative *alternative, const ScNode *node)
{
    const char *value =
        alternative->attribute ? sc_node_attribute(node, alternative->attribute) : NULL;

    value = value ? value + strspn(value, SC_HTML_SPACES) : NULL;
    return value && (!*value || g_ascii_strncasecmp(value, "data:", strlen("data:")) == 0);
}

static char *value_of(const ScHtmlField *field, guint index, const ScNode *node)
{
    const ScAlternative *alternative = alternative_at(field, index);

    if (!node || (index + 1 < field->alternatives->len && is_stand_in(alternative, node)))
        return NULL;

    g_autofree char *text = part_of(alternative, node);
    ScRegexMatch match;

    if (!text || !alternative->match)
        return g_steal_pointer(&text);
    if (field->fault ||
        !sc_regex_search(alternative->match, text, strlen(text), 0, &match,
                         &((ScHtmlField *)field)->fault) ||
        !match.found)
        return NULL;
    return g_strndup(text + match.group_start, match.group_end - match.group_start);
}

/* Returns the index of the first alternative that has a value, or else of the last. */
static guint find_winner(const ScHtmlField *field, const ScNode *item)
{
    guint index = 0;

    for (; index + 1 < field->alternatives->len; index++) {
        g_autofree char *value =
            value_of(field, index, first_of(alternative_at(field, index), item));

        if (value && *value)
            break;
    }
    return index;
}

const ScNode *sc_html_field_find(const ScHtmlField *field, const ScNode *item)
{
    return first_of(alternative_at(field, find_winner(field, item)), item);
}

char *sc_html_field_read(const ScHtmlField *field, const ScNode *item)
{
    guint winner = find_winner(field, item);

    return value_of(field, winner, first_of(alternative_at(field, winner), item));
}

/* Alternatives that follow one another and read the same elements are tried element by element, so
 * that a list has both the images that are loaded and those that are not. */
static char *value_in_list(const ScHtmlField *field, guint first, const ScNode *node)
{
    for (guint i = first;
         i < field->alternatives->len &&
         g_str_equal(alternative_at(field, i)->place, alternative_at(field, first)->place);
         i++) {
        g_autofree char *value = value_of(field, i, node);

        if (value && *value)
            return g_steal_pointer(&value);
    }
    return NULL;
}

static char **values_of(const ScHtmlField *field, guint index, const GPtrArray *nodes)
{
    g_autoptr(GStrvBuilder) values = g_strv_builder_new();

    for (size_t i = 0, bytes = 0; i < nodes->len && bytes <= SC_MAX_ANSWER_BYTES; i++) {
        g_autofree char *value = value_in_list(field, index, nodes->pdata[i]);

        if (value) {
            g_strv_builder_add(values, value);
            bytes += strlen(value);
        }
    }
    return g_strv_builder_end(values);
}

static guint find_list_winner(const ScHtmlField *field, const ScNode *item)
{
    guint index = 0;

    for (; index + 1 < field->alternatives->len; index++) {
        g_autoptr(GPtrArray) nodes = all_of(alternative_at(field, index), item);
        g_auto(GStrv) values = values_of(field, index, nodes);

        if (*values)
            break;
    }
    return index;
}

GPtrArray *sc_html_field_find_all(const ScHtmlField *field, const ScNode *item)
{
    return all_of(alternative_at(field, find_list_winner(field, item)), item);
}

char **sc_html_field_read_all(const ScHtmlField *field, const ScNode *item)
{
    guint winner = find_list_winner(field, item);
    g_autoptr(GPtrArray) nodes = all_of(alternative_at(field, winner), item);

    return values_of(field, winner, nodes);
}
