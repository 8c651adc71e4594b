/* Suggests recipes for an HTML page, so that the user need not write selectors. Every candidate has
 * been read back through its own selectors.
 *
 * The work in page/ goes in these steps:
 * - layout.h describes each element: its marks, its kind, and whether it is in the page's margins.
 * - groups.h finds the sets of like elements that may be a list's rows, and measures them.
 * - rank.h scores the groups; with wanted values, want.c scores those that hold them.
 * - locator.h writes a selector for the rows, and column.h one for each value inside a row.
 * - fields.h chooses and names the values to offer. */
#pragma once

#include "html/document.h"
#include "table/candidate.h"

/* Returns at most `limit` of the page's lists, as ScCandidate, those most like its main content
 * first. A search's only result is a list of one row. `terms` (NULL, or NULL-terminated) are the
 * values that the page was asked for, such as a search's words: rows that mention them rank
 * higher. */
GPtrArray *sc_suggest_page_rows(const ScDocument *document, const char *const *terms, guint limit);

/* Returns the candidate for a selector that the user chose, with fields suggested for it. Fails
 * with SC_ERROR_INPUT if the selector is bad or finds nothing. */
ScCandidate *sc_suggest_page_fields(const ScDocument *document, const char *items, GError **error);

/* Returns the page as one record of its heading, labelled values and main text, or NULL if it has
 * none of these. */
ScCandidate *sc_suggest_page_record(const ScDocument *document);

typedef enum {
    SC_WANT_ANY,    /* the rows of a list if the values stand in one, else a record */
    SC_WANT_RECORD, /* the page is known to be about one thing */
} ScWantShape;

/* Returns the rows of which one holds all the wanted values, with a field for each, in their order.
 * A value may be a text, a part of one, a link or another attribute. Fails with SC_ERROR_INPUT if a
 * value is missing, naming the nearest texts; if no one row holds them all; or if the page leaves
 * it unclear where their list ends. */
ScCandidate *sc_suggest_page_wanted(const ScDocument *document, const ScWant *wants, size_t count,
                                    ScWantShape shape, GError **error);

/* Returns a selector for the element by which `without_rows`, the answer to a nonsense value, says
 * that nothing was found, or NULL if it has none. The selector finds nothing in `with_rows`, the
 * page in which `items` finds the rows. */
char *sc_suggest_empty_marker(const ScDocument *with_rows, const ScDocument *without_rows,
                              const char *items);

/* Does the same for a page that shows other rows when it finds nothing. There, only an element that
 * says so in words will do. */
char *sc_suggest_empty_notice(const ScDocument *with_rows, const ScDocument *without_rows,
                              const char *items);

/* Returns a short sketch for `capture --outline`: {title, headings, lists: [{items, count, sample,
 * fields: {name: spec}}], forms: [{method, action, inputs}], next}. */
ScJson *sc_suggest_page_outline(const ScDocument *document);
