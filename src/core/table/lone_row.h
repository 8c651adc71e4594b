/* A list that has one row on this page, and may have many on the next. Nothing repeats, so the row
 * has to be told by its markup, or by the page being the answer to a search. */
#pragma once

#include "table/groups.h"

/* Whether the page's address or its filled search box shows that it answers a search. */
bool sc_is_search_page(const ScLayout *layout);

/* Returns a group of the one row that holds the `nodes` of some values, or NULL if they do not
 * stand in anything like a row. */
ScGroup *sc_lone_row_around(const ScLayout *layout, const GPtrArray *nodes, bool is_search);

/* Returns the page's one result as a scored group, or NULL if it has none or several. `terms` are
 * the search's words; if that is NULL, they are taken from the page's address. */
ScGroup *sc_lone_row_find(const ScLayout *layout, const char *const *terms);
