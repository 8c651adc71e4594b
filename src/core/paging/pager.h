/* Gives an operation that was learned from a first page the param that asks for the others. */
#pragma once

#include "extract/answer.h"
#include "spec/spec.h"

/* Parses the value of --paging: NAME, NAME:page, NAME:offset, NAME:link, NAME=CSS@ATTRIBUTE or
 * NAME=PATH[~REGEX]. A bare NAME counts rows if it is named like an offset, and otherwise pages.
 * Anything else is SC_ERROR_INPUT. */
ScPaging *sc_paging_parse(const char *text, GError **error);

/* Returns an array of ScPaging: the ways in which the answer or the request may lead to a next
 * page, the likeliest first. None of them has a param yet. */
GPtrArray *sc_pager_guess(const ScOperation *op, ScAnswer *answer);

/* Returns the paging that leads from the request `first`, which gave `rows` rows, to the request
 * `later`: a number that went up by one, or by the number of rows. NULL if there is none. */
ScPaging *sc_pager_between(const ScRequest *first, const ScRequest *later, size_t rows);

/* Returns a copy of the operation with that paging, and with an optional param and a slot for it.
 * The slot goes where the answer's address for the next page differs from the answer's own, or else
 * to the request's value of the param's name. Paging with no param is named after that place.
 * Returns NULL if there is no such place. */
ScOperation *sc_pager_attach(const ScOperation *op, const ScPaging *paging, ScAnswer *answer);

/* Adjusts an operation that was learned from a later page. If the request for the `first` page had
 * no query key for the cursor, a call without a cursor will send none either, and not an empty
 * one. */
void sc_pager_imitate_first_page(ScOperation *op, const ScRequest *first);

/* Returns whether the operation's paging param counts rows and not pages. Its key in the request
 * may say so. Otherwise it does if `step`, the distance between its two examples, is a multiple of
 * `page_rows`. */
bool sc_pager_counts_rows(const ScOperation *op, gint64 step, size_t page_rows);
