/* Decides how far a list goes. Like rows under several parents may be one list under subheadings.
 * They may also be unrelated lists, or one list printed twice, for two sizes of screen or two
 * systems of units. */
#pragma once

#include "table/groups.h"

/* Returns those of the group's rows (ScNode) that form one list with the row at `index`. */
GPtrArray *sc_group_stretch(const ScGroup *group, guint index, const ScLayout *layout);

/* Returns the first row of another list that may well continue the group's, or NULL. Its rows have
 * the same class, and both lists are in a section that is named for what ours holds, as #tools is
 * for a .tool-list. Whether they are one list depends on what the reader wants. */
const ScNode *sc_group_find_sequel(const ScGroup *group, const ScLayout *layout);
