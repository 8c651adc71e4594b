/* Private to this folder: markup to a plain list of nodes. */
#pragma once

#include "base/error.h"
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

/* Parses valid UTF-8. Fails only with SC_ERROR_LIMIT. */
ScMarkup *sc_markup_parse(const char *html, size_t length, GError **error);

/* Gives the same result slowly, by handing gumbo every character. */
ScMarkup *sc_markup_parse_whole(const char *html, size_t length, GError **error);

void sc_markup_free(ScMarkup *markup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScMarkup, sc_markup_free)
