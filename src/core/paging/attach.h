/* Gives an operation a paging param at one place of its request. */
#pragma once

#include "paging/rows.h"

typedef struct {
    char *const *at;
    const char *before, *after; /* the text around the param's value there; NULL for none */
    const ScRequest *model;     /* a request for another page, whose path and members it may need */
    bool copies_model;          /* it also takes the other values that only the model has */
    bool is_sure;               /* it may be the place of one of the user's params */
} ScPagePlace;

/* Returns a copy of the operation with the paging, which it takes, and with a param for it that is
 * in no slot. */
ScOperation *sc_operation_with_paging(const ScOperation *op, ScPaging *paging, const char *name);

/* Returns a copy of `op` that keeps its own request, and sends that of `paged` for later pages. */
ScOperation *sc_operation_with_later(const ScOperation *op, const ScOperation *paged);

/* Returns a copy of the page's operation with the paging, or NULL if the place cannot take it. */
ScOperation *sc_paging_attach(const ScListPage *page, const ScPaging *paging,
                              const ScPagePlace *place);
