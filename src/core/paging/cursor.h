/* Applies an operation's paging rule to an answer, to find the page after it. */
#pragma once

#include "classify/classify.h"
#include "paging/more.h"
#include "paging/position.h"

typedef struct {
    ScMore more;           /* `hasMore`, unless unknown */
    ScJson *next;          /* the paging param's value for the following page, or NULL */
    bool points_at_itself; /* the answer names the page that was asked for as its next one */
    gint64 total;          /* the rows that the site says the list has; -1 if it does not say */
} ScCursor;

/* Reads the answer that an operation with paging got for `arguments`. With SC_MORE_YES, `next` is
 * the result's `nextPage`, or NULL if the answer shows another page that the rule no longer finds.
 * Numbered pages and offsets have a `next` worth trying even when `more` is unknown. */
ScCursor *sc_cursor_read(const ScOperation *op, ScAnswer *answer, const ScJson *arguments,
                         const ScExtraction *extraction, GError **error);
void sc_cursor_free(ScCursor *cursor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScCursor, sc_cursor_free)

/* Returns whether an address in the page, or a form's button, asks for `page` as the operation
 * would. It is false for an answer that is no HTML. */
bool sc_page_links_to(const ScOperation *op, ScAnswer *answer, const ScJson *arguments,
                      const ScJson *page);

/* Whether a later page's address was redirected to one without its number. Past its end, a list may
 * send the reader to its start, and drop its filters on the way. */
bool sc_page_went_elsewhere(const ScOperation *op, ScAnswer *answer, const ScJson *arguments);

/* Returns the answer's own page number if that is lower than the one asked for, and otherwise 0. It
 * stands in the address that a redirect led to, or in a pager that links to the page before it. */
gint64 sc_cursor_earlier_page_shown(const ScOperation *op, ScAnswer *answer,
                                    const ScJson *arguments);

/* If the answer for a later page is the one with which the list was learned to end, makes the
 * verdict say so, with no doubt left: no rows for an empty page, and SC_ERROR_INPUT for a status.
 */
void sc_cursor_accept_end(const ScOperation *op, ScAnswer *answer, const ScJson *arguments,
                          ScVerdict *verdict);

/* After a repair has found the rows at another path: the cursor's new path, if it has moved along
 * with them, and otherwise NULL. */
char *sc_cursor_moved_path(const ScOperation *op, const ScRecipe *repaired, ScAnswer *answer);
