/* Names for an operation that the user has not named. */
#pragma once

#include "learn/plan.h"
#include "transport/runtime.h"

/* Gives the plan the site and the name that it lacks, from its trigger's address. A site that holds
 * a login for that address, or is installed at its origin, is taken before a new one. A derived
 * name never replaces an operation that has another trigger. */
bool sc_plan_name(ScPlan *plan, ScRuntime *runtime, GError **error);
