/* Answers whose rows may be only a part of what was asked for. A field that some rows lack is
 * ordinary, unless the answer shows that its value was lost. */
#pragma once

#include "contract/sample.h"

/* Notes what the proved answers lacked too, which is then the site's way: the GraphQL errors that
 * it gives, and that its stream has no end. */
void sc_gaps_record(ScJson *contract, const ScRecipe *recipe, ScAnswer *answer);

/* Fails with SC_ERROR_SERVER if a GraphQL error is about something that the recipe reads. */
bool sc_gaps_check_errors(const ScJson *contract, const ScRecipe *recipe, ScAnswer *answer,
                          GError **error);

/* Fails with SC_ERROR_SERVER if an event stream was still sending when its time ran out. */
bool sc_gaps_check_stream(const ScJson *contract, ScAnswer *answer, GError **error);

/* Fails with SC_ERROR_DRIFT if the rows that lack a picked field differ from the others only in
 * having such a value under another key. */
bool sc_gaps_check_keys(const ScRecipe *recipe, ScAnswer *answer, GError **error);
