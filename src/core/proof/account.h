/* Accounts for a list: each sibling of its rows is a row too, or is explained.
 *
 * A sibling is explained if it is blank, a heading, a total, a declared advert, a later part of a
 * record, or plainly built otherwise. So a class that marks a state or a stripe chooses no rows. */
#pragma once

#include "table/groups.h"

/* Makes the group the whole of its list, and measures it. `anchor` is a node that has to stay in a
 * row, or NULL. Rows of different tables are never one list, unless `joins_tables`. */
void sc_account(ScGroup *group, const ScLayout *layout, const ScNode *anchor, bool joins_tables);

/* Whether an element may be a row of the list of which `typical`, on any joined page, is one. */
bool sc_account_admits(const ScLayout *layout, const ScNode *node, const ScNode *typical);

/* Returns the page's lists, each accounted for, in the scorer's order. `terms` are the values that
 * the page was asked for, or NULL. */
GPtrArray *sc_account_lists(const ScLayout *layout, const char *const *terms);

/* Returns the number of texts in the nodes from `start` up to `end` that have a letter or digit. */
guint sc_count_worded_texts(const ScNode *start, const ScNode *end);
