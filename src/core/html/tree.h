/* Private to this folder: the array of nodes, and what they share. */
#pragma once

#include "html/markup.h"

typedef struct {
    guint serial; /* tells this tree from every other, also one made later at the same address */
    bool is_source;
    char *base_url;
    char *text;
    GHashTable *grids;   /* by table; NULL until grid.c is asked for one */
    char *last_selector; /* that sc_select_all() found something for, from the root */
    GPtrArray *last_matches;
    ScNode nodes[];
} ScTree;

/* Builds a tree that borrows the markup's strings and attributes. Unless `is_source`, what a person
 * does not see is left out. */
ScTree *sc_tree_new(const ScMarkup *markup, const char *url, bool is_source);

/* Builds a copy of a visible tree without these elements of it, which are in page order. */
ScTree *sc_tree_without(const ScTree *whole, const GPtrArray *elements);
void sc_tree_free(ScTree *tree);

static inline const ScTree *sc_node_tree(const ScNode *node)
{
    return (const void *)((const char *)sc_node_root(node) - offsetof(ScTree, nodes));
}
