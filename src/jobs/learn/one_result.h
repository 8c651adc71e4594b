/* Guards a search whose examples each had a single result.
 *
 * Such a page does not show what a row is, so its recipe may read the page as one record, and would
 * then give only the first of many results. That shows on a later page, where the fields that had
 * one match at learning have several. */
#pragma once

#include "extract/answer.h"
#include "spec/spec.h"

/* Adds to an operation's profile the fields of the HTML recipe that have one match in `page`. */
void sc_one_result_record(ScJson *profile, const ScRecipe *recipe, ScAnswer *page);

/* Fails with SC_ERROR_INPUT if the recipe reads one row where `page`
 * has several results. A profile without that record passes. */
bool sc_one_result_check(const ScJson *profile, const ScRecipe *recipe, ScAnswer *page,
                         GError **error);
