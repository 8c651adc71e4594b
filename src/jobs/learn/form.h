/* --search and --fill: finds the controls on the page, and writes into the plan what its user would
 * otherwise have given by hand. */
#pragma once

#include "learn/plan.h"
#include "traffic/capture.h"
#include "transport/runtime.h"

/* `search` is a text, and `fills` an object from label to value; either may be NULL. The plan gains
 * steps after its own, examples, the options of its params and, for a search that posts, a match.
 */
bool sc_plan_fill_form(ScPlan *plan, ScRuntime *runtime, const char *search, const ScJson *fills,
                       GError **error);

/* Its stages. */

typedef struct {
    ScJson *page;       /* its controls */
    ScCapture *capture; /* of the page before anything was typed */
    GPtrArray *fields;  /* borrowed from `page`: the search box, and then one for each fill */
    bool was_opened;    /* a click made them appear */
} ScFoundForm;

void sc_found_form_free(ScFoundForm *form);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScFoundForm, sc_found_form_free)

/* Looks for the fields, and changes the plan's trigger to one that ends with them showing. Fails
 * with SC_ERROR_INPUT and a list of what the page has. */
ScFoundForm *sc_find_form(ScPlan *plan, ScRuntime *runtime, bool searches, const ScJson *fills,
                          GError **error);

/* Pins the request of a search that posts, drops an Enter that only opens the first result, and
 * gives the second example a value for each text that still lacks one, if the site has rows for it.
 */
bool sc_plan_try_form(ScPlan *plan, ScRuntime *runtime, const ScFoundForm *form, GError **error);
