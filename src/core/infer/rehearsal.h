/* Proves a write without sending it: the template must build the very request that the page did. */
#pragma once

#include "spec/spec.h"
#include "traffic/capture.h"

/* Fills the write with the arguments of a run, taking its lookups' answers from that run's capture.
 * Fails with SC_ERROR_INPUT, naming the place, unless the page made the same request. Clocks, new
 * ids and credentials are not compared. */
bool sc_rehearse(const ScOperation *write, const ScCapture *capture, const ScJson *arguments,
                 GError **error);

/* What takes the place of an example that is words. Any other keeps its form. */
typedef enum {
    SC_HELD_OUT_MARKS,   /* a text with marks and letters that a page may escape or rewrite */
    SC_HELD_OUT_LETTERS, /* the same without the marks of an address */
    SC_HELD_OUT_ALIKE,   /* the example with one other letter */
} ScHeldOutText;

/* Returns `examples` with another value for each one that the trigger's steps type. No value grows
 * longer. */
ScJson *sc_held_out_arguments(const ScTrigger *trigger, const ScJson *examples, ScHeldOutText kind);

/* Returns whether the page put the marks of SC_HELD_OUT_MARKS in an address or a form unescaped.
 * That is a fault of the page's, which a template does not copy. */
bool sc_page_left_marks_bare(const ScCapture *capture);
