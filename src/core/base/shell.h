/* Writes the commands that results suggest, quoted for a shell. */
#pragma once

#include <glib.h>

/* `word` as one shell word, quoted only if it has to be. */
char *sc_shell_word(const char *word);

/* Adds `flag` and `value`, as a shell word, to a command line, with spaces between words. `flag`
 * may be NULL; a NULL `value` adds nothing. */
void sc_shell_append(GString *command, const char *flag, const char *value);
