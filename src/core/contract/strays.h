/* Answers of a page in which not every match of the recipe is a result. */
#pragma once

#include "contract/contract.h"

/* Looks for rows of a new kind among the usual ones. Sets *kept to the sample's other rows if they
 * are plainly no results, and else leaves it. Fails with SC_ERROR_DRIFT if that cannot be told. */
bool sc_strays_leave_out(const ScOperation *op, const ScSample *sample, ScJson **kept,
                         GError **error);

/* Whether a search has led to another page than its list, as some do when they have one hit. */
bool sc_strays_left_the_list(const ScOperation *op, const ScSample *sample);

/* Returns that page's subject as a list of one row, or NULL unless it has every field. */
ScJson *sc_strays_read_only_hit(const ScOperation *op, const ScSample *sample);
