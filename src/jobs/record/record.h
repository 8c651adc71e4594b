/* `record`: the user does the thing once in a window, and that becomes a plan for learning. */
#pragma once

#include "learn/plan.h"
#include "transport/runtime.h"

/* Opens a window at the plan's trigger, and waits for the user to save. The plan gains the page on
 * which the work began, its steps, examples and wanted values, and the result is sc_teach()'s. The
 * window's session is stored first, so that learning runs as the same user. If the window is
 * closed, nothing is stored. */
ScJson *sc_record(ScRuntime *runtime, ScPlan *plan, GError **error);
