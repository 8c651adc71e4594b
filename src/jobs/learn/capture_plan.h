/* The work of `capture`: loads a page once and keeps its traffic, without learning from it. */
#pragma once

#include "learn/plan.h"
#include "transport/runtime.h"

/* Runs the plan's trigger with its first examples, saves the capture, and returns its listing as
 * sc_capture_listing() does. The session is that of the plan's site or, if the plan names none, of
 * whichever site has one for the address. */
ScJson *sc_capture_plan(ScRuntime *runtime, const ScPlan *plan, bool outline, GError **error);
