/* Keeps the captures of a `learn` that ended in choices, so that --choose finishes from them. */
#pragma once

#include "learn/plan.h"
#include "transport/runtime.h"

/* Remembers the plan's captures, and that of its nonsense value, which may be NULL. */
void sc_choices_remember(ScRuntime *runtime, const ScPlan *plan, const char *nonsense);

/* If the same plan ended in choices under the same rules and its captures are still kept, gives the
 * plan's runs their ids and returns true. `*nonsense` is set to the id of the nonsense value's
 * capture, or to NULL.
 */
bool sc_choices_recall(ScRuntime *runtime, ScPlan *plan, char **nonsense);
