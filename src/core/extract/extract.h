/* Applies a recipe to an answer, which gives data or the reason why there is none. */
#pragma once

#include "extract/answer.h"
#include "extract/extraction.h"
#include "extract/paths.h"
#include "spec/spec.h"

/* Decodes, extracts, picks and filters. `arguments` fill the holes of `where`; without them
 * (NULL) only the filters with no hole apply. Fails only for a bad recipe (SC_ERROR_INPUT) or past
 * a limit. */
ScExtraction *sc_extract(const ScRecipe *recipe, ScAnswer *answer, const ScJson *arguments,
                         GError **error);
void sc_extraction_free(ScExtraction *extraction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScExtraction, sc_extraction_free)

/* Extracts only the data, to try a recipe out. Either kind of no results gives []. Finding nothing
 * is SC_ERROR_DRIFT, with the reason. */
ScJson *sc_extract_data(const ScRecipe *recipe, ScAnswer *answer, const ScJson *arguments,
                        GError **error);

/* The names of the fields that the recipe gives each row; empty if it names none. */
char **sc_recipe_field_names(const ScRecipe *recipe);

/* Whether the data is only the description of a file (see extract/file.h): the recipe says so, or
 * it takes the whole body, which is no text. */
bool sc_recipe_gives_file(const ScRecipe *recipe, const ScResponse *response);

/* Whether the recipe selects a part of the answer. Any other finds "data" in every answer. */
bool sc_recipe_is_selective(const ScRecipe *recipe);

/* Whether a filter has a hole. One without only says which of the answer's items are rows. */
bool sc_recipe_filters_by_argument(const ScRecipe *recipe);

/* For a recipe that a person has just written: if it names no format, and the answer is XML or CSV,
 * makes that its format. */
void sc_recipe_adopt_format(ScRecipe *recipe, ScAnswer *answer);
