/* Answers that are not the last word: a "please wait" page, and a search that is still filling up.
 */
#pragma once

#include "extract/answer.h"

/* Returns the address to which a meta refresh or a Refresh header soon leads, or NULL. */
char *sc_answer_refresh(ScAnswer *answer, gint64 *delay_ms);

/* If the recipe follows refreshes, and the answer has a refresh and neither rows nor a sign that
 * there are none, returns the address that it leads to and sets its delay. Otherwise NULL. */
char *sc_pending_refresh(const ScRecipe *recipe, const ScResponse *response, gint64 *delay_ms);

/* Whether the answer is data that does not yet pass the recipe's `until`. Anything else, such as an
 * error status or a page, is for the classifier to judge. */
bool sc_pending_is_unfinished(const ScRecipe *recipe, const ScResponse *response,
                              const ScJson *arguments);
