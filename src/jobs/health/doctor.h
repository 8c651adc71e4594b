/* Checks that this machine has what sitecall needs: a sound home, specs, a browser and TLS. */
#pragma once

#include "transport/runtime.h"
#include "json/json.h"

/* Returns {ok, version, checks: [{check, ok, detail, next?}]}, where `next` says how to mend a
 * check that failed. It starts the browser once, and sends nothing to any site. */
ScJson *sc_doctor(ScRuntime *runtime);
