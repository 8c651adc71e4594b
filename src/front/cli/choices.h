/* Shows a person the `choices` of a failure, and asks which one is meant. */
#pragma once

#include "json/json.h"

/* Writes the choices, which may be NULL, to standard error. */
void sc_choices_show(const ScJson *choices);

/* Whether the result is a question, and a person is there to answer it. */
bool sc_choices_can_ask(const ScJson *result);

/* Shows the choices and reads the number of one. Returns 0 if the person takes none. */
gint64 sc_choices_ask(const ScJson *choices);
