/* Decides which of a page's groups is its main content. */
#pragma once

#include "table/groups.h"

/* Returns the likelier groups, measured and scored from 0 to 1, the best first. Groups that only
 * repeat a better one's rows are left out. `terms` are a search's words, or NULL. */
GPtrArray *sc_groups_rank(const ScLayout *layout, const char *const *terms);

/* Returns, from 0 to 1, how much a measured group looks like the rows of a list, whatever its size
 * and place in the page. */
double sc_group_regularity(const ScGroup *group);
