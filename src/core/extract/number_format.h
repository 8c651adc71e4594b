/* A way to write numbers, given as a sample of 1234: "1,234.00", "1.234,0", "1234.00" or "1 234".
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

bool sc_number_format_is_sample(const char *text);

/* Writes a number that is spelled as in JSON the way that the sample is written. It rounds the
 * digits themselves, half away from zero, so 1.005 gives 1.01. Returns NULL for any other text. */
char *sc_number_format(const char *number, const char *sample);
