/* --search and --fill: finds the controls on the page, and writes into the plan what its user would
 * otherwise have given by hand. */
#pragma once

#include "learn/plan.h"
#include "transport/runtime.h"

/* `search` is a text, and `fills` an object from label to value; either may be NULL. The plan gains
 * steps after its own, examples, the options of its params and, for a search that posts, a match.
 */
bool sc_plan_fill_form(ScPlan *plan, ScRuntime *runtime, const char *search, const ScJson *fills,
                       GError **error);
