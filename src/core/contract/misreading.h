/* Notices the selectors of an HTML recipe that still match, but no longer find what they found. */
#pragma once

#include "contract/sample.h"

/* Does for the page what sc_contract_judge() says. */
ScFit sc_misreading_judge(const ScJson *contract, const ScRecipe *recipe, const ScSample *sample,
                          GError **error);

/* Whether the rows or their fields stand in other markup than the contract's did. */
bool sc_misreading_is_possible(const ScJson *contract, const ScRecipe *recipe, ScAnswer *answer);
