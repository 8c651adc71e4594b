/* Chooses values that nothing was learned from, to put a recipe and a request to the test. */
#pragma once

#include "proof/evidence.h"

/* Returns whether nearly every row shows a word of the value, as a search's results do. */
bool sc_rows_echo(const ScJson *rows, const char *value);

/* Returns a value for a text param, or NULL if the rows offer none. It has two words, and is not
 * ASCII where that can be, since those are what pages send in ways of their own. If no example had
 * several rows, it is instead one that may find more. */
char *sc_held_out_value(const ScTable *table, const ScEvidence *evidence, const char *param);

/* Returns values (char *) on which "contains" differs from other ways to search: words in another
 * order, a part of a word, and a word of another field. `table` reads its rows whole. */
GPtrArray *sc_held_out_for_filter(const ScTable *table, const ScEvidence *evidence,
                                  const char *param);
