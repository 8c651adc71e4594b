/* An answer's JSON with the items of each list laid over one another, so that a branch is one path
 * and all the values that it finds. Private to this folder. */
#pragma once

#include "extract/answer.h"

typedef struct ScBranch ScBranch;

struct ScBranch {
    const ScBranch *parent; /* NULL for the root of a source */
    const char *source;     /* the format of embedded data; NULL in a JSON answer */
    char *key;              /* the member's key, or NULL */
    char *step;             /* as a path writes it */
    bool is_item;           /* its values are the items of the parent's lists */
    bool is_in_text;        /* its values were parsed out of strings */
    guint depth;
    GPtrArray *values; /* of ScJson; never empty */
    GArray *owners;    /* of guint: for each value, which of the parent's holds it */
    GPtrArray *children;
};

/* Every branch of the answer, or of each kind of data embedded in it, parents first. A key that
 * holds an id or one of `terms` (which may be NULL) is written so that another's matches too. */
GPtrArray *sc_branches_read(ScAnswer *answer, const char *const *terms);

/* The path to `branch` from an ancestor, or from the root when that is NULL. A list's items are
 * named by their list. */
char *sc_branch_path(const ScBranch *branch, const ScBranch *from);

/* The nearest key at or above the branch; "" if there is none. */
const char *sc_branch_name(const ScBranch *branch);

/* The nearest branch of items at or above it, or NULL. */
const ScBranch *sc_branch_rows(const ScBranch *branch);

/* Returns the branch of the items that its lists hold, or NULL if its values are no lists of rows.
 */
const ScBranch *sc_branch_items(const ScBranch *branch);

/* Whether `inner` is the branch or lies below it. */
bool sc_branch_contains(const ScBranch *branch, const ScBranch *inner);

/* Which of an ancestor's values holds the branch's value at `index`. */
guint sc_branch_owner(const ScBranch *branch, guint index, const ScBranch *ancestor);

/* Whether some of its values are strings, numbers or booleans. */
bool sc_branch_is_leaf(const ScBranch *branch);

/* The leaves (borrowed) that can be fields of `rows`: those near it, in no list of records. */
GPtrArray *sc_branch_leaves(const ScBranch *rows);

/* For each of the rows, the leaf's text, borrowed; NULL where the row has none. */
GPtrArray *sc_branch_texts(const ScBranch *leaf, const ScBranch *rows);

/* Returns the number of a leaf's different texts for each of the first rows, from 0 to 1. */
double sc_branch_variety(const ScBranch *leaf, const ScBranch *rows);
