/* A column: the element that plays one part in each row, and the selector that finds it there. */
#pragma once

#include "suggest/page/groups.h"

#define SC_MAX_SAMPLE_ROWS 12

/* A few of a group's rows, few enough that trying many selectors on them costs little. */
typedef struct {
    const ScLayout *layout;
    const ScGroup *group;
    guint count;
    guint rows[SC_MAX_SAMPLE_ROWS]; /* indexes into the group */
} ScRowSample;

/* The first row of the sample is the one at `first`. */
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

/* The column of a node in the record of the sample's row number `row`. Its selector finds that
 * node there, and the like of it or nothing in the other rows. NULL if no selector does. */
ScColumn *sc_column_of(const ScRowSample *sample, guint row, const ScNode *node);

/* The best column among `outer` and the elements in it that have all its text. */
ScColumn *sc_column_of_text(const ScRowSample *sample, guint row, const ScNode *outer);

void sc_column_free(ScColumn *column);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScColumn, sc_column_free)
