/* A column is the element that plays one part in each row, such as the price, together with the
 * field spec that finds it there. */
#pragma once

#include "selector/layout.h"

#define SC_MAX_SAMPLE_ROWS 128

/* Rows of one list, from any of the joined pages, on which specs are tried. */
typedef struct {
    const ScLayout *layout;
    guint count;
    const ScNode *rows[SC_MAX_SAMPLE_ROWS];
    const ScNode *ends[SC_MAX_SAMPLE_ROWS]; /* a record may go on in the siblings after its row */
    const GPtrArray *all; /* the rows that it was taken from, for those who need them; or NULL */
} ScRowSample;

typedef struct {
    char *css; /* relative to a row; "" for the row itself */
    double cost;
    const ScNode *nodes[SC_MAX_SAMPLE_ROWS]; /* what it finds in each row of the sample, or NULL */
    guint found;                             /* how many of those play the same part */
} ScColumn;

/* Returns the column of a node that is in the sample's row number `row`, or NULL if no selector
 * finds the node from that row. The best selector finds its like, or nothing, in the other rows. */
ScColumn *sc_column_of(const ScRowSample *sample, guint row, const ScNode *node);

/* Returns the column among `outer` and the elements in it that hold all its text, which in the
 * other rows holds one value and the whole of it. */
ScColumn *sc_column_of_text(const ScRowSample *sample, guint row, const ScNode *outer);

/* Returns the column of what each row's <select> has chosen, or NULL if `option` is not chosen. */
ScColumn *sc_column_chosen(const ScRowSample *sample, guint row, const ScNode *option);

/* Returns the column of a heading that stands above the row's group, or NULL. */
ScColumn *sc_column_above(const ScRowSample *sample, guint row, const ScNode *heading);

/* Returns the field spec for the addresses of a column of pictures. A lazy picture has its address
 * in another attribute, while `src` holds a placeholder. */
char *sc_column_picture_spec(const ScRowSample *sample, const ScColumn *column);

/* Where the column's value is the one link of a table's cell, returns the spec for that link in a
 * row that has it, whatever stands beside it, and for the cell in a row that has none. Else NULL.
 */
char *sc_column_linked_spec(const ScRowSample *sample, const ScColumn *column);

void sc_column_free(ScColumn *column);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScColumn, sc_column_free)
