/* The JSON Schema of a tool's declared arguments. */
#pragma once

#include "action/action.h"

/* Returns the schema of an object that holds the arguments of `list`, which may be NULL. */
ScJson *sc_arguments_schema(const ScArgument *list);
