/* Private to this folder: the cases that test one read. They are its example, the page after that,
 * and its checks. */
#pragma once

#include "health/verify.h"

/* Calls the read for each case, and returns [{case, args, expect, outcome, class, ...}], where the
 * outcome is "pass", "fail" or "inconclusive". The list is empty if the read has no example and no
 * check. `*proven` is set if the passing cases show that the site reads every unproven param. It
 * fails only if a recording cannot be read or written. */
ScJson *sc_cases_run(ScRuntime *runtime, const ScSite *site, const ScOperation *op,
                     const ScVerifyOptions *options, bool *proven, GError **error);

/* Returns whether two sets of arguments give the param different values. They are compared as text,
 * since a spec written by hand may hold 2 where the command line gives "2". */
bool sc_arguments_differ_in(const ScJson *one, const ScJson *other, const char *param);

/* Returns the operation's example arguments, or NULL if a param that needs one has none. */
ScJson *sc_cases_example(const ScOperation *op);
