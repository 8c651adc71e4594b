/* Gives an operation that was learned from a first page the param that asks for the others. */
#pragma once

#include "extract/answer.h"
#include "spec/spec.h"

/* The value of --paging: NAME, NAME:page, NAME:offset, NAME:link, NAME=CSS@ATTRIBUTE or
 * NAME=PATH[~REGEX]. A bare NAME counts rows if it is named like an offset, else pages. */
ScPaging *sc_paging_parse(const char *text, GError **error);

/* Of ScPaging: the ways in which the answer, or the request, may lead to a next page, the likeliest
 * first. None has a param yet. */
GPtrArray *sc_pager_guess(const ScOperation *op, ScAnswer *answer);

/* Returns the paging that leads from the request `first`, which gave `rows` rows, to the request
 * `later`: a number that went up by one, or by the number of rows. NULL if there is none. */
ScPaging *sc_pager_between(const ScRequest *first, const ScRequest *later, size_t rows);

/* A copy of the operation with that paging, and an optional param and a slot for it. The place is
 * where the answer's address for the next page differs from its own, else the request's value of
 * the param's name. Paging with no param is named after its place. NULL if there is no place. */
ScOperation *sc_pager_attach(const ScOperation *op, const ScPaging *paging, ScAnswer *answer);

/* For an operation learned from a later page: where the request for the `first` page had no query
 * key for the cursor, a call without one sends none either, and not an empty one. */
void sc_pager_imitate_first_page(ScOperation *op, const ScRequest *first);

/* For a param that counts, with an example: whether it counts rows. Its key in the request says so,
 * or else examples that lie `step` apart, when a page has `page_rows` rows. */
bool sc_pager_counts_rows(const ScOperation *op, gint64 step, size_t page_rows);
