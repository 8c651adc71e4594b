/* Makes a wanted value come back exactly, as one value. */
#pragma once

#include "selector/column.h"

/* The column finds, in the sample's first row, an element whose text holds the value. Returns the
 * spec that reads just that value there and its like in the other rows, or NULL if none does. */
char *sc_exact_spec(const ScRowSample *sample, const char *css, const char *wanted);

/* Whether two texts are the same but for case, spacing, bullets and Unicode form. NULL is empty. */
bool sc_reads_the_same(const char *one, const char *other);
