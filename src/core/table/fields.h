/* Turns a group's rows into a candidate with fields. */
#pragma once

#include "table/candidate.h"
#include "table/groups.h"

/* Returns a candidate for the group's rows, which `items` selects, with no fields yet. */
ScCandidate *sc_candidate_for_rows(const ScGroup *group, const char *items);

/* Adds a field, measured by reading it in every row, and returns it borrowed. */
ScCandidateField *sc_candidate_read_field(ScCandidate *candidate, const ScGroup *group,
                                          const char *name, const char *spec);

/* Finds the values that the rows hold, and adds the most useful as fields: at least one. */
void sc_candidate_discover_fields(ScCandidate *candidate, const ScGroup *group,
                                  const ScLayout *layout);
