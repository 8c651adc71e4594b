/* Recognises an operation's request in traffic. */
#pragma once

#include "spec/spec.h"
#include "traffic/capture.h"

/* Returns whether the request fits the match. A member that is absent fits anything. In `path`,
 * * is one segment and ** is one or more. */
bool sc_match_request(const ScMatch *match, const ScRequest *request);

/* Returns a match for requests like this one: its method, host, path and operation name. A
 * segment that is hash-like, or that one of `slots` fills, becomes a wildcard. `slots` may be
 * NULL. */
ScMatch *sc_match_from_request(const ScRequest *request, const GPtrArray *slots);
