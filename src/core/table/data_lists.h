/* Measures the lists and records of some data for the scorer. */
#pragma once

#include "table/data_tree.h"

typedef struct {
    const ScBranch *rows;
    double score;
    bool is_part; /* its rows lie in or around those of a better one */
} ScDataList;

/* Returns an ScDataList for each list among the branches, the best first. `terms` (NULL, or
 * NULL-terminated) are the values that were asked for. */
GArray *sc_data_lists(const GPtrArray *branches, const char *const *terms);

/* Returns the object that holds the most outside any list, with its score. Its `rows` is NULL if
 * there is none. */
ScDataList sc_data_record(const GPtrArray *branches, const char *const *terms);

/* Returns the branch at or below a list's items that holds the rows themselves. Where a list mixes
 * kinds of item, each under a key of its own, that is the commonest kind. */
const ScBranch *sc_data_unwrap(const ScBranch *items);
