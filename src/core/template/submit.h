/* Submits a page's form. The request comes with the fields that the write sets, and leaves with
 * every other field as the form has it now. docs/spec-format.md describes a slot's `form`. */
#pragma once

#include "spec/spec.h"
#include "template/entries.h"

/* Completes the request from the one form of `page` that `slot` describes. `slots` are all those of
 * the request. Adds to `hidden`, unless it is NULL, the ScEntry of each hidden field that it took.
 *
 * A page with no such form is SC_ERROR_DRIFT. Several forms that would send different things, and
 * a value that the form does not offer, are SC_ERROR_INPUT. */
bool sc_submit_form(ScRequest *request, const ScSlot *slot, const GPtrArray *slots,
                    const ScDocument *page, GPtrArray *hidden, GError **error);

/* Returns whether the list at `key` of the slot's `form` holds the text. */
bool sc_submit_lists(const ScSlot *slot, const char *key, const char *text);
