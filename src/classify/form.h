/* Reads what a page that answers a write says about it. Private to this folder. */
#pragma once

#include "html/node.h"
#include "spec/spec.h"

/* Returns whether the page holds the very form that the operation submits. */
bool sc_form_is_shown(const ScNode *root, const ScOperation *op);

/* Returns the text of the first alert or notice that reads like an error, or NULL. Words that only
 * repeat the `arguments` do not count. */
char *sc_page_error(const ScNode *root, const ScJson *arguments);

/* The same for a page that shows the submitted form again. There, an element that is named as an
 * error, or a field that is marked as invalid, counts whatever it says. */
char *sc_form_error(const ScNode *root, const ScJson *arguments);
