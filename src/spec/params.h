/* Arguments, checked against an operation's params. */
#pragma once

#include "spec/spec.h"

/* The arguments (an object, or NULL for none) as they are sent: text converted to each param's
 * type, defaults filled in, and absent optional ones left out. An unknown, missing or unfit
 * argument is SC_ERROR_INPUT and says what would fit. `params` is a list of ScParam. */
ScJson *sc_params_bind(const GPtrArray *params, const ScJson *arguments, GError **error);

/* The same for one value, which is not null. */
ScJson *sc_param_coerce(const ScParam *param, const ScJson *value, GError **error);

/* Whether a call has to give this argument: it is required, and has no default. */
bool sc_param_must_be_given(const ScParam *param);

/* JSON Schema of the arguments object. */
ScJson *sc_params_schema(const GPtrArray *params);

/* q: string, page?: number */
char *sc_params_signature(const GPtrArray *params);
