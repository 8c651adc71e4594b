/* How a site says "nothing found" when not with an empty list or an HTML recipe's `empty` marker:
 * the evidence kept as a recipe's `no_results`. */
#pragma once

#include "extract/answer.h"
#include "spec/spec.h"

/* Makes the evidence, by comparing the answer to a `nonsense` value with one that has rows. `data`
 * is what the recipe reads in the former, or NULL. Returns NULL if that is already "no results", or
 * is rows, or if nothing sets the answer apart. */
ScJson *sc_no_results_learn(const ScRecipe *recipe, ScAnswer *with_rows, ScAnswer *without_rows,
                            const ScJson *data, const char *nonsense);

/* Whether the answer shows the recipe's evidence. Ask only once the recipe has found no rows. */
bool sc_no_results_shown(const ScRecipe *recipe, ScAnswer *answer);

/* Makes the evidence for a page that shows rows even when it has found nothing, such as a
 * placeholder or its popular items: the selector of the notice that says so. */
ScJson *sc_no_results_notice_new(const char *selector);

/* Whether the page shows that notice, so that whatever rows it has are not results. */
bool sc_no_results_notice_shown(const ScRecipe *recipe, ScAnswer *answer);
