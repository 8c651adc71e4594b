/* A page's repeated structures: sets of elements that may be the rows of one list. */
#pragma once

#include "suggest/page/layout.h"

typedef struct {
    GPtrArray *rows; /* of ScNode, in order; none holds another, and all have one tag */
    guint parents;   /* how many different ones the rows have */
    bool is_named;   /* the rows share a mark that says what they are */

    /* Set by sc_group_measure(). */
    guint span;      /* how many siblings after a row belong to its record */
    bool is_tail;    /* the rows are a later part of records that start before them */
    bool is_columns; /* the rows are the cells of records */
    bool is_partial; /* it leaves out elements that may well be rows too */
    double likeness; /* of the rows' inner structures, from 0 to 1 */

    double score;
} ScGroup;

/* The rows are shared, not copied. */
ScGroup *sc_group_new(GPtrArray *rows);
ScGroup *sc_group_of_one(const ScNode *row);
void sc_group_set_rows(ScGroup *group, GPtrArray *rows);
void sc_group_free(ScGroup *group);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScGroup, sc_group_free)

/* An empty array that owns the groups put in it. */
GPtrArray *sc_groups_new(void);

/* Every set of two or more siblings, or of children of like parents, that share a tag or a mark. */
GPtrArray *sc_groups_find(const ScLayout *layout);

/* Sorts by score, the highest first. */
void sc_groups_sort(GPtrArray *groups);

/* Keeps the `count` best groups, sorted, and frees the rest. Unlike sorting, it takes linear time.
 */
void sc_groups_keep_best(GPtrArray *groups, guint count);

/* Equal for groups with the same rows. */
guint sc_group_hash(const ScGroup *group);

/* Just past the last node of a row's record. */
const ScNode *sc_group_row_end(const ScGroup *group, guint index);

/* The bytes of text in a row's record. */
guint sc_group_row_bytes(const ScGroup *group, guint index);

/* The index of the row whose record holds the node, or -1. */
int sc_group_find_row(const ScGroup *group, const ScNode *node);

/* Whether one of the first rows of either group stands in a row of the other. */
bool sc_groups_overlap(const ScGroup *one, const ScGroup *other);

/* Looks inside and between the rows. It costs more than finding them did. */
void sc_group_measure(ScGroup *group, const ScLayout *layout);

/* Measures each group and, where its rows fall into unlike sets, appends the large ones. Rows that
 * are mere wrappers give way to what they wrap. */
void sc_groups_refine(GPtrArray *groups, const ScLayout *layout);
