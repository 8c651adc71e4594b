/* What an operation's rows looked like when they were proved, by which a repair finds them again.
 *
 * A profile is {recipe, looks, rows, elsewhere}. Its `looks` hold no value, and travel in the spec.
 * The rest has values from the example's answer, and stays in the home. */
#pragma once

#include "extract/extract.h"

/* Returns the profile of what the recipe reads in this answer, or NULL if it reads no rows. */
ScJson *sc_profile_record(const ScRecipe *recipe, ScAnswer *answer);

/* Returns a profile in which the values of both answers count as normal. The rows to repair by stay
 * those of `one`. Either may be NULL. If they are of different recipes, `other` wins. */
ScJson *sc_profile_merge(const ScJson *one, const ScJson *other);

/* Whether the profile was recorded for this very recipe. If not, it is of no use to it. */
bool sc_profile_describes(const ScJson *profile, const ScRecipe *recipe);

/* Makes it describe a recipe that reads the same values by other selectors. */
void sc_profile_restamp(ScJson *profile, const ScRecipe *recipe);

/* Puts the profile's looks into the contract of the same recipe, without the digest of any word in
 * the arguments that it was recorded for. Each may be NULL. */
void sc_profile_share(const ScJson *profile, const ScJson *examples, ScJson *contract);

/* Returns a profile with just the looks that the contract has for this recipe, or NULL. */
ScJson *sc_profile_from_contract(const ScJson *contract, const ScRecipe *recipe);

/* Returns the profile in today's form, if version 1 of the state stored it. NULL gives NULL. */
ScJson *sc_profile_upgrade(const ScJson *profile, const ScRecipe *recipe);

/* Returns the flags of `add` that give this recipe, quoted for a shell. */
char *sc_recipe_to_flags(const ScRecipe *recipe);

/* Returns the value of its --embedded, borrowed, or NULL. */
const char *sc_recipe_embedded_part(const ScRecipe *recipe);
