/* Puts a page's groups in order, by how much each looks like its main content. */
#pragma once

#include "table/groups.h"
#include "table/score.h"

/* Returns the page's larger groups, in no order and not yet measured. */
GPtrArray *sc_groups_shortlist(const ScLayout *layout);

/* `terms` are the values that the page was asked for, or NULL. The group must be measured. */
ScMeasures sc_group_measures(const ScGroup *group, const ScLayout *layout,
                             const char *const *terms);

/* Scores measured groups and sorts them, the best first. Those that only repeat a better one's rows
 * are removed. */
void sc_groups_order(GPtrArray *groups, const ScLayout *layout, const char *const *terms);
