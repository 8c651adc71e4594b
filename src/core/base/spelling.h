/* Finds the name that a user probably meant. */
#pragma once

#include <glib.h>

/* The ending of a message about a mistyped name: `; did you mean "x"?` for the nearest of the
 * NULL-terminated names, or "" if none is near. */
char *sc_did_you_mean(const char *typed, const char *const *names);
