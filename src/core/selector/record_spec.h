/* Writes the field spec for one value of a page that is a record, selected from <body>. It rests on
 * the value's heading or caption where it has one, and otherwise on its markup. */
#pragma once

#include "selector/layout.h"

#define SC_MAX_DURABLE_COST 16 /* of a selector that rests on no position */
#define SC_MAX_VALUE_BYTES 300 /* more is a body of text */

/* Returns the field spec for an element's attribute or, if that is NULL, for its text. The spec may
 * read a wrapper with the same text, and suits every joined page if any does. Returns NULL if no
 * selector finds the element. `cost` may be NULL. */
char *sc_record_spec(const ScLayout *layout, const ScNode *node, const char *attribute, int *cost);

/* Whether the node is a cell under a heading, in a table of one row. */
bool sc_is_only_cell(const ScNode *node);
