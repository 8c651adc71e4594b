/* Decides how far a list goes. Like rows under several parents may be one list under subheadings.
 * They may also be unrelated lists, or one list printed twice, for two sizes of screen or two
 * systems of units. */
#pragma once

#include "table/groups.h"

/* Returns those of the group's rows (ScNode) that form one list with the row at `index`. */
GPtrArray *sc_group_stretch(const ScGroup *group, guint index, const ScLayout *layout);

/* Returns the subheading that stands shortly before the row and after `limit`, or NULL. */
const ScNode *sc_heading_above(const ScNode *row, const ScNode *limit);
