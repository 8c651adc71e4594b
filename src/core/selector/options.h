/* The ways to reach a node from its row: by its own marks, tag, label or position, alone or after
 * those of a near ancestor. Private to this folder. */
#pragma once

#include "selector/layout.h"

typedef struct {
    char *css;
    int cost;      /* how unlikely it is to last. A meaningful class costs 2, a generated one 16 */
    bool is_named; /* it rests on the node's own name or label, wherever the node stands */
    bool is_labelled;
    bool needs_witness; /* its label is only the text before it, which may be this row's own */
} ScOption;

/* Returns an ScOption for each selector that may find the node from `top`, the cheapest first. */
GArray *sc_options_for(const ScLayout *layout, const ScNode *top, const ScNode *node);

/* Returns an ScOption for each compound that can stand for this one element. */
GArray *sc_compounds_of(const ScLayout *layout, const ScNode *node);

/* Returns the text before the node if it ends in a label, as in "by: <a>", or else NULL. */
const ScNode *sc_prompt_of(const ScNode *node);
