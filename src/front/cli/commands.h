/* The program's commands: those of action/commands, and those that only a command line has. */
#pragma once

#include "action/action.h"

extern const ScAction sc_command_completions;
extern const ScAction sc_command_help;
extern const ScAction sc_command_man;
extern const ScAction sc_command_mcp;
extern const ScAction sc_command_serve;
extern const ScAction sc_command_token;

/* A heading in the program's help, and the commands that are listed under it. */
typedef struct {
    const char *title;
    const ScAction *const *commands; /* ends with NULL */
} ScSection;

/* Every command, in the order of help. The last entry has no title. */
extern const ScSection sc_sections[];

/* The commands that the short help lists; ends with NULL. */
extern const ScAction *const sc_everyday_commands[];

/* Returns the name of the command that was meant by someone who gave an address to `command`, which
 * takes none and may be NULL. */
const char *sc_command_meant_for_address(const ScAction *command);

/* Returns every command (const ScAction), in the order of help. */
GPtrArray *sc_commands(void);

/* Returns the command of that name, or fails with SC_ERROR_INPUT and suggests the nearest. */
const ScAction *sc_command_find(const char *name, GError **error);

/* These are the result, `describe` and `choose_output` of a command that prints one piece of text
 * as it is, into a pipe too. The first frees `text`. */
ScJson *sc_command_text_result(char *text);
char *sc_command_describe_text(const ScJson *result);
ScOutput sc_command_choose_text(const ScJson *arguments);
