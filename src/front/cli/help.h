/* The text of --help, and the parts of it that the manual page shares. */
#pragma once

#include "action/action.h"

extern const char sc_help_introduction[];

/* Returns the help of one command, or of the whole program if `command` is NULL. */
char *sc_help_text(const ScAction *command);

/* Returns a usage line, such as `sitecall call SITE OP [NAME=VALUE...] [options]`. */
char *sc_help_synopsis(const ScAction *command);

/* Returns the argument as it is typed, such as `-o, --output FORM`. */
char *sc_help_label(const ScArgument *argument);

/* Returns the argument's help, followed by the values that it may take. */
char *sc_help_meaning(const ScArgument *argument);
