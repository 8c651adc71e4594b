/* What an answer's markup says of its values beyond their text. */
#pragma once

#include "extract/answer.h"
#include "value/typing.h"

/* Returns the language tag of the page or else of the response, or NULL. */
char *sc_markup_language(const ScRecipe *recipe, ScAnswer *answer);

/* Returns `data`, the recipe's rows, with the `datetime` of each element that has one in place of
 * its text, and with Markdown in the fields of that kind. `prefix` is what the typing calls the
 * rows: "" or a name and a dot. */
ScJson *sc_markup_enrich(const ScRecipe *recipe, ScAnswer *answer, const ScJson *data,
                         const ScTyping *typing, const char *prefix);
