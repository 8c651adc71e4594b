/* The link from one page of a list to the following one. */
#pragma once

#include "html/document.h"

typedef struct {
    char *url; /* absolute, without a fragment */
    /* A field spec that reads such a link from the root, on this page and on the later ones, and
     * nothing on the last. NULL if no selector tells the link from its neighbours. */
    char *spec;
    bool is_declared; /* by rel="next" */
    bool is_numbered; /* it is the number after the current one */
    bool is_bare;     /* it is an arrow, with no word or class that calls it the next */
} ScNextLink;

/* Returns the link to the next page, or NULL if there is none or the document was parsed without
 * its address. */
ScNextLink *sc_suggest_next_link(const ScDocument *document);
void sc_next_link_free(ScNextLink *link);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScNextLink, sc_next_link_free)

/* Whether a label is one of those that pagers give their way onward. */
bool sc_label_says_next(const char *label);
