/* The call path: tiers, recovery, healing, paging and writes, behind one function. */
#pragma once

#include "reply/options.h"

/* Calls an installed operation. `arguments` is an object as the user gave it, or NULL.
 *
 * Always returns the result envelope, with its prose redacted: {ok, class, tier, data, ms} and
 * whichever apply of nextPage, hasMore, healed, heal, write, reason, retry, retryAfterMs, next,
 * nextCall, server and cooling. `data` is whole; views and cuts are the caller's. */
ScJson *sc_call(ScRuntime *runtime, const char *site_name, const char *op_name,
                const ScJson *arguments, const ScCallOptions *options);
