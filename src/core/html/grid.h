/* A table as a grid, with its rowspans and colspans resolved. A table is a <table>, or has the role
 * table, grid or treegrid; one inside another is a grid of its own. Columns count from 0.
 *
 * A grid is built when it is first asked about, in time linear in the table, and is kept with its
 * tree. A table whose spans would make it far larger than its markup is no grid. */
#pragma once

#include "html/node.h"

/* Returns the cell that covers the row's column, which may belong to an earlier row, or NULL. */
const ScNode *sc_grid_cell(const ScNode *row, guint column);

/* Returns the number of columns, up to the last in which a cell starts; 0 if `row` is in no grid.
 */
guint sc_grid_width(const ScNode *row);

/* Returns the first column that the cell covers, or -1 if it is no cell of a grid. */
int sc_grid_column_of(const ScNode *cell);

/* Returns the texts of the header cells over the column, from the top. A cell that spans rows is
 * there once, and an empty one not at all. Returns NULL if there are none. */
char **sc_grid_headings(const ScNode *row, guint column);

/* Returns whether the row is in a <thead> or, in a table without one, among the leading rows that
 * have no <td> with text. */
bool sc_grid_is_header(const ScNode *row);

/* Returns the table that the row belongs to, or NULL. */
const ScNode *sc_grid_table(const ScNode *row);
