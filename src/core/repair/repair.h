/* Finds an operation's rows again in a changed answer.
 *
 * The proof of learning proposes the answer's lists, with a remembered row as the wanted values or
 * else unaided. Checks then accept one: it has a column for each field, it is whole, and it is
 * known by its rows or by two other signs. No check reads a word of any language. */
#pragma once

#include "proof/evidence.h"
#include "repair/profile.h"

typedef struct {
    ScRecipe *recipe; /* with the same field names; NULL if none passed the checks */
    bool sure;        /* no other that passed them comes close: it may be saved */
    char **changes;   /* one line for each part that changed; never NULL */
    char *doubt;      /* why it is not sure */
} ScRepair;

/* Looks in the answer for the rows that the profile describes, of which only the `looks` are
 * needed. Never returns NULL. It works best on the answer to the example's arguments. A recipe that
 * is not `sure` may only be suggested. After saving a sure one, record its profile afresh. */
ScRepair *sc_repair(const ScJson *profile, const ScRecipe *recipe, ScAnswer *answer);

/* Does the same in the evidence's first visit. Its other pages show which rows are only the frame.
 */
ScRepair *sc_repair_by_contrast(const ScJson *profile, const ScRecipe *recipe,
                                const ScEvidence *evidence);
void sc_repair_free(ScRepair *repair);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScRepair, sc_repair_free)

/* Holds an HTML recipe's own rows to what a repair's would be held to, for a page whose markup has
 * changed around selectors that still match. Fails with SC_ERROR_DRIFT if they read something else
 * than was learned. A NULL profile passes. */
bool sc_repair_is_needless(const ScJson *profile, const ScRecipe *recipe, ScAnswer *answer,
                           GError **error);
