/* Declared arguments: how they are spelled, and how given values are checked against them. */
#pragma once

#include "action/action.h"

/* How a message names an argument. */
typedef enum {
    SC_SPELL_AS_KEY,  /* pickRequest */
    SC_SPELL_AS_FLAG, /* --pick-request, or the placeholder of a positional one */
} ScSpelling;

/* Returns the list's arguments (const ScArgument), with each group replaced by its members. A NULL
 * list has none. */
GPtrArray *sc_arguments_flatten(const ScArgument *list);

/* Returns the argument's flag, such as --pick-request. A positional argument has one too. */
char *sc_argument_flag(const ScArgument *argument);

/* Returns the name by which a message should call the argument. */
char *sc_argument_spell(const ScArgument *argument, ScSpelling spelling);

/* Whether the argument may be given any number of times. */
bool sc_argument_repeats(const ScArgument *argument);

/* Whether the argument is an integer with an upper bound that is worth telling the user. */
bool sc_argument_has_maximum(const ScArgument *argument);

/* Returns a copy of `given` (an object or NULL) with each value converted to its declared type:
 * "12" becomes 12, and JSON text becomes an object or a list. A null counts as absent. Fails with
 * SC_ERROR_INPUT if a value does not fit, is missing or is not declared. */
ScJson *sc_arguments_check(const ScArgument *list, const ScJson *given, ScSpelling spelling,
                           GError **error);
