/* A resumed run prints all of its rows again. Where it appends to the file that the interrupted run
 * wrote, what is there already is not written twice. */
#pragma once

#include "transport/runtime.h"

/* Notes where in the output's file the run with these arguments starts, or finds where it did. */
void sc_append_begin(ScRuntime *runtime, const ScJson *arguments);

/* Forgets that, unless the result says that the run can be resumed. */
void sc_append_end(ScRuntime *runtime, const ScJson *arguments, const ScJson *result);
