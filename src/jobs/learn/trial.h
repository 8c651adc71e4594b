/* One call of an operation that is not saved yet: sent once, and classified. */
#pragma once

#include "classify/classify.h"
#include "paging/cursor.h"
#include "transport/attempt.h"

typedef struct {
    ScJson *arguments; /* as bound to the params */
    ScAnswer *answer;
    ScVerdict *verdict;
} ScTrial;

/* Sends the operation at that tier. Fails only when no answer comes: an answer of any class makes a
 * trial. */
ScTrial *sc_trial_run(ScClient *client, const ScOperation *op, int tier, const ScJson *arguments,
                      GError **error);
void sc_trial_free(ScTrial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScTrial, sc_trial_free)

/* Does the same at the operation's own tier. If a token of the page has run out, it has the page
 * get a new one, by loading it with `examples`, and sends again. */
ScTrial *sc_trial_run_renewing(ScClient *client, const ScOperation *op, const ScJson *arguments,
                               const ScJson *examples, GError **error);

/* Returns the trial's data, borrowed, which is [] if the list's container is there and empty. If
 * the answer was not ok, fails with the verdict's error. A NULL trial gives NULL and leaves the
 * error as it is. */
const ScJson *sc_trial_data(const ScTrial *trial, GError **error);

/* Returns whether the error means that the site could not be asked just now, and so says nothing
 * about the operation. */
bool sc_trial_was_prevented(const GError *error);
