/* Reads a plan that webrecipe saved, as an operation. */
#pragma once

#include "spec/spec.h"

/* Returns whether the JSON is meant as a plan, even a faulty one. */
bool sc_webrecipe_plan_recognise(const ScJson *json);

/* Returns the operation. `rendered` says that the rows are only in the page as a browser draws
 * it. A faulty plan is SC_ERROR_INPUT, and the message names the key. */
ScOperation *sc_webrecipe_plan_read(const ScJson *plan, const char *name, bool rendered,
                                    GError **error);
