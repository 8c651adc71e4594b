/* Which list or record of some JSON is its content. */
#pragma once

#include "table/data_tree.h"

/* Returns, from 0 to 1, how much the items of a list look like what the answer is about. */
double sc_branch_score(const ScBranch *rows, const char *const *terms);

/* Whether a key on the way to the branch is that of a menu, of settings, or of a side list. */
bool sc_branch_is_aside(const ScBranch *branch);
