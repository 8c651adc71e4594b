/* Finds the fields that a user names by their labels. */
#pragma once

#include "controls/control.h"

/* Returns the field for each key of `fills`, an object, all from one form. With a `member`, it is
 * that control's form. Fails with SC_ERROR_INPUT and a list of what the page has; `*is_missing`
 * then says that a label fitted no field, and not several. */
GPtrArray *sc_labelled_fields(const ScJson *page, const ScJson *fills, const ScJson *member,
                              bool *is_missing, GError **error);
