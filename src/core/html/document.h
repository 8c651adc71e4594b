/* A page parsed as a browser parses it, within limits on time and memory. */
#pragma once

#include "base/error.h"
#include "html/node.h"

typedef struct ScDocument ScDocument;

/* Returns the label of the encoding that `content_type` declares, or else a <meta> element. Returns
 * NULL if neither names one that we know. */
char *sc_html_charset(GBytes *bytes, const char *content_type);

/* Returns the page as UTF-8. Its encoding is named by a byte order mark, else by `content_type`
 * (which may be NULL), else by <meta>; with none of them it is UTF-8. */
GBytes *sc_html_decode(GBytes *bytes, const char *content_type);

/* Returns whether the markup breaks off: it has no </body> or </html>, and ends inside a tag, a
 * comment, a script, or a container such as a list or a table. */
bool sc_html_looks_cut(GBytes *bytes);

/* Decodes the page as sc_html_decode() does, and parses it. `url` is the address that gave the
 * page, or NULL. A fragment that starts with a part of a table keeps its rows and cells. Fails only
 * with SC_ERROR_LIMIT: past SC_MAX_PAGE_BYTES, or on markup that costs far more time or memory than
 * its size explains. */
ScDocument *sc_document_parse(GBytes *bytes, const char *content_type, const char *url,
                              GError **error);

/* Parses a C string in the same way, as UTF-8 whatever its <meta> says. */
ScDocument *sc_document_parse_text(const char *html, const char *url, GError **error);

/* Returns a document whose visible tree also lacks what the selector finds in that of `document`.
 * It shares the parsed markup, so it must not outlive `document`. A bad selector is
 * SC_ERROR_INPUT. */
ScDocument *sc_document_without(const ScDocument *document, const char *selector, GError **error);

void sc_document_free(ScDocument *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScDocument, sc_document_free)

/* Returns the root of the tree that a person sees, which recipes read. It lacks script, style,
 * noscript and template elements, and those hidden by `hidden` or an inline style, with all they
 * hold. It keeps <head> with its <meta> and <link>, and <input type=hidden>. A declarative shadow
 * root stands in place of its host's children, with its slots filled. */
const ScNode *sc_document_visible(const ScDocument *document);

/* Returns the root of a second tree that lacks nothing but comments. Tokens and embedded data are
 * read from it. */
const ScNode *sc_document_source(const ScDocument *document);

/* Returns the address that was given at parsing, or NULL. */
const char *sc_document_url(const ScDocument *document);

/* Returns the text of <title>, or "" if there is none. */
char *sc_document_title(const ScDocument *document);

/* Returns the visible text of a piece of HTML, on one line; NULL past the limits on pages. */
char *sc_html_text(const char *html);
