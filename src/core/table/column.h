/* A column is the element that plays one part in each row, such as the price, together with the
 * selector that finds it there. */
#pragma once

#include "table/groups.h"

#define SC_MAX_SAMPLE_ROWS 12

/* A few of a group's rows, few enough that trying many selectors on them costs little. */
typedef struct {
    const ScLayout *layout;
    const ScGroup *group;
    guint count;
    guint rows[SC_MAX_SAMPLE_ROWS]; /* indexes into the group */
} ScRowSample;

/* Returns rows spread over the group, starting with the one at index `first`. */
ScRowSample sc_sample_rows(const ScLayout *layout, const ScGroup *group, guint first);

static inline const ScNode *sc_sample_row(const ScRowSample *sample, guint row)
{
    return sc_node_at(sample->group->rows, sample->rows[row]);
}

static inline const ScNode *sc_sample_row_end(const ScRowSample *sample, guint row)
{
    return sc_group_row_end(sample->group, sample->rows[row]);
}

typedef struct {
    char *css; /* relative to a row; "" for the row itself */
    double cost;
    const ScNode *nodes[SC_MAX_SAMPLE_ROWS]; /* what it finds in each row of the sample, or NULL */
    guint found;                             /* how many of those play the same part */
} ScColumn;

/* Returns the column of a node that is in the sample's row number `row`, or NULL if no selector
 * finds the node from that row. The best selector finds its like, or nothing, in the other rows. */
ScColumn *sc_column_of(const ScRowSample *sample, guint row, const ScNode *node);

/* Returns the cheapest column among `outer` and the elements in it that hold all its text. */
ScColumn *sc_column_of_text(const ScRowSample *sample, guint row, const ScNode *outer);

void sc_column_free(ScColumn *column);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScColumn, sc_column_free)
