/* Compares two requests by what they say, however it is encoded. */
#pragma once

#include "spec/spec.h"

/* Returns the first place, as messages write it, at which the two differ in their method, address
 * or body, or in a header that one of `slots` fills. Returns NULL if there is none. The places of
 * `unknown`, a list of ScSlot, are left out. */
char *sc_requests_differ_at(const ScRequest *one, const ScRequest *other, const GPtrArray *slots,
                            const GPtrArray *unknown);
