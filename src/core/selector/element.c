#include "selector/element.h"

#include <string.h>

#include "base/text.h"
#include "html/grid.h"
#include "html/selector.h"
#include "selector/pattern.h"
#include "selector/words.h"

#define MAX_LABEL_BYTES 48
#define PROMPT "^(\\p{L}[^:：\\d]*(?::(?= )|：))."
#define TEXT_BOXES "date datetime-local email number tel text time url"

bool sc_tag_in(const ScNode *node, const char *vocabulary)
{
    return node && sc_vocabulary_has(vocabulary, node->name);
}

bool sc_has_own_text(const ScNode *node)
{
    for (const ScNode *child = node + 1; child < sc_node_end(node); child = sc_node_end(child)) {
        if (child->kind == SC_NODE_TEXT && child->text_length)
            return true;
    }
    return false;
}

const ScNode *sc_text_holder(const ScNode *node)
{
    for (const ScNode *child = sc_node_first_child(node); child;
         child = sc_node_next_sibling(child)) {
        if (child->text_length)
            return child->text_length == node->text_length ? child : NULL;
    }
    return NULL;
}

const ScNode *sc_text_wrapper(const ScNode *node, const ScNode *limit)
{
    while (node->parent && node->parent != limit && node->parent->text_length == node->text_length)
        node = node->parent;
    return node;
}

/* Whether an element that reads like a label has a value of its own: an empty cell or block after
 * its words, or a name before them, as in "<b>Maya</b> <span>says:</span>". */
static bool holds_own_value(const ScNode *label)
{
    const ScNode *first = sc_node_first_child(label);
    const ScNode *second = first ? sc_node_next_sibling(first) : NULL;

    if (!second || sc_tag_in(label, "dt label th"))
        return false;
    if (sc_node_is(label, "tr"))
        return true;
    return first->text_length > 1 && (second->is_block || second->text_length > 1);
}

const ScNode *sc_label_of(const ScNode *node)
{
    const ScNode *label = sc_node_previous_sibling(node);

    if (!label || !label->text_length || label->text_length > MAX_LABEL_BYTES ||
        holds_own_value(label))
        return NULL;

    const char *text = sc_node_text_data(label);
    bool is_caption = sc_tag_in(label, "dt label th") && !sc_node_is(node, label->name);

    bool is_prompt = text[label->text_length - 1] == ':' &&
                     strcspn(text, "0123456789:") == label->text_length - 1;

    return is_caption || is_prompt ? label : NULL;
}

bool sc_is_label(const ScNode *node)
{
    const ScNode *next = sc_node_next_sibling(node);

    return next && sc_label_of(next);
}

guint sc_prompt_length(const ScNode *text)
{
    g_autofree char *start =
        g_utf8_make_valid(sc_node_text_data(text), MIN(text->text_length, MAX_LABEL_BYTES));
    g_autofree char *prompt =
        strchr(start, ':') || strstr(start, "：") ? sc_part_cut(PROMPT, start) : NULL;

    return prompt ? (guint)strlen(prompt) : 0;
}

char *sc_box_value(const ScNode *node)
{
    const char *type = sc_node_is(node, "input") ? sc_node_attribute(node, "type") : NULL;
    const ScNode *chosen = sc_node_is(node, "select") ? sc_select_first(node, "[selected]") : NULL;

    if (chosen)
        return sc_node_text(chosen);
    return sc_node_is(node, "input") && (!type || sc_vocabulary_has(TEXT_BOXES, type))
               ? g_strdup(sc_node_attribute(node, "value"))
               : NULL;
}

bool sc_heads_row(const ScNode *node, const ScNode *row)
{
    bool is_linked_term = sc_node_is(node, "dt") && node->position == 1 && sc_node_find(node, "a");

    return node->parent == row && (sc_node_is(node, "th") || is_linked_term);
}

char **sc_headings_of(const ScNode *cell)
{
    int column = sc_grid_column_of(cell);

    return column < 0 || sc_grid_is_header(cell->parent)
               ? NULL
               : sc_grid_headings(cell->parent, (guint)column);
}

bool sc_has_heading(const ScNode *cell)
{
    g_auto(GStrv) headings = sc_headings_of(cell);

    return headings != NULL;
}

const ScNode *sc_child_at(const ScNode *parent, guint position)
{
    const ScNode *child = sc_node_first_child(parent);

    while (child && child->position < position)
        child = sc_node_next_sibling(child);
    return child;
}

bool sc_are_twins(const ScNode *one, const ScNode *other)
{
    return sc_node_is(one, other->name) &&
           sc_text_equal(sc_node_attribute(one, "class"), sc_node_attribute(other, "class"));
}

bool sc_have_one_form(const ScNode *one, const ScNode *other)
{
    return sc_text_form(sc_node_text_data(one), one->text_length) ==
           sc_text_form(sc_node_text_data(other), other->text_length);
}

const ScNode *sc_common_ancestor(const ScNode *one, const ScNode *other)
{
    while (!sc_node_contains(one, other))
        one = one->parent;
    return one;
}

GPtrArray *sc_nodes_of_one(const ScNode *node)
{
    GPtrArray *nodes = g_ptr_array_new();

    g_ptr_array_add(nodes, (void *)node);
    return nodes;
}

bool sc_nodes_equal(const GPtrArray *one, const GPtrArray *other)
{
    return one->len == other->len &&
           memcmp(one->pdata, other->pdata, one->len * sizeof *one->pdata) == 0;
}
