/* Notices rows of a kind that the examples did not have: folders beside files, a badge before a
 * title, a price under another class. The recipe may pass over those, or read another part. */
#pragma once

#include "contract/sample.h"
#include "selector/signature.h"

/* Notes the signature that each field has in all rows, and what stands beside the rows. */
void sc_variants_record(ScJson *contract, const ScRecipe *recipe, ScAnswer *answer);

ScSignature sc_variants_signature(const ScJson *contract, const char *field);

/* Whether such a sibling of the rows is known to be no row. */
bool sc_variants_is_beside(const ScJson *contract, const ScNode *sibling);

/* Whether the answer has such rows, or may have. It is cheap enough for every call. */
bool sc_variants_are_shown(const ScJson *contract, const ScRecipe *recipe, ScAnswer *answer);

/* For an answer in which the recipe finds no row: whether an element stands where the rows did, and
 * has the fields that they all had. */
bool sc_variants_stand_alone(const ScJson *contract, const ScRecipe *recipe, ScAnswer *answer);
