/* Reads what a page that answers a write says about it. Private to this folder. */
#pragma once

#include "html/node.h"
#include "spec/spec.h"

/* Returns whether the page holds the very form that the operation submits. */
bool sc_form_is_shown(const ScNode *root, const ScOperation *op);

/* Returns the text of the first alert or notice that reads like an error, or NULL. Words that only
 * repeat the `arguments` do not count. */
char *sc_page_error(const ScNode *root, const ScJson *arguments);

/* Returns the text of a message which shows that the submitted form was refused, or NULL. An
 * element that is named as an error, or a field that is marked as invalid, counts whatever it says.
 * A notice counts only if the form still holds the texts in `sent`, the write's values by field. */
char *sc_form_error(const ScNode *root, const ScJson *arguments, const ScJson *sent);
