/* Splits command lines into words as bash or cmd would. Nothing is expanded, and nothing runs. */
#pragma once

#include "base/error.h"

typedef struct {
    GPtrArray *words; /* each a GString, since it may hold NUL bytes */
    int line;         /* where it starts, from 1 */
} ScCommand;

/* Returns an array of ScCommand. The text itself shows whether it is quoted for bash or for cmd.
 * An open quote, or a variable or substitution that only a shell could fill, is SC_ERROR_INPUT
 * with its line and column. */
GArray *sc_commands_split(const char *text, GError **error);
