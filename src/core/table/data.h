/* Suggests recipes for JSON, so that the user need not write paths. Each function reads a JSON
 * answer itself, or the data embedded in a page. */
#pragma once

#include "extract/answer.h"
#include "table/page.h"

/* Returns at most `limit` lists, as ScCandidate, those most like what the answer is about first.
 * `terms` (NULL, or NULL-terminated) are the values that were asked for: rows that mention them
 * rank higher, and keys that hold them stay out of paths. A list of plain values has no fields. */
GPtrArray *sc_suggest_data_rows(ScAnswer *answer, const char *const *terms, guint limit);

/* Returns the object that best describes the one thing the answer is about, or NULL. */
ScCandidate *sc_suggest_data_record(ScAnswer *answer, const char *const *terms);

/* Returns the rows of which one holds all the wanted values, with a field for each, in their order.
 * A value may also be a part of a text, a number with its unit, or a link that the data keeps
 * relative. Fails with SC_ERROR_INPUT if a value is missing, naming the nearest texts, or if no one
 * row holds them all. */
ScCandidate *sc_suggest_data_wanted(ScAnswer *answer, const ScWant *wants, size_t count,
                                    ScWantShape shape, GError **error);
