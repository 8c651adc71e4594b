/* The shape of a JSON answer is recorded at learning, so that a call can tell when it has changed.
 * It maps key paths (a.b, a[], a.*) to types. The type "null" means that the value is optional. */
#pragma once

#include "extract/answer.h"
#include "spec/spec.h"

/* The shape to store in the recipe, starting with the fields that it reads. It is NULL for
 * an HTML recipe, or an answer without the recipe's JSON. */
ScJson *sc_shape_learn(const ScRecipe *recipe, ScAnswer *answer);

/* The shape that fits both examples' answers: what only one has becomes optional. Either may be
 * NULL. */
ScJson *sc_shape_merge(const ScJson *one, const ScJson *other);

/* The recipe's shape cut down to the fields that it reads, for sharing. May be NULL. */
ScJson *sc_shape_of_picked(const ScRecipe *recipe);

/* Returns the keys of a row that the recipe's shape records. Each can be used as a pick entry, so a
 * key that a path would have to quote is left out. */
char **sc_shape_row_keys(const ScRecipe *recipe);

/* The type that the shape records for one of the recipe's pick entries, or for the value at
 * `extract` when `entry` is NULL. NULL if it is optional or not recorded. */
const char *sc_shape_type(const ScRecipe *recipe, const char *entry);

/* Why `value`, found at `extract` in `root`, is no longer what was learned; NULL if it still is. */
char *sc_shape_mismatch(const ScRecipe *recipe, const ScJson *root, const ScJson *value);

/* Says which picked field, learned with a type, no item of `value` has with that type; or NULL. */
char *sc_shape_lost_field(const ScRecipe *recipe, const ScJson *value);

/* Whether an object's key is an id, which would differ in another answer, and not a name. */
bool sc_key_is_id(const char *key);
