/* The rows that an HTML recipe reads from a page. */
#pragma once

#include "extract/extraction.h"
#include "html/document.h"
#include "spec/spec.h"

/* A bad selector or field is SC_ERROR_INPUT. */
bool sc_html_recipe_validate(const ScHtmlRecipe *recipe, GError **error);

/* Sets the extraction's finding, data and reason. Fails only for a bad recipe. */
bool sc_page_rows_read(const ScHtmlRecipe *recipe, const ScDocument *document,
                       ScExtraction *extraction, GError **error);

/* A field called comments[].author belongs to the records of the `all:` field `comments`. */
#define SC_RECORD_FIELD_MARK "[]."

/* Whether the recipe, which may be NULL, has such a field. */
bool sc_html_recipe_has_records(const ScHtmlRecipe *recipe);
