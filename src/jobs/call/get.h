/* A page's rows, under the proof of learning, with nothing saved. */
#pragma once

#include "learn/plan.h"
#include "reply/options.h"

/* Learns the plan's read as a draft, and returns {ok, class, tier, data, proof, ms}, with `hasMore`
 * and `warnings` where they apply. With `options->all` it follows the pages, as sc_call() does. The
 * plan needs no names. */
ScJson *sc_get(ScRuntime *runtime, ScPlan *plan, const ScCallOptions *options, GError **error);
