/* Short lists of strings that serve as sets. */
#pragma once

#include <glib.h>
#include <stdbool.h>

bool sc_names_contain(const GPtrArray *names, const char *text);

/* Adds a copy of the text unless the list has it. The list must free its items. */
void sc_names_add(GPtrArray *names, const char *text);

/* Does the same for a NULL-terminated vector, which may be NULL. Returns whether it added one. */
bool sc_strv_add(char ***strv, const char *text);
