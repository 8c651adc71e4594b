/* Where in its list a call stands, going by the paging param. */
#pragma once

#include "spec/spec.h"

/* Whether the param is a number that goes up, and not a value that the page before gives. */
bool sc_paging_counts(const ScPaging *paging);

/* The first page's number or offset. */
gint64 sc_paging_first(const ScOperation *op);

/* The number or offset that the arguments ask for, or -1 if they give something else. */
gint64 sc_page_number(const ScOperation *op, const ScJson *arguments);

bool sc_page_is_first(const ScOperation *op, const ScJson *arguments);

/* How many rows come before the page, or -1 if that cannot be told. */
gint64 sc_page_rows_before(const ScOperation *op, const ScJson *arguments);

/* The page number or offset after a page of that many rows; NULL for other kinds of paging. */
ScJson *sc_paging_count_on(const ScOperation *op, const ScJson *arguments, size_t rows);

/* Returns a copy of the arguments that asks for the page, or for the first if `page` is NULL. They
 * are not bound. */
ScJson *sc_page_arguments(const ScOperation *op, const ScJson *arguments, const ScJson *page);

/* Returns an operation that has the request for the later pages as its own. It borrows everything
 * from `op`, and is not freed. */
ScOperation sc_paging_later_view(const ScOperation *op);
