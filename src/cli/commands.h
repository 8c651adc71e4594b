/* The program's commands: the actions, and those that only a command line has. */
#pragma once

#include "action/action.h"

extern const ScAction sc_command_completions;
extern const ScAction sc_command_help;
extern const ScAction sc_command_man;
extern const ScAction sc_command_mcp;

/* A heading in the program's help, and the commands that are listed under it. */
typedef struct {
    const char *title;
    const ScAction *const *commands; /* ends with NULL */
} ScSection;

/* Every command, in the order of help. The last entry has no title. */
extern const ScSection sc_sections[];

/* Of const ScAction, in the order of help. */
GPtrArray *sc_commands(void);

/* An unknown name is SC_ERROR_INPUT, with the nearest one. */
const ScAction *sc_command_find(const char *name, GError **error);

/* For commands whose result is one piece of text, printed as it is. Takes the text. */
ScJson *sc_command_text_result(char *text);
char *sc_command_describe_text(const ScJson *result);
ScOutput sc_command_choose_text(const ScJson *arguments);
