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
    bool is_advert;         /* its markup declares it one */
    bool is_frame;          /* a text, or a box's value, that every contrasted page shows */
    bool has_fixed_prompt;  /* a text whose start, such as "Price:", they all show */
    /* These are sums over all earlier nodes, so that the sum for a range is one subtraction. */
    guint32 texts_before, link_bytes_before, images_before, varying_before;
    double weight_before;
} ScFacts;

typedef struct ScLayout ScLayout;

struct ScLayout {
    const ScDocument *document;
    const ScNode *root;
    const ScNode *body;              /* the root if there is none */
    const ScNode *dialog;            /* the content, where that stands in front of the page */
    ScFacts *facts;                  /* indexed by node, with one more at the end */
    GHashTable *marks_by_attributes; /* owns the marks, which elements with like attributes share */
    const ScLayout *next;            /* the ring of the pages that are read together */
};

/* The layout borrows the document. */
ScLayout *sc_layout_new(const ScDocument *document);
void sc_layout_free(ScLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScLayout, sc_layout_free)

/* Marks as the site's frame each text that all of the layouts have. It then weighs little. */
void sc_layouts_contrast(const GPtrArray *layouts);

/* Joins pages of one site, so that each layout answers for the nodes of all. */
void sc_layouts_join(const GPtrArray *layouts);

/* Returns the layout of the page that the node, or the end of a subtree, is in. */
static inline const ScLayout *sc_layout_of(const ScLayout *layout, const ScNode *node)
{
    while ((guintptr)node - (guintptr)layout->root > layout->root->size * sizeof *node)
        layout = layout->next;
    return layout;
}

static inline const ScFacts *sc_facts(const ScLayout *layout, const ScNode *node)
{
    const ScLayout *own = sc_layout_of(layout, node);

    return &own->facts[node - own->root];
}

/* These return the number of separate texts, the bytes of link text and the number of images, in
 * the nodes from `start` up to `end`. */
guint sc_layout_texts(const ScLayout *layout, const ScNode *start, const ScNode *end);
guint sc_layout_link_bytes(const ScLayout *layout, const ScNode *start, const ScNode *end);
guint sc_layout_images(const ScLayout *layout, const ScNode *start, const ScNode *end);

/* Returns the bytes of text in that range, counted for less in links and in the page's margins. */
double sc_layout_weight(const ScLayout *layout, const ScNode *start, const ScNode *end);

/* Whether all of the text in the element is frame. */
bool sc_layout_is_fixed(const ScLayout *layout, const ScNode *top);

/* Whether one of the element's marks says what it is. */
bool sc_layout_is_named(const ScLayout *layout, const ScNode *node);

/* Whether a word of one of the element's marks is in the vocabulary. */
bool sc_layout_is_called(const ScLayout *layout, const ScNode *node, const char *vocabulary);
