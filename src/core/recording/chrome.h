/* Reads the JSON that the Recorder panel of Chrome's DevTools exports. */
#pragma once

#include "json/json.h"

/* Returns `given` as a list of steps: itself, unless it is a recording. A text that was typed
 * becomes a {name} hole if it is that member of `values`, which may be NULL. The recording's first
 * address is left out, since the trigger has its own. Fails with SC_ERROR_INPUT for what steps
 * cannot do. */
ScJson *sc_chrome_recording_steps(const ScJson *given, const ScJson *values, GError **error);
