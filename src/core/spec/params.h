/* Checking a call's arguments against an operation's params. `params` is a list of ScParam. */
#pragma once

#include "spec/spec.h"

/* Returns the arguments (an object, or NULL for none) as they are sent: text is converted to each
 * param's type, defaults are filled in, and absent optional ones are left out. An unknown, missing
 * or unfit argument is SC_ERROR_INPUT, with advice on what would fit. */
ScJson *sc_params_bind(const GPtrArray *params, const ScJson *arguments, GError **error);

/* Converts and checks one value in the same way. The value must not be null. */
ScJson *sc_param_coerce(const ScParam *param, const ScJson *value, GError **error);

/* Whether a call has to give this argument: it is required, and has no default. */
bool sc_param_must_be_given(const ScParam *param);

/* Returns the JSON Schema of the arguments object. */
ScJson *sc_params_schema(const GPtrArray *params);

/* Returns the params as text, such as "q: string, page?: number". */
char *sc_params_signature(const GPtrArray *params);

/* Returns text such as "search(q: string, page?: number)". */
char *sc_operation_signature(const ScOperation *operation);
