/* Reads a page as one record, whose fields are selected from <body>. */
#pragma once

#include "selector/layout.h"
#include "table/table.h"

/* Returns the field spec for an element's attribute or, if that is NULL, for its text. The spec may
 * read a wrapper with the same text, and suits every joined page if any does. Returns NULL if no
 * selector finds the element. `cost` may be NULL. */
char *sc_record_spec(const ScLayout *layout, const ScNode *node, const char *attribute, int *cost);

/* Adds columns for the page's heading, labelled values and main text, and for whatever else differs
 * from the contrasted pages. `is_contrasted` says whether there are such pages. */
void sc_record_discover_columns(ScTable *record, const ScLayout *layout, bool is_contrasted);
