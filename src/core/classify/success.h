/* The signs that a write went through. Its own condition of success is status=N, redirect~REGEX,
 * json:PATH=VALUE or css:SELECTOR. */
#pragma once

#include "extract/answer.h"

/* Fails with SC_ERROR_INPUT if the condition is badly written. */
bool sc_success_validate(const char *condition, GError **error);

/* Returns whether the condition, which may be NULL, is about the write's own answer, before any
 * redirect is followed. */
bool sc_success_judges_first_hop(const char *condition);

/* Returns false when the answer does not meet the condition. The error is SC_ERROR_FAILED if the
 * answer contradicts it, and SC_ERROR_DRIFT if it only lacks the sign, as it also would if the site
 * had changed how it says yes. */
bool sc_success_met(const char *condition, ScAnswer *answer, GError **error);

/* Returns the condition that the page shows what a step's selector, which may be NULL, waits for.
 * Returns NULL if only a browser can read the selector, or it has a hole: a refusal may repeat an
 * argument too. */
char *sc_success_of_selector(const char *selector);

/* Returns whether the answer, which reports no failure, differs from what a site gives when it
 * drops a write in silence. `earlier` has the ScAnswer of each lookup, and may be NULL. */
bool sc_answer_shows_write(ScAnswer *answer, const GPtrArray *earlier, const ScOperation *write,
                           const ScJson *arguments);
