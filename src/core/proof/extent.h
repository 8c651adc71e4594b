/* Where a list ends, when its rows fall into several containers. */
#pragma once

#include "table/groups.h"

/* Returns the group together with the rows of its very class that follow in a neighbouring
 * container, or NULL if there are none. The markup alone cannot tell whether they belong to it. */
ScGroup *sc_extent_with_sequel(const ScGroup *group, const ScLayout *layout);

/* Returns the siblings of the anchor's row, if their container has an id and another of the group's
 * has one in other words; else NULL. Those may be two lists, or two sections of one. */
ScGroup *sc_extent_own_run(const ScGroup *group, const ScNode *anchor);

/* Whether the page says `copy`'s rows again in whole runs of `group`, which has further runs. Rows
 * that a page gives twice end where both copies do. */
bool sc_extent_overruns(const ScGroup *group, const ScGroup *copy);
