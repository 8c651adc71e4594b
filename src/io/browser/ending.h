/* Says how a run ended, for someone who expected a request that did not come. */
#pragma once

#include "browser/tab.h"

/* Returns one sentence with the page's address and status, the requests that are open, failed or
 * were stopped, and the dialogs. Query strings are left out, since they may hold secrets. */
char *sc_ending_describe(const ScTab *tab, bool time_ran_out);
