/* Private to this folder: a parsed page as a plain list of nodes, from which its trees are built.
 */
#pragma once

#include "html/node.h"

/* A node as parsed. It is small, because a page's nodes are made while gumbo's are still held. */
typedef struct {
    const char *name; /* an element's tag, with equal tags at the same address; NULL for text */
    const char *text; /* NULL for an element */
    guint32 first_attribute; /* in the markup's `attributes`; the list ends with a NULL name */
    guint32 depth;           /* 1 for <html> */
} ScParsedNode;

typedef struct {
    GArray *nodes;      /* ScParsedNode, in document order */
    GArray *attributes; /* ScAttribute; the first is the empty list that bare elements share */
    GStringChunk *strings;
    GString *page; /* holds the attributes that a skeleton left out; NULL if none was used */
} ScMarkup;

/* Returns one with no nodes. */
ScMarkup *sc_markup_new(void);
void sc_markup_free(ScMarkup *markup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScMarkup, sc_markup_free)

/* Returns the markup's nodes (ScParsedNode) in the order in which a browser draws them: a shadow
 * root's content in place of its host's children, and those inside the slots that they name. */
GArray *sc_markup_as_drawn(const ScMarkup *markup);
