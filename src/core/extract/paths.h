/* Paths as recipes read them, which is with text() able to read HTML. */
#pragma once

#include "json/path.h"

ScJson *sc_recipe_path_get(const ScPath *path, const ScJson *root);
ScJson *sc_recipe_path_lookup(const char *text, const ScJson *root);

/* The visible text of a piece of HTML, on one line; NULL past the limits on pages. */
char *sc_markup_text(const char *html);
