/* What a call for one page of a list says about the other pages. */
#pragma once

#include "reply/state.h"

#define SC_NEXT_PAGE_LOST "the site has another page, and the paging rule no longer finds it"
#define SC_RELEARN_PAGING "learn the operation again with --paging"

/* Sets `nextPage`, `hasMore` and `total` in the result of an ok read, and `complete: false` if a
 * filter has seen only a part of its list. Fails the reply if it is the first page in place of a
 * later one. */
void sc_one_page_describe(ScCall *call, const ScJson *arguments, ScReply *reply, ScJson *result);
