/* Profiles and repair for recipes that read JSON, in an answer or embedded in a page. */
#pragma once

#include "repair/repair.h"

/* Adds to the profile what tells the recipe's rows from the answer's other lists, and their fields
 * from other keys: {keys, leaves: {PATH: traits}, isList, isPlain, others}. */
void sc_data_profile(ScJson *profile, const ScRecipe *recipe, ScAnswer *answer);

/* Sets the repair's recipe if any rows come near, and its `doubt` unless the evidence is strong. */
void sc_data_repair(ScRepair *repair, const ScJson *profile, const ScRecipe *recipe,
                    ScAnswer *answer);
