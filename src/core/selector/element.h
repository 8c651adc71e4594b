/* Questions about an element that its tag, its text and its neighbours answer. */
#pragma once

#include "html/node.h"

#define SC_HEADING_TAGS "h1 h2 h3 h4 h5 h6"
#define SC_EMPHASIS_TAGS "b big br em font i mark s small strong sub sup u wbr"

/* Whether the element's tag is in the vocabulary (see words.h). False for NULL. */
bool sc_tag_in(const ScNode *node, const char *vocabulary);

/* Whether the element has text outside its child elements. */
bool sc_has_own_text(const ScNode *node);

/* Returns the child element that holds all of the node's text, or NULL. */
const ScNode *sc_text_holder(const ScNode *node);

/* Returns the outermost element below `limit` (which may be NULL) that has no text but the node's.
 * That may be the node itself. */
const ScNode *sc_text_wrapper(const ScNode *node, const ScNode *limit);

/* Returns the sibling before the element if that labels it, as a <dt> or "Price:" does, or NULL. */
const ScNode *sc_label_of(const ScNode *node);

/* Whether the element labels the sibling after it. */
bool sc_is_label(const ScNode *node);

/* Returns the length of the words and the colon that a text starts with, as in "Price: 4", or 0. */
guint sc_prompt_length(const ScNode *text);

/* Returns what a text box or a <select> holds, or NULL for any other node. */
char *sc_box_value(const ScNode *node);

/* Whether the element is the row's own <th>, or the linked <dt> that starts it. Either is a value,
 * though it looks like a label. */
bool sc_heads_row(const ScNode *node, const ScNode *row);

/* Returns the headings over a table cell's column, from the top down, or NULL. */
char **sc_headings_of(const ScNode *cell);
bool sc_has_heading(const ScNode *cell);

/* Returns the child element at a position, counted from 1, or NULL. */
const ScNode *sc_child_at(const ScNode *parent, guint position);

/* Whether two elements have the same tag and classes. The first may be NULL. */
bool sc_are_twins(const ScNode *one, const ScNode *other);

/* Whether their texts have one form: see sc_text_form(). */
bool sc_have_one_form(const ScNode *one, const ScNode *other);

/* Returns the smallest element that contains both nodes. */
const ScNode *sc_common_ancestor(const ScNode *one, const ScNode *other);

/* Returns a new array that holds just this node. */
GPtrArray *sc_nodes_of_one(const ScNode *node);

/* Whether two arrays, which are not empty, hold the same nodes in the same order. */
bool sc_nodes_equal(const GPtrArray *one, const GPtrArray *other);

static inline const ScNode *sc_node_at(const GPtrArray *nodes, guint index)
{
    return nodes->pdata[index];
}

static inline const ScNode *sc_last_node(const GPtrArray *nodes)
{
    return nodes->pdata[nodes->len - 1];
}

/* Returns the index of sample `i` of `count`, when they are spread evenly over `total` items and
 * include the first and the last. */
static inline guint sc_spread(guint i, guint count, guint total)
{
    return count > 1 ? (guint)((guint64)i * (total - 1) / (count - 1)) : 0;
}
