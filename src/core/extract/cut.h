/* Keeps a recipe from reading data where the limit on following references has cut it. */
#pragma once

#include "extract/answer.h"
#include "spec/spec.h"

/* `root` is where the recipe's paths start in the answer. Fails with SC_ERROR_LIMIT if its path,
 * picks or filters lead into a cut there, or to a value that holds one. */
bool sc_cut_check(const ScRecipe *recipe, const ScAnswer *answer, const ScJson *root,
                  GError **error);
