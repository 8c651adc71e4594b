/* The options that every command takes, and what they set. */
#pragma once

#include "action/action.h"

/* They may stand before or after the command's name. */
extern const ScArgument sc_global_options[];

/* Returns a runtime with the home, the limits and the logging that the options ask for. */
ScRuntime *sc_options_runtime(const ScJson *options, GError **error);

/* Returns the output form. The first of these decides: -o, the command's own flags,
 * SITECALL_OUTPUT, the command's default, and whether the output is a terminal. A bad name sets the
 * error and still returns a form, in which to report it. `action` may be NULL. */
ScOutput sc_options_output(const ScJson *options, const ScAction *action, const ScJson *arguments,
                           GError **error);
