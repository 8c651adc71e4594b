/* Notices that a recipe no longer reads what it read at learning, and finds those rows again.
 *
 * Both go by a profile: JSON that holds values from the example's answer, so it belongs in the
 * store beside the operation and never in a spec. */
#pragma once

#include "extract/extract.h"

/* Returns the profile of what the recipe reads in this answer, or NULL if it reads no rows. */
ScJson *sc_profile_record(const ScRecipe *recipe, ScAnswer *answer);

/* Returns a profile in which the values of both answers count as normal. The rows to repair by stay
 * those of `one`. Either may be NULL. If they are of different recipes, `other` wins. */
ScJson *sc_profile_merge(const ScJson *one, const ScJson *other);

/* Whether the profile was recorded for this very recipe. If not, it is of no use to it. */
bool sc_profile_describes(const ScJson *profile, const ScRecipe *recipe);

/* Fails with SC_ERROR_DRIFT when the recipe still matches but what it reads is plainly something
 * else. It is cheap enough for every call that found rows. A NULL profile passes. */
bool sc_profile_check(const ScJson *profile, const ScRecipe *recipe, ScAnswer *answer,
                      const ScExtraction *extraction, GError **error);

typedef struct {
    ScRecipe *recipe; /* with the same field names; NULL if nothing comes near */
    bool sure;        /* the evidence is strong and no rival is close: it may be saved */
    char **changes;   /* one line for each part that changed; never NULL */
    char *doubt;      /* why it is not sure */
} ScRepair;

/* Looks in the answer for the rows that the profile describes; never returns NULL. It works best on
 * the answer to the example's arguments. A recipe that is not `sure` may only be suggested. After
 * saving a sure one, record its profile afresh. */
ScRepair *sc_repair(const ScJson *profile, const ScRecipe *recipe, ScAnswer *answer);
void sc_repair_free(ScRepair *repair);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScRepair, sc_repair_free)

/* Returns the flags of `add` that give this recipe, quoted for a shell. */
char *sc_recipe_to_flags(const ScRecipe *recipe);
