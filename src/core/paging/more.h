/* The signs by which an answer shows that its list goes on: flags, totals, cursors and links. They
 * go by customary names, and so serve only where learning has found no sign by experiment. */
#pragma once

#include "extract/answer.h"
#include "spec/spec.h"

typedef enum {
    SC_MORE_UNKNOWN,
    SC_MORE_YES,
    SC_MORE_NO,
} ScMore;

/* Whether the answer shows any sign that the list goes on past its `rows_answered` rows. */
bool sc_answer_has_more(const ScOperation *op, ScAnswer *answer, size_t rows_answered);

/* Whether the rows are from a virtual list on a drawn page, and not all that it has room for. */
bool sc_answer_has_undrawn_rows(const ScRecipe *recipe, ScAnswer *answer);

/* What a flag such as `hasMore` or `isLast` among the object's own members says. */
ScMore sc_more_flagged(const ScJson *object);

/* Returns the total that the answer gives under a customary name, if it is at least `rows`; or -1.
 */
gint64 sc_answer_total(const ScRecipe *recipe, ScAnswer *answer, size_t rows);

/* Whether a key is one under which sites give a total. */
bool sc_key_names_total(const char *key);

/* Whether the header's or the envelope's flags and cursors say that there is more. */
ScMore sc_answer_flags(const ScRecipe *recipe, ScAnswer *answer, const char *asked);

/* Whether a key is one under which sites give the next page. */
bool sc_key_names_cursor(const char *key);

/* Whether the value can be a cursor: a number, or a string that is not empty. */
bool sc_value_is_cursor(const ScJson *value);

/* The absolute address of the page's link to the next page of the same list, or NULL. */
char *sc_pager_next(const ScDocument *document, const char *page_url);

/* The absolute address in a Link header with rel="next", or NULL. */
char *sc_link_header_next(const ScResponse *response);
