/* Parses the command line, using the declarations of the commands. */
#pragma once

#include "action/action.h"

typedef struct {
    const ScAction *action;    /* NULL if none was named */
    ScJson *arguments;         /* the command's own arguments */
    ScJson *options;           /* the values of sc_global_options */
    const ScArgument *awaited; /* for completion: a last flag that lacks its value */
} ScInvocation;

/* Parses the words after the program's name; JSON given as - is read from standard input. After a
 * mistake it keeps the first error and reads on, so that a later -o still decides how the error is
 * printed. Clear the invocation in either case. */
bool sc_invocation_parse(ScInvocation *invocation, const char *const *words, GError **error);

/* Returns the argument that one more word without a flag would give, or NULL. */
const ScArgument *sc_invocation_next_positional(const ScInvocation *invocation);

void sc_invocation_clear(ScInvocation *invocation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScInvocation, sc_invocation_clear)
