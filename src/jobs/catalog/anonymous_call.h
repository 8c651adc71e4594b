/* One plain request to see whether a read works, with no cookies, no healing and no record. */
#pragma once

#include "spec/spec.h"
#include "transport/runtime.h"

/* Whether it is a tier-1 read whose examples are enough to call it. */
bool sc_anonymous_call_is_possible(const ScOperation *operation);

/* Calls the read with its examples, and fails if it gives no data. Neither the site nor the
 * operation needs to be saved. */
bool sc_anonymous_call(ScRuntime *runtime, const ScSite *site, const ScOperation *operation,
                       GError **error);
