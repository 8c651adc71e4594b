/* Finds the elements that show a text, whatever its case, spacing, bullets or Unicode form. */
#pragma once

#include "html/node.h"

typedef struct ScTextIndex ScTextIndex;

typedef struct {
    const ScNode *node;    /* the smallest element that shows the text */
    const char *attribute; /* the attribute that holds it; NULL if it is in the element's text */
    bool is_exact;         /* the element or attribute has nothing else */
} ScHit;

/* Indexes the text in the subtree of `top`. */
ScTextIndex *sc_text_index_new(const ScNode *top);
void sc_text_index_free(ScTextIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScTextIndex, sc_text_index_free)

/* Returns an ScHit for each place where the text stands as whole words, in page order. If some
 * elements have exactly that text, `only_exact` leaves out the others. */
GArray *sc_text_index_find(const ScTextIndex *index, const char *text, bool only_exact);

/* Returns an ScHit for each attribute that has the value. Links are compared in absolute form
 * too. */
GArray *sc_find_attribute_value(const ScNode *top, const char *value);
