/* The values that an answer has around its rows, where a total, a flag or a cursor may stand. A
 * place is `json:PATH`, `header:NAME`, or `text:REGEX` for a number in a page's text. Anything
 * else is a path or an HTML field, by the recipe's format. */
#pragma once

#include "extract/answer.h"

#define SC_AT_JSON "json:"
#define SC_AT_HEADER "header:"
#define SC_AT_TEXT "text:"
/* As a paging's `more`: each page but the last links to the following one. */
#define SC_AT_LINKS "links"

/* Returns an object from each place in the headers and the JSON to its value, a scalar or null. */
ScJson *sc_envelope_values(const ScRecipe *recipe, ScAnswer *answer);

/* Adds to such an object each number in the page's text outside its rows. Words of the arguments
 * are kept out of the places. */
void sc_envelope_add_numbers(ScJson *values, const ScRecipe *recipe, ScAnswer *answer,
                             const ScJson *arguments);

/* Returns the value at a place, or NULL. */
ScJson *sc_envelope_read(const char *place, const ScRecipe *recipe, ScAnswer *answer);

/* Returns the value as a count, which may be written as text; or -1. */
gint64 sc_envelope_count(const ScJson *value);

/* Returns the place's last key. It is borrowed. */
const char *sc_envelope_key(const char *place);
