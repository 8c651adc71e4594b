/* An answer's JSON with the items of each list laid over one another. A branch is one path, such as
 * `hits[*].title`, with all the values that it finds. */
#pragma once

#include "extract/answer.h"

typedef struct ScBranch ScBranch;

struct ScBranch {
    const ScBranch *parent; /* NULL for the root of a source */
    const char *source;     /* the format of embedded data; NULL in a JSON answer */
    ScFormat format;        /* of the source */
    char *key;              /* the member's key, or NULL */
    char *step;             /* as a path writes it */
    bool is_item;           /* its values are the items of the parent's lists */
    bool is_in_text;        /* its values were parsed out of strings */
    guint depth;
    double weight;     /* about how many bytes of its values a person would read, each text once */
    GPtrArray *values; /* the ScJson that the path finds; never empty */
    GArray *owners;    /* for each value, the index (guint) of the parent's value that holds it */
    GPtrArray *children;
};

/* Returns every ScBranch of the answer, or of each kind of data embedded in it, parents first. A
 * key that holds an id or one of `terms` (which may be NULL) gets a step with a wildcard, so that
 * the path also fits the answer to other arguments. */
GPtrArray *sc_branches_read(ScAnswer *answer, const char *const *terms);

/* Returns the path to `branch` from an ancestor, or from the root if `from` is NULL. The path of a
 * list's items is that of the list, without a final [*]. */
char *sc_branch_path(const ScBranch *branch, const ScBranch *from);

/* Returns the path to the rows of the one list that holds the branch's value at `index`. It differs
 * from sc_branch_path() by naming a position in each outer array. */
char *sc_branch_placed_path(const ScBranch *branch, guint index);

/* Returns the nearest key at or above the branch, or "" if there is none. */
const char *sc_branch_name(const ScBranch *branch);

/* Returns the nearest branch of list items at or above this one, or NULL. */
const ScBranch *sc_branch_rows(const ScBranch *branch);

/* Returns the branch of the items that its lists hold, or NULL if it has none. */
const ScBranch *sc_branch_items(const ScBranch *branch);

/* Whether `inner` is the branch or lies below it. */
bool sc_branch_contains(const ScBranch *branch, const ScBranch *inner);

/* Returns the index of the ancestor's value that holds the branch's value at `index`. */
guint sc_branch_owner(const ScBranch *branch, guint index, const ScBranch *ancestor);

/* Returns the borrowed leaves that can be fields of `rows`: those that are at most a few levels
 * below it, and not inside another list of objects. */
GPtrArray *sc_branch_leaves(const ScBranch *rows);

/* Returns the leaf's borrowed text for each of the rows, with NULL where a row has none. */
GPtrArray *sc_branch_texts(const ScBranch *leaf, const ScBranch *rows);

/* Returns the length of a text that a person would read, and little for an address or an id. */
double sc_readable_length(const char *text);

/* Returns the number of a leaf's different texts for each of the first rows, from 0 to 1. */
double sc_branch_variety(const ScBranch *leaf, const ScBranch *rows);
