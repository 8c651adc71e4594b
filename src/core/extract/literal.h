/* The data that a piece of JavaScript spells out. Nothing is run. */
#pragma once

#include "json/json.h"

/* The value that starts at `offset`, or NULL; *end is set to where reading stopped. Beyond JSON
 * it reads bare keys, single quotes, comments, trailing commas, undefined, !0, new Date("..."),
 * JSON.parse("..."), and a function that is called at once with literals and returns a literal. */
ScJson *sc_literal_read(GBytes *text, size_t offset, size_t *end);
