/* How the rows of one operation give the arguments of another. */
#pragma once

#include "spec/spec.h"

typedef struct ScRoutePlan ScRoutePlan;

/* Works it out from some rows. Each param takes, in this order: a declared link; a field that holds
 * the address of the target's page; a field of its own name; and, if it is required, the source's
 * argument of its name. If no field leads there, or two might, that is SC_ERROR_INPUT. Both
 * operations must outlive the plan. */
ScRoutePlan *sc_route_plan_new(const ScSite *site, const ScOperation *source,
                               const ScOperation *target, const ScJson *rows, GError **error);
void sc_route_plan_free(ScRoutePlan *plan);

/* Returns the target's arguments for one row. `asked` are the source's. Returns NULL with no error
 * for a row that has no link. */
ScJson *sc_route_plan_arguments(const ScRoutePlan *plan, const ScJson *row, const ScJson *asked,
                                GError **error);
