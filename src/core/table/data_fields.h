/* Turns a branch of data into a table, with its leaves as columns. */
#pragma once

#include "table/data_tree.h"
#include "table/table.h"

/* Returns a table for these rows or this record, without columns or a score. `path` leads to them,
 * and is the branch's own if NULL. */
ScTable *sc_branch_table(const ScBranch *rows, const char *path);

/* Adds and names the columns that a person is likeliest to want, the most useful first. Those with
 * the `shown` paths, which may be NULL, come before all others. */
void sc_branch_add_best_columns(ScTable *table, const ScBranch *rows, const GPtrArray *shown);
