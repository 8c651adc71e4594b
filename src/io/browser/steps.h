/* A trigger's steps, done as a person would do them. */
#pragma once

#include "browser/tab.h"

/* Checks the steps before anything loads. An unknown key, an address that is not http or https,
 * and a last action marked `opens` are SC_ERROR_INPUT; the last unless `match`, which may be NULL,
 * says that the write is no GET. */
bool sc_steps_check(const GPtrArray *steps, const ScMatch *match, GError **error);

/* Runs one step, whose holes are filled. An element that is not there to be used is
 * SC_ERROR_DRIFT, and a step that could never work SC_ERROR_INPUT. */
bool sc_step_run(ScTab *tab, const ScStep *step, bool allows_secrets, GError **error);

/* Waits, as sc_step_run() would, for the element that the step acts on, but does not act. */
bool sc_step_await_element(ScTab *tab, const ScStep *step, GError **error);

/* Whether the page shows an element that the selector matches. */
bool sc_step_sees(ScTab *tab, const char *selector);

/* Whether a click would reach such an element now. */
bool sc_step_can_click(ScTab *tab, const char *selector);

/* Moves from the page showing to `url` without a page load if the application allows that. */
bool sc_step_route(ScTab *tab, const char *url, GError **error);
