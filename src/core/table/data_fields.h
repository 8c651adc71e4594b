/* Turns a branch of JSON into a candidate, with its leaves as fields. */
#pragma once

#include "table/candidate.h"
#include "table/data_tree.h"

/* Returns a candidate for these rows or this record, without fields or a score. */
ScCandidate *sc_branch_candidate(const ScBranch *rows);

/* Adds the field that reads `leaf` in each of the rows, and returns it borrowed. */
ScCandidateField *sc_branch_add_field(ScCandidate *candidate, const char *name,
                                      const ScBranch *leaf, const ScBranch *rows);

/* Adds and names the fields that a person is likeliest to want, the most useful first. */
void sc_branch_add_best_fields(ScCandidate *candidate, const ScBranch *rows);
