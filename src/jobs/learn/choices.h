/* Keeps the captures of a `learn` that ended in choices, so that --choose finishes from them. */
#pragma once

#include "learn/plan.h"
#include "store/store.h"

/* Remembers the plan's captures, and that of its nonsense value, which may be NULL. */
void sc_choices_remember(ScStore *store, const ScPlan *plan, const char *nonsense);

/* If the same plan ended in choices and its captures are still kept, gives the plan's runs their
 * ids and returns true. `*nonsense` is set to the id of the nonsense value's capture, or to NULL.
 */
bool sc_choices_recall(ScStore *store, ScPlan *plan, char **nonsense);
