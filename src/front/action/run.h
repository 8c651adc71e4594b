/* Runs an action as every front end does: its arguments checked, its view applied, and its run
 * recorded. */
#pragma once

#include "action/action.h"

/* Checks the arguments and runs the action. Always returns a result; a failure has `ok: false`. */
ScJson *sc_action_run(const ScAction *action, ScRuntime *runtime, const ScJson *arguments);

/* Returns the failure result for an error that kept the action from running. `action` may be
 * NULL. */
ScJson *sc_action_failure(const ScAction *action, const GError *error);
