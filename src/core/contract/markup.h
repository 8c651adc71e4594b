/* What a contract says of the page in which an HTML recipe finds its rows, and the measures by
 * which misreading.h holds another page against that. */
#pragma once

#include "contract/digest.h"
#include "contract/sample.h"
#include "html/field.h"
#include "selector/layout.h"

#define SC_MAX_ROW_RATIO 3 /* between the lengths of two rows of one list */

/* Makes a contract's `page`, or returns NULL if the recipe finds no rows in one. */
ScJson *sc_markup_record(const ScRecipe *recipe, ScAnswer *answer);

/* Returns what holds for both. Either may be NULL. */
ScJson *sc_markup_merge(const ScJson *one, const ScJson *other);

/* Forgets where a field stands, once that has been settled anew. */
void sc_markup_forget_field(ScJson *contract, const char *name);

/* Whether the rows, of which there are some, stand where the contract's did. */
bool sc_markup_is_in_place(const ScJson *contract, const GPtrArray *rows);

/* Whether the element has a tag or a class that nothing in the contract's rows had. */
bool sc_markup_is_new(const ScJson *contract, const ScNode *node);

/* Digests the host-less start of an address, such as /item, which a list's rows share. */
ScDigest sc_markup_link_start(const char *url);

/* Digests the tag and the classes of an element and of its parent. */
ScDigest sc_markup_build(const ScNode *node);

/* Whether the last rows stand in a list of their own, under a heading. */
bool sc_markup_ends_in_offers(const GPtrArray *rows);

/* Counts the first row's siblings that are built as it is, and that the selector leaves out. */
guint sc_markup_count_left_out(const GPtrArray *rows);

/* How near the rows stand to the middle of the content, from 0 to 1. */
double sc_markup_prominence(const GPtrArray *rows, const ScLayout *layout);

/* Returns how many rows the page's main list has if it is another than ours, and else 0. */
guint sc_markup_count_rival_rows(const GPtrArray *rows, const ScLayout *layout);

/* Whether the page has its closing tags. */
bool sc_markup_has_ending(ScAnswer *answer);

bool sc_field_is_by_position(const ScField *field);

/* Returns the heading of the node's column or else its label, or NULL. */
char *sc_markup_heading(const ScNode *node, const ScNode *row);

/* Returns the parts of the row that only their position tells from the node's, with its own. */
GPtrArray *sc_markup_parts_like(const ScNode *node, const ScNode *row);

/* Returns NULL for a field that reads a list. */
ScHtmlField *sc_field_parse_single(const ScField *field);
