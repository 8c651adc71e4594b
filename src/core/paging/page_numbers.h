/* Reads page numbers, in a pager and in addresses. */
#pragma once

#include "selector/layout.h"

typedef enum {
    SC_ADDRESS_AWAY,     /* to something else than a page of this list */
    SC_ADDRESS_UNKNOWN,  /* to the same list with a cursor, or to a page of some list */
    SC_ADDRESS_FORWARD,  /* to the same address with a higher page number or offset */
    SC_ADDRESS_BACKWARD, /* to the same address with a lower one */
} ScAddressStep;

/* Returns where going from one address to the other leads. */
ScAddressStep sc_address_step(const char *from, const char *to);

/* Whether the way leads to a document of its own, as a chapter's link to the next chapter does. */
bool sc_address_leaves_list(const char *from, const char *to);

/* Returns, from each run of page numbers, the link (ScNode) whose number follows the current
 * one. */
GPtrArray *sc_following_page_numbers(const ScLayout *layout, const char *url);

/* Returns a field spec that finds such a link as the neighbour of the current number, or NULL. */
char *sc_page_number_spec(const ScLayout *layout, const ScNode *link);
