/* A page's repeated structures: sets of elements that may be the rows of one list. */
#pragma once

#include "selector/column.h"

typedef struct {
    GPtrArray *rows; /* ScNode in page order; none holds another, and all have one tag */
    guint parents;   /* the number of runs of rows that have one parent */
    bool is_named;   /* the rows share a mark that says what they are */

    /* Set by sc_group_measure(). */
    guint span;      /* how many siblings after a row belong to its record */
    bool is_tail;    /* the rows are a later part of records that start before them */
    bool is_columns; /* the rows are the cells of records */
    double likeness; /* of the rows' inner structures, from 0 to 1 */

    /* Set by sc_groups_order(). */
    double score;
    double echo;  /* the share of rows that show an argument */
    bool is_part; /* it shows the same part of the page as a better group */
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

/* Whether each of the part's rows is a row of the whole, which has more. */
bool sc_group_includes(const ScGroup *whole, const ScGroup *part);

/* Whether those further rows stand elsewhere and are much longer, and so are another list. */
bool sc_group_adds_longer_rows(const ScGroup *whole, const ScGroup *part);

/* Adds up to `most` rows, spread over the group, to a sample. The one at `first` comes first. */
void sc_group_sample(const ScGroup *group, guint first, guint most, ScRowSample *sample);

/* Sets the group's span, likeness and flags. This costs more than finding the group did. */
void sc_group_measure(ScGroup *group, const ScLayout *layout);

/* Returns the row that is most like the others. */
const ScNode *sc_group_typical_row(const ScGroup *group, const ScLayout *layout);

/* Returns, from 0 to 1, how alike two elements are built inside, whatever they are called. */
double sc_build_likeness(const ScLayout *layout, const ScNode *one, const ScNode *other);

/* Where a group's rows fall into unlike sets, appends the largest sets as groups of their own. */
void sc_groups_split(GPtrArray *groups, const ScLayout *layout);

/* Replaces rows that each stand alone in a wrapper by those wrappers, which can be accounted for as
 * siblings. Only those that stand as the row at `model` does are kept. */
void sc_group_wrap(ScGroup *group, guint model);

/* Replaces nameless wrappers by the cards in them, which give a better selector. */
void sc_group_unwrap(ScGroup *group, const ScLayout *layout);
