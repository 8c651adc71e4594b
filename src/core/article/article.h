/* A page's main text, without its menus, sidebars and footers. */
#pragma once

#include "html/document.h"

typedef struct {
    char *title;
    char *text;        /* paragraphs with blank lines between them, or Markdown */
    size_t characters; /* of the page's own text, not counting the marks that we add */
    bool runs_scripts; /* it has scripts, frames or a refresh, so a browser may show more */
} ScArticle;

/* Returns the page's title and main text; never NULL. Markdown keeps headings, lists, tables, code,
 * images and links, whose addresses are made absolute. */
ScArticle *sc_article_read(const ScDocument *document, bool as_markdown);
void sc_article_free(ScArticle *article);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScArticle, sc_article_free)
