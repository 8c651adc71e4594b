/* Finds a second thing to search for in what the first search found. */
#pragma once

#include "json/json.h"

/* Returns words (char *) that are likely to find other rows than `value` did, the likeliest first.
 * `unfiltered` is what the page listed before the search, or NULL. */
GPtrArray *sc_other_words(const ScJson *rows, const ScJson *unfiltered, const char *value);
