/* The cases that test one read: its example, the page after that, and its checks. Private to this
 * folder. */
#pragma once

#include "spec/spec.h"
#include "transport/runtime.h"

/* Calls the read for each case, and returns them as [{case, args, expect, outcome, class, ...}].
 * The outcome is "pass", "fail" or "inconclusive". Empty when it has no example and no check.
 * *proven says whether two passing cases showed that the site reads the unproven params. */
ScJson *sc_cases_run(ScRuntime *runtime, const ScSite *site, const ScOperation *op, bool *proven);

/* Returns whether two sets of arguments give the param different values. They are compared as text,
 * since a spec written by hand may hold 2 where the command line gives "2". */
bool sc_arguments_differ_in(const ScJson *one, const ScJson *other, const char *param);

/* The operation's example arguments, or NULL when a param that needs one has none. */
ScJson *sc_cases_example(const ScOperation *op);
