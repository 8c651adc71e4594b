/* The one value that a lookup or a handshake takes from an answer. */
#pragma once

#include "extract/answer.h"
#include "spec/spec.h"

/* Returns a non-empty string, a number or a boolean. Finding anything else is SC_ERROR_DRIFT, but a
 * `where` (filled from `arguments`) that leaves no item, or several, is SC_ERROR_INPUT.
 * So are several different values for a read that is `single`.
 * SC_READ_COOKIE finds only a cookie that this very answer sets; callers look in the jar for
 * others.
 *
 * A read that `copies` takes any JSON value. Its selector names a form control, and gives the text
 * that the control sends, false if it sends nothing, or null if the page has no such control. It
 * is SC_ERROR_DRIFT if each form with that control has a value in one that `unless` selects. */
ScJson *sc_read_value(const ScRead *read, ScAnswer *answer, const ScJson *arguments,
                      GError **error);

/* Returns whether the read's selector or regex matches different values in the answer, or its path
 * gives different ones for the items of a list whose first item it takes. */
bool sc_read_is_ambiguous(const ScRead *read, ScAnswer *answer);
