/* What a caller may ask of any read beyond its rows: linked reads, typed values, a kept answer and
 * its changes. `call`, `batch`, `sync` and the servers share these arguments. */
#pragma once

#include "action/action.h"
#include "bulk/gather.h"

/* The first has follow, type and locale. The second has those, and typed, maxAgeMs, changes,
 * changesOnly and watch. */
extern const ScArgument sc_gather_arguments[];
extern const ScArgument sc_extras_arguments[];

/* Copies those arguments from one object to another. */
void sc_extras_copy(ScJson *target, const ScJson *source);

/* Whether the arguments ask for more than a plain call. */
bool sc_extras_is_job(const ScJson *arguments);

/* Returns the plan, which borrows from the arguments. */
ScGatherPlan sc_extras_plan(const ScJson *arguments, const ScCallOptions *options);

/* Calls the operation that `site` and `op` name with `given`, as the arguments ask. */
ScJson *sc_extras_call(ScRuntime *runtime, const ScJson *arguments, const ScJson *given,
                       const ScCallOptions *options, GError **error);
