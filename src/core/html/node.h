/* The nodes of a parsed page. They belong to their document and never change.
 *
 * A tree is one array in document order, so a subtree is a range and no walk needs recursion:
 *
 *     for (const ScNode *inner = node + 1; inner < sc_node_end(node); inner++)
 *
 * Pointers into one tree compare as their places in the page do. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define SC_HTML_SPACES " \t\n\f\r"

typedef enum {
    SC_NODE_ROOT, /* the parent of <html> */
    SC_NODE_ELEMENT,
    SC_NODE_TEXT,
} ScNodeKind;

typedef struct {
    const char *name; /* lower case */
    const char *value;
} ScAttribute;

typedef struct ScNode ScNode;

struct ScNode {
    const char *name;     /* an element's tag in lower case; "" for other nodes */
    const ScNode *parent; /* NULL for the root */
    union {
        const ScAttribute *attributes; /* of an element or the root; ends with a NULL name */
        const char *data;              /* of a text node, with its white space as written */
    };
    guint32 index;       /* in the tree, where the root is 0; tables of nodes use it as key */
    guint32 size;        /* the nodes in its subtree, itself included */
    guint32 depth;       /* 0 for the root */
    guint32 position;    /* among its parent's elements, from 1 */
    guint32 child_count; /* its children that are elements */
    guint32 text_start;  /* where its text stands in that of the root, in bytes */
    guint32 text_length;
    guint8 kind;   /* an ScNodeKind */
    bool is_block; /* its text is set apart from the text around it */
};

/* Returns the place just past the node's subtree. */
static inline const ScNode *sc_node_end(const ScNode *node)
{
    return node + node->size;
}

static inline const ScNode *sc_node_root(const ScNode *node)
{
    return node - node->index;
}

static inline bool sc_node_is_element(const ScNode *node)
{
    return node->kind == SC_NODE_ELEMENT;
}

/* Returns whether `inner` is the node itself or lies below it. */
static inline bool sc_node_contains(const ScNode *node, const ScNode *inner)
{
    return inner >= node && inner < sc_node_end(node);
}

/* Returns whether the node, which may be NULL, is an element with that tag. */
bool sc_node_is(const ScNode *node, const char *name);

/* These step from element to element, passing over text. Each returns NULL where there is none. */
const ScNode *sc_node_first_child(const ScNode *node);
const ScNode *sc_node_next_sibling(const ScNode *node);
const ScNode *sc_node_previous_sibling(const ScNode *node);

/* Returns the first element below `node` with that tag, or NULL. */
const ScNode *sc_node_find(const ScNode *node, const char *name);

/* Returns the nearest element with that tag, from `node` itself upward, or NULL. */
const ScNode *sc_node_closest(const ScNode *node, const char *name);

/* Returns the attribute's value as written, or NULL if it is absent. `name` is in lower case, and
 * `node` may be NULL. */
const char *sc_node_attribute(const ScNode *node, const char *name);

/* Returns whether `list`, which has spaces between its words, holds `word`. */
bool sc_html_list_has(const char *list, const char *word, bool ignore_case);

/* Returns whether an attribute that is a list with spaces, such as class or rel, holds the word. */
bool sc_node_has_word(const ScNode *node, const char *attribute, const char *word);

/* Returns the attribute as an absolute address, or as written if it cannot be made one. Returns
 * NULL if it is absent. */
char *sc_node_link(const ScNode *node, const char *attribute);

/* Returns what links are resolved against: <base href>, else the page's address, else NULL. */
const char *sc_node_base_url(const ScNode *node);

/* Returns the text on one line: trimmed, with one space for each run of white space, each line
 * break and each edge of a block. It is never NULL. */
char *sc_node_text(const ScNode *node);

/* Returns the same text without copying it. It is `text_length` bytes long, with no NUL after
 * it. */
const char *sc_node_text_data(const ScNode *node);

/* Returns the subtree's text with its white space as written, for <script>, <textarea> and
 * <pre>. */
char *sc_node_raw_text(const ScNode *node);
