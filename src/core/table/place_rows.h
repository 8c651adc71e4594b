/* How well the wanted values at a place fit the rows of a group. */
#pragma once

#include "table/groups.h"
#include "table/places.h"

/* Returns a field spec (char *) for each of the place's values, which reads its like in every row.
 * Sets `fit`, from 0 to 1, to how surely they do. Returns NULL if the values are not all in one
 * row, or if no selector finds one of them. */
GPtrArray *sc_place_columns(const ScPlace *place, const ScGroup *group, const ScLayout *layout,
                            double *fit);

/* Whether the values come from different rows of a list, such as one row's title and another's
 * price. They would otherwise pass for a record, read by position. */
bool sc_place_straddles_rows(const ScPlace *place, const ScGroup *group, const ScLayout *layout);
