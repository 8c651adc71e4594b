/* Rows seen as cells under named columns. */
#pragma once

#include "json/json.h"

/* Adds the columns that the rows need to `columns`, an object whose keys are their names in order.
 * An object needs its keys, a list the columns 1, 2, 3, and any other row the column `value`. */
void sc_columns_add(ScJson *columns, const ScJson *rows);

/* The row's value in that column, borrowed, or NULL if it has none. */
const ScJson *sc_row_cell(const ScJson *row, const char *column);

/* A cell on one line for a person: null is empty, and a list of plain values has commas. */
char *sc_cell_readable(const ScJson *cell);

/* Appends a header and a line for each row, in at most `width` cells (0 for no limit) after
 * `indent` spaces. Columns that do not fit are named below the table. */
void sc_table_append(GString *output, const ScJson *columns, const ScJson *rows, int indent,
                     int width);
