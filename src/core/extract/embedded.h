/* The data that a page carries for its scripts. docs/recipes.md lists the formats. */
#pragma once

#include "html/document.h"
#include "json/json.h"

/* The format of JSON that a page shows as text. */
#define SC_EMBEDDED_PRE "pre"

/* An object with a member for each format that the page has. */
ScJson *sc_embedded_read_all(const ScDocument *document);

/* Returns whether the page is little more than the JSON that it shows, as the pages of a browsable
 * API are. In any other page, such JSON is a code sample. */
bool sc_embedded_is_whole_page(const ScDocument *document);

/* A name that is no format's is SC_ERROR_INPUT. */
bool sc_embedded_check_source(const char *source, GError **error);

/* Some formats file their values in lists of our own making, such as JSON-LD's by type. This is
 * the number of keys that lead to those lists; 0 for a format without them, and for NULL. */
int sc_embedded_filing_depth(const char *source);
