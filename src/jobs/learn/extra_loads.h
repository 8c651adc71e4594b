/* Loads the page with values that the user did not give: nonsense, and values that are held out. */
#pragma once

#include "learn/loads.h"
#include "learn/teaching.h"

/* Loads the page with nonsense for its first param that takes any text, if there is one. Returns
 * whether the loads have gained it. */
bool sc_teaching_load_nonsense(ScTeaching *teaching, ScLoads *loads);

/* Loads the page with a held-out value: the user's third set, or else one from the table's rows.
 * Returns whether the loads have gained one. */
bool sc_teaching_load_held_out(ScTeaching *teaching, ScLoads *loads, const ScTable *table);

/* Does the same with values that tell the table's "contains" filter from other ways to search. */
bool sc_teaching_load_filter_tests(ScTeaching *teaching, ScLoads *loads, const ScTable *table);
