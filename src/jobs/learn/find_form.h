/* Looks through a page, and behind its buttons, for the fields that the user means. */
#pragma once

#include "learn/plan.h"
#include "transport/client.h"

typedef struct {
    ScJson *page;       /* its controls */
    ScCapture *capture; /* of the page before anything was typed */
    GPtrArray *fields;  /* borrowed from `page`: the search box, and then one for each fill */
    bool was_opened;    /* a click made them appear */
} ScFoundForm;

void sc_found_form_free(ScFoundForm *form);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScFoundForm, sc_found_form_free)

/* The plan's trigger is changed to one that ends with the fields showing. Fails with SC_ERROR_INPUT
 * and a list of what the page has. */
ScFoundForm *sc_find_form(ScPlan *plan, ScRuntime *runtime, bool searches, const ScJson *fills,
                          GError **error);

/* Returns a client with the session of the plan's site, as sc_observer_new() does. */
ScClient *sc_plan_client(const ScPlan *plan, ScRuntime *runtime, ScSite **site, GError **error);
