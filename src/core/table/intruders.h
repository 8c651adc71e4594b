/* Elements that stand among a list's rows and are built like them, but are no rows: adverts, a
 * table's headings, subheadings and totals, and the rows of a sidebar or of "You may also like". */
#pragma once

#include "table/groups.h"

/* Takes the intruders out of the group, unless no row would be left. */
void sc_group_drop_intruders(ScGroup *group, const ScLayout *layout);

/* Whether a heading such as "You may also like" stands shortly before the row and after `limit`. */
bool sc_follows_offer(const ScNode *row, const ScNode *limit);
