/* Most readers of JSON round integers past 2^53-1, so rows give those as strings. */
#pragma once

#include "json/json.h"

/* The value with each such integer as a string of the same digits. */
ScJson *sc_quote_big_integers(const ScJson *value);

/* Does the same in place, in compact JSON text. Returns whether anything changed. */
bool sc_quote_big_integers_in(GString *json);
