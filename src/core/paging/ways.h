/* Proposes the ways in which an operation may be asked for its other pages. Nothing here decides:
 * each way is tried on the site. Names of keys only suggest where to try when the site has shown
 * no request for another page. */
#pragma once

#include "extract/answer.h"
#include "spec/spec.h"

/* One page of a list. Everything is borrowed. */
typedef struct {
    const ScOperation *op;
    const ScRequest *request; /* as it was sent; NULL where the page came from another request */
    ScAnswer *answer;
    const ScJson *arguments;
    size_t rows;
    const ScPaging *asked; /* the user's rule, which is then the only one proposed; or NULL */
    bool counts_either;    /* `asked` may count pages or rows */
    bool after_step;       /* a step sent the operation's request, which may be for a later page */
} ScListPage;

typedef struct {
    ScOperation *op; /* a copy with the paging, its param and its slot */
    bool is_named;   /* the user or a key's name vouches for it, should there be no second page */
    bool is_marked;  /* the site or the user has marked it as the way to the next page */
    bool guesses_first; /* its number is lowered to 1, though the site may count from 0 */
    bool needs_page; /* it holds only if its first rows are those that the page was served with */
} ScWay;

/* Returns an empty list of ScWay. The functions below add to one, and skip what it has already. */
GPtrArray *sc_ways_new(void);

/* Adds the ways from the page to `next`, a request that the site was seen to send. */
void sc_ways_add_seen(GPtrArray *ways, const ScListPage *page, const ScRequest *next);

/* Adds the ways that the answer offers as addresses, links and GET forms. */
void sc_ways_add_offered(GPtrArray *ways, const ScListPage *page);

/* Adds the ways that change a value of the request by a guess. */
void sc_ways_add_guessed(GPtrArray *ways, const ScListPage *page);

/* Returns a copy of the operation with the paging, which it takes, and with a param for it that is
 * in no slot. */
ScOperation *sc_operation_with_paging(const ScOperation *op, ScPaging *paging, const char *name);

/* Returns a copy of `op` that keeps its own request, and sends that of `paged` for later pages. */
ScOperation *sc_operation_with_later(const ScOperation *op, const ScOperation *paged);

/* Whether the two go to the same place, but for numbers in the path. */
bool sc_requests_are_siblings(const ScRequest *one, const ScRequest *other);
