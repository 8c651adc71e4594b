/* Submits a read's form once, to learn what its markup does not tell. */
#pragma once

#include "learn/find_form.h"

/* Pins the request of a search that posts, drops an Enter that only opens the first result, and
 * gives the second example a value for each text that still lacks one, if the site has rows for it.
 */
bool sc_plan_try_form(ScPlan *plan, ScRuntime *runtime, const ScFoundForm *form, GError **error);
