/* Builds the JSON result of a call. */
#pragma once

#include "reply/state.h"

/* Returns the result, with all of its prose redacted. `details` holds the members that come with
 * the data, such as `nextPage`. If it has a `next`, that is appended to a failure's own advice.
 * `arguments` may be NULL. */
ScJson *sc_call_result(const ScCall *call, const ScJson *arguments, const ScReply *reply,
                       const ScJson *details, gint64 ms);
