/* Where a value stands in a page's data often differs from page to page, and its name or type does
 * not. Filing values in lists by name gives them paths that hold on all of a site's pages. */
#pragma once

#include "json/json.h"

/* Adds the value to the list under `key` in the object `index`, starting the list if need be. */
void sc_file_under(ScJson *index, const char *key, const ScJson *value);

/* Files each node of a JSON-LD value under each of its types, as in {Recipe: [node]}. */
void sc_file_json_ld(ScJson *index, const ScJson *value);
