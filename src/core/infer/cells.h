/* Lines up the values of two runs of a request. Private to this folder. */
#pragma once

#include "infer/study.h"

/* Returns a list of ScCell, each before those inside it. `other` may be NULL. Path segments that
 * one example spans, in either run, make a single cell. */
GPtrArray *sc_cells_new(const ScRequest *base, const ScRequest *other, const GPtrArray *examples);

/* Returns a table from each place of the request, as sc_place_describe() writes it, to its text.
 * It is empty for a NULL request. */
GHashTable *sc_texts_by_place(const ScRequest *request);

/* Adds a cell of text at the end, and returns it borrowed. Takes over `at` and the texts. */
ScCell *sc_cells_add(GPtrArray *cells, char **at, char *text, char *other);
