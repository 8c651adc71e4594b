/* A small process that kills the browser the moment we die, however that happens.
 *
 * A browser that sees its DevTools pipe close exits in an orderly way, and first sends the requests
 * that it was holding, which may be writes. So the watchdog also holds our end of that pipe open.
 */
#pragma once

#include "base/error.h"

typedef struct ScWatchdog ScWatchdog;

/* Starts a watchdog in the process group that `browser` leads. `devtools` is our end of the pipe.
 */
ScWatchdog *sc_watchdog_new(GPid browser, int devtools, GError **error);

/* Has the watchdog kill the group, itself included, and waits for its end. */
void sc_watchdog_free(ScWatchdog *watchdog);
