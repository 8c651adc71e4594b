/* The `verification` object of `save` and `fetch`: {status, contract, checks}. */
#pragma once

#include "spec/spec.h"

/* The inputs that have a check of their own. */
#define SC_INPUT_QUERY "query"
#define SC_INPUT_ID "id"
#define SC_INPUT_PAGE "page"

/* Returns the object for the rows that a call with `arguments` gave. It combines checks of those
 * rows with the evidence recorded when the operation was saved. The caller has already found every
 * required field in every row. */
ScJson *sc_verification_judge(const ScOperation *op, const ScJson *arguments, const ScJson *rows);

/* Adds a check to the operation's contract, with what came of it: "passed", "failed" or
 * "not_tested". A NULL status records no evidence, for a check that every call makes. */
void sc_verification_require(ScOperation *op, const char *check, const char *status);
