/* Paths as recipes read them: where they start in an answer, and with text() able to read HTML. */
#pragma once

#include "extract/answer.h"
#include "json/path.h"

/* The whole JSON that a recipe's paths start from, unless it reads a page. If the answer has none,
 * that is SC_ERROR_DRIFT. */
ScJson *sc_extract_root(const ScRecipe *recipe, ScAnswer *answer, GError **error);

ScJson *sc_recipe_path_get(const ScPath *path, const ScJson *root);
ScJson *sc_recipe_path_lookup(const char *text, const ScJson *root);
