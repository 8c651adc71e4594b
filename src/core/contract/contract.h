/* A contract says what a read's answers were like when it was proved, so that a call can tell an
 * answer like them from one that needs a second look. It is the JSON under the spec's `contract`.
 * It travels with the spec, so it holds kinds, sizes and digests, and no row's values.
 *
 * This header is for the whole. column.h tells of one field, and heeding.h of one param. Every
 * function takes NULL for a contract, which says nothing. */
#pragma once

#include "contract/sample.h"

/* Returns the contract that the samples show, or NULL if none has rows. The first is the example's.
 * One that has nonsense for an argument shows how the site answers that, and nothing else. */
ScJson *sc_contract_record(const ScOperation *op, const ScSample *samples, size_t count);

/* Returns the contract for a read whose recipe has been repaired: its rows are as in the sample,
 * and its params as they were. */
ScJson *sc_contract_renew(const ScJson *contract, const ScRecipe *recipe, const ScSample *sample);

/* Returns a contract that also allows the sample's rows, which a second look has confirmed. */
ScJson *sc_contract_widen(const ScJson *contract, const ScRecipe *recipe, const ScSample *sample);

/* Notes that the recipe may read a list of results as one record, since no example had several. */
void sc_contract_note_single_results(ScJson *contract);

/* These say and ask that the selectors are our own. A user's may pass over rows on purpose. */
void sc_contract_note_proposed(ScJson *contract);
bool sc_contract_is_proposed(const ScJson *contract);

/* Makes it the contract of a recipe that reads the same rows and fields by other selectors. */
void sc_contract_restamp(ScJson *contract, const ScRecipe *recipe);

/* Whether the contract's rows are those of this very recipe. */
bool sc_contract_describes(const ScJson *contract, const ScRecipe *recipe);

/* Holds a sample's rows against the contract, and unless they fit it whole, says why in *error. It
 * is cheap enough for every call. A contract that does not describe the recipe is always fitted. */
ScFit sc_contract_judge(const ScJson *contract, const ScRecipe *recipe, const ScSample *sample,
                        GError **error);
