/* Captures as a person or an agent reads them. Secrets show as the references that stand for
 * them in a spec. */
#pragma once

#include "infer/candidates.h"
#include "learn/plan.h"
#include "transport/runtime.h"

/* Lists the requests that may hold the page's data, best first, as {capture, requests, candidates:
 * [{id, kind, method, url, status, type, carries, size}], pages?, pageStatus?, blocked?, warnings,
 * next}. `outline` adds a sketch of the first few answers. */
ScJson *sc_capture_listing(const ScCapture *capture, const char *id, const ScWanted *wanted,
                           bool outline);

/* Runs the plan's trigger with its first examples, saves the capture, and returns its listing.
 * The session is that of the plan's site or, if the plan names none, of
 * whichever site has one for the address. */
ScJson *sc_capture_plan(ScRuntime *runtime, const ScPlan *plan, bool outline, GError **error);

/* Describes one request and its answer. With a recipe, it shows what the recipe reads in the
 * answer, and fails if that is nothing. A `request_id` of 0 means the request that the recipe fits
 * best. */
ScJson *sc_capture_inspect(const ScCapture *capture, const char *id, int request_id,
                           const ScRecipe *recipe, bool outline, GError **error);
