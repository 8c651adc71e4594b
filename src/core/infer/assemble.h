/* Builds an operation from a finished draft. Private to this folder. */
#pragma once

#include "infer/study.h"

/* Returns the operation, with its params, trigger and match. It takes the draft's slots and
 * volatile ids. */
ScOperation *sc_assemble(ScStudy *study, ScDraft *draft, GError **error);
