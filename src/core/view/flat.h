/* Nested rows as flat ones, for CSV and tables. */
#pragma once

#include "json/json.h"

/* The members that a job adds to a row: what it was called with, and why it failed. */
#define SC_INPUT_MEMBER "_input"
#define SC_ERROR_MEMBER "_error"

/* Returns the lines for one row. A member of an object becomes a column such as price.amount. The
 * row has a line for each record in those of its members that `lists` names, as in a join, and one
 * line if there are none. */
ScJson *sc_flat_lines(const ScJson *row, const char *const *lists);

/* Notes a line's columns in `columns`, an object. */
void sc_flat_note_columns(ScJson *columns, const ScJson *line);

/* Returns their names in order: without one that only ever stood for a missing object, and with
 * those of a failure last. */
char **sc_flat_column_names(const ScJson *columns);
