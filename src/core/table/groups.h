/* A page's repeated structures: sets of elements that may be the rows of one list. */
#pragma once

#include "selector/layout.h"

typedef struct {
    GPtrArray *rows; /* ScNode in page order; none holds another, and all have one tag */
    guint parents;   /* the number of runs of rows that have one parent */
    bool is_named;   /* the rows share a mark that says what they are */

    /* Set by sc_group_measure(). */
    guint span;      /* how many siblings after a row belong to its record */
    bool is_tail;    /* the rows are a later part of records that start before them */
    bool is_columns; /* the rows are the cells of records */
    bool is_partial; /* it leaves out elements that may well be rows too */
    double likeness; /* of the rows' inner structures, from 0 to 1 */

    double score; /* from 0 to 1 once ranked */
} ScGroup;

/* A group shares its array of rows, which may not be empty, with the caller. */
ScGroup *sc_group_new(GPtrArray *rows);
ScGroup *sc_group_of_one(const ScNode *row);
void sc_group_set_rows(ScGroup *group, GPtrArray *rows);
void sc_group_free(ScGroup *group);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScGroup, sc_group_free)

/* Returns an empty array that owns the groups put in it. */
GPtrArray *sc_groups_new(void);

/* Returns a group for each set of two or more elements that share a tag or a mark and are siblings,
 * that are of one kind under like parents, or that share a naming mark anywhere in the page. */
GPtrArray *sc_groups_find(const ScLayout *layout);

/* Sorts by score, the highest first. */
void sc_groups_sort(GPtrArray *groups);

/* Keeps the `count` best groups, sorted, and frees the rest. It takes linear time. */
void sc_groups_keep_best(GPtrArray *groups, guint count);

/* Returns a hash that is equal for groups with the same rows. */
guint sc_group_hash(const ScGroup *group);

/* Returns the node just past a row's record, which is the row and the `span` siblings after it. */
const ScNode *sc_group_row_end(const ScGroup *group, guint index);

/* Returns the length of the text in a row's record. */
guint sc_group_row_bytes(const ScGroup *group, guint index);

/* Returns the index of the row whose record holds the node, or -1. */
int sc_group_find_row(const ScGroup *group, const ScNode *node);

/* Whether one of the first rows of either group stands in a row of the other. */
bool sc_groups_overlap(const ScGroup *one, const ScGroup *other);

/* Sets the group's span, likeness and flags. This costs more than finding the group did. */
void sc_group_measure(ScGroup *group, const ScLayout *layout);

/* Cleans and measures each group. Where a group's rows fall into unlike sets, the largest sets are
 * appended as groups of their own. Rows that are mere wrappers give way to what they wrap. */
void sc_groups_refine(GPtrArray *groups, const ScLayout *layout);
