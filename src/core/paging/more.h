/* The signs by which an answer shows that its list goes on: flags, totals, cursors and links. They
 * need no paging rule, and are how a rule is first found and later checked. */
#pragma once

#include "extract/answer.h"
#include "spec/spec.h"

typedef enum {
    SC_MORE_UNKNOWN,
    SC_MORE_YES,
    SC_MORE_NO,
} ScMore;

/* Whether the answer shows any sign that the list goes on past its `rows_answered` rows. */
bool sc_answer_has_more(const ScRecipe *recipe, ScAnswer *answer, size_t rows_answered);

/* What a flag such as `hasMore` or `isLast` among the object's own members says. */
ScMore sc_more_flagged(const ScJson *object);

/* Whether a flag or a cursor in the objects around the rows says that there is more. A cursor that
 * only repeats `asked`, the page that was asked for, does not count. */
bool sc_more_in_envelope(const ScJson *root, const char *asked);

/* A batch of operations is answered with an array. Returns the position in `root` of the only item
 * that holds the recipe's rows, or -1 if there is no such item. */
int sc_batch_position(const ScRecipe *recipe, const ScJson *root);

/* Whether a key is one under which sites give the next page. */
bool sc_key_names_cursor(const char *key);

/* Whether the value can be a cursor: a number, or a string that is not empty. */
bool sc_value_is_cursor(const ScJson *value);

/* The absolute address of the page's link to the next page of the same list, or NULL. */
char *sc_pager_next(const ScDocument *document, const char *page_url);

/* The absolute address in a Link header with rel="next", or NULL. */
char *sc_link_header_next(const ScResponse *response);
