/* Finds the recipe by which a source reproduces a shown table: its number of rows, their order and
 * their text, in every visit. */
#pragma once

#include "proof/evidence.h"

/* Both return the source's table, read in every visit, or NULL if it does not align. Its score is
 * the share of the shown columns that it has, and less if rows had to be explained away.
 *
 * With wanted values, it has exactly their columns. A value that the page does not show is looked
 * for in the source's row. Otherwise it has the shown rows' main column, and what else is useful.
 */

/* For JSON, XML or CSV, and for the data embedded in a page. */
ScTable *sc_align_data(const ScTable *shown, const ScEvidence *source);

/* For the server's HTML, also inside JSON. `hidden` is from sc_hidden_when_served(). */
ScTable *sc_align_markup(const ScTable *shown, const ScEvidence *source, const char *hidden);

/* Returns the paths (char *) in a JSON answer at which it holds HTML, the longest first. */
GPtrArray *sc_markup_paths(ScAnswer *answer);

/* The table was read in the last of several answers to one request, as when a search fills up.
 * Returns the filter that tells those from the earlier ones, or NULL. */
char *sc_align_finished_test(const ScTable *table, guint visit, const GPtrArray *earlier);
