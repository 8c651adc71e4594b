/* NULL-terminated vectors of text that serve as sets, as a spec's lists of names do. */
#pragma once

#include <stdbool.h>

/* Appends a copy of the text unless the vector has it, and returns whether it did. `*strv` may be
 * NULL. */
bool sc_strv_add(char ***strv, const char *text);
