/* Reads what a page that answers a write says about it. Private to this folder. */
#pragma once

#include "html/node.h"
#include "spec/spec.h"

/* Returns whether the page holds the very form that the operation submits. */
bool sc_form_is_shown(const ScNode *root, const ScOperation *op);

/* Returns the text of the first alert or notice that reads like an error, or NULL. Words that only
 * repeat the `arguments` do not count. A message that is styled as an error counts in any language,
 * unless the page `before`, which may be NULL, had it too. */
char *sc_page_error(const ScNode *root, const ScNode *before, const ScJson *arguments);

/* Returns the text of a message which suggests that the submitted form was refused, or NULL. An
 * element that is named as an error, or a field that is marked as invalid, counts whatever it says.
 * A notice counts only if the form still holds the texts in `sent`, the write's values by field. */
char *sc_form_error(const ScNode *root, const ScJson *arguments, const ScJson *sent);

/* Does the same, but returns only a message that is surely about the write. It must not be on the
 * page as it was `before`, and no new message may report a success. If `before` is NULL, it must
 * belong to a form, by its place or its class, or say that the submission was not taken. */
char *sc_form_refusal(const ScNode *root, const ScNode *before, const ScJson *arguments,
                      const ScJson *sent);
