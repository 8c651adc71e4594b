/* What one pass over a page's visible tree learns about each element. */
#pragma once

#include "html/document.h"
#include "selector/element.h"
#include "selector/likeness.h"
#include "selector/marks.h"
#include "selector/words.h"

typedef struct {
    const GPtrArray *marks; /* its ScMark, the cheapest first */
    guint kind;             /* equal for elements with the same tag and the same best name */
    guint lineage;          /* equal for elements whose ancestors are of the same kinds too */
    float prominence;       /* 1 in the page's content; less in its menus, sidebars and footers */
    bool is_advert;
    /* These are sums over all earlier nodes, so that the sum for a range is one subtraction. */
    guint32 texts_before, link_bytes_before, images_before;
    double weight_before;
} ScFacts;

typedef struct {
    const ScDocument *document;
    const ScNode *root;
    const ScNode *body;              /* the root if there is none */
    ScFacts *facts;                  /* indexed by node, with one more at the end */
    GHashTable *marks_by_attributes; /* owns the marks, which elements with like attributes share */
} ScLayout;

/* The layout borrows the document. */
ScLayout *sc_layout_new(const ScDocument *document);
void sc_layout_free(ScLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScLayout, sc_layout_free)

static inline const ScFacts *sc_facts(const ScLayout *layout, const ScNode *node)
{
    return &layout->facts[node->index];
}

/* These return the number of separate texts, the bytes of link text and the number of images, in
 * the nodes from `start` up to `end`. */
guint sc_layout_texts(const ScLayout *layout, const ScNode *start, const ScNode *end);
guint sc_layout_link_bytes(const ScLayout *layout, const ScNode *start, const ScNode *end);
guint sc_layout_images(const ScLayout *layout, const ScNode *start, const ScNode *end);

/* Returns the bytes of text in that range, counted for less in links and in the page's margins. */
double sc_layout_weight(const ScLayout *layout, const ScNode *start, const ScNode *end);

/* Whether one of the element's marks says what it is. */
bool sc_layout_is_named(const ScLayout *layout, const ScNode *node);

/* Whether a word of one of the element's marks is in the vocabulary. */
bool sc_layout_is_called(const ScLayout *layout, const ScNode *node, const char *vocabulary);

/* Whether the last word of one of its marks is in the vocabulary: a "result-list" is a list, and a
 * "list-item" is not. */
bool sc_layout_is_a(const ScLayout *layout, const ScNode *node, const char *vocabulary);

/* Whether the element is the word by which a page declares an advert, such as "Sponsored". */
bool sc_is_advert_label(const ScNode *node);
