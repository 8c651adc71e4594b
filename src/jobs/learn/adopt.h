/* From the table that was chosen to the request and the recipe that give it. */
#pragma once

#include "learn/loads.h"
#include "learn/teaching.h"

/* Adopts the cheapest source that reproduces the table and whose request follows held-out values.
 * If there is none, it adopts the drawn page, and says what kept the operation from tier 1. The
 * loads may gain more held-out ones. */
bool sc_teaching_adopt_table(ScTeaching *teaching, ScLoads *loads, const ScTable *table,
                             GError **error);

/* Does the same for a table of the page, but adopts nothing unless a source reproduces it. */
bool sc_teaching_adopt_source(ScTeaching *teaching, ScLoads *loads, const ScTable *shown,
                              GError **error);

/* Returns the loads of the teaching's examples. */
ScLoads *sc_teaching_loads(const ScTeaching *teaching, const ScJson *wants);
