/* Declared arguments: their spellings, and the check of values against them. */
#pragma once

#include "action/action.h"

/* How a message names an argument. */
typedef enum {
    SC_SPELL_AS_KEY,  /* pickRequest */
    SC_SPELL_AS_FLAG, /* --pick-request, or the placeholder of a positional one */
} ScSpelling;

/* The list, which may be NULL, with each group in its place; of const ScArgument. */
GPtrArray *sc_arguments_flatten(const ScArgument *list);

/* --pick-request, also for a positional argument. */
char *sc_argument_flag(const ScArgument *argument);
char *sc_argument_spell(const ScArgument *argument, ScSpelling spelling);

/* Whether it takes any number of values. */
bool sc_argument_repeats(const ScArgument *argument);

/* Whether it is an integer with an upper bound that is worth telling the user. */
bool sc_argument_has_maximum(const ScArgument *argument);

/* A copy of `given`, an object or NULL, with each value in its declared type: "12" becomes 12, and
 * JSON text an object or a list. A null counts as absent. Anything that does not fit, is missing
 * or is not declared is SC_ERROR_INPUT. */
ScJson *sc_arguments_check(const ScArgument *list, const ScJson *given, ScSpelling spelling,
                           GError **error);
