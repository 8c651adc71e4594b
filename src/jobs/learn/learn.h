/* Runs a page, learns its request, proves it and saves the operation. */
#pragma once

#include "learn/plan.h"
#include "transport/runtime.h"

/* Returns the report: {site, op, request, params, readOnly, minTier, match, the recipe's keys,
 * preview, warnings, captures, next}, with `guesses`, `alternatives`, `paging`, `unproven` and
 * `verification` where they apply, and a test's `tier`, `data`, `nextPage` and `hasMore`.
 *
 * On failure no spec has changed. The report's prose and the error are redacted. The plan gains
 * what the captures and the operation that it replaces say of the examples. */
ScJson *sc_teach(ScRuntime *runtime, ScPlan *plan, GError **error);

/* Returns a report, without its `data`, as text for a terminal. */
char *sc_teach_describe(const ScJson *report);
