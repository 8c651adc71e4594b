/* Proposes the ways in which an operation may be asked for its other pages. Nothing here decides:
 * each way is tried on the site. */
#pragma once

#include "paging/attach.h"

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

/* The rest is for this folder. */

ScPaging *sc_paging_rule_new(ScPagingKind kind, const char *next);

/* Returns the rule that reads a cursor at a place of the envelope. */
ScPaging *sc_paging_rule_at(const char *place);

/* Adds the way that has the rule's param at that place. `way` gives its flags. */
void sc_ways_add(GPtrArray *ways, const ScListPage *page, const ScPaging *rule, ScPagePlace place,
                 ScWay way);

/* Adds the way that goes from one number to the other, and starts as low as such steps go. */
void sc_ways_add_counting(GPtrArray *ways, const ScListPage *page, ScPagePlace place, gint64 from,
                          gint64 to, ScWay way);

/* Does that for a number that the first page's request did not have. */
void sc_ways_add_counting_to(GPtrArray *ways, const ScListPage *page, ScPagePlace place, gint64 to,
                             ScWay way, bool is_sure);
