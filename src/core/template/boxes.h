/* A box is a boolean param that stands for a checkbox. A page does not send "true" or "false" for
 * one: it adds a pair, or changes a value. The param's `sends` lists those places, each as
 * {at, true, false}, where a state that sends nothing there has no value. */
#pragma once

#include "spec/spec.h"

/* Returns the `sends` that tell the two requests of the operation apart. Returns NULL if they do
 * not differ, or differ in a way that `sends` cannot say. The places in `nonces`, a list of char *,
 * change by themselves. */
ScJson *sc_box_find_sends(const ScOperation *operation, const ScRequest *ticked,
                          const ScRequest *clear, const GPtrArray *nonces);

/* Gives the request what each box sends for its argument. */
bool sc_boxes_fill(const ScOperation *operation, const ScJson *arguments, ScRequest *request,
                   GError **error);

/* Returns whether a page's request is as the boxes' arguments would have it. With `needs_sign`, a
 * box whose state sends nothing does not count as shown. */
bool sc_boxes_are_shown(const ScOperation *operation, const ScJson *arguments,
                        const ScRequest *request, bool needs_sign);

/* Returns a form slot's rules with the boxes under `omit`, so that the form's own ticks do not
 * overrule the arguments. */
ScJson *sc_boxes_omit(const ScOperation *operation, const ScJson *rules);

/* Returns the operation's trigger with each box's step fixed to its argument. The learner needs
 * that, since it would look in the request for a value that is not there. */
ScTrigger *sc_boxes_set_steps(const ScOperation *operation, const ScJson *arguments);
