/* Proves a write without sending it: the template must build the very request that the page did. */
#pragma once

#include "spec/spec.h"
#include "traffic/capture.h"

/* Fills the write with the arguments of a run, taking its lookups' answers from that run's capture.
 * Fails with SC_ERROR_INPUT, naming the place, unless the page made the same request. Clocks, new
 * ids and credentials are not compared. */
bool sc_rehearse(const ScOperation *write, const ScCapture *capture, const ScJson *arguments,
                 GError **error);

/* Returns `examples` with another value for each one that the trigger's steps type. With `awkward`,
 * words give way to a text with marks and letters that a page may escape or rewrite. Otherwise
 * each value keeps its form. No value grows longer. */
ScJson *sc_held_out_arguments(const ScTrigger *trigger, const ScJson *examples, bool awkward);
