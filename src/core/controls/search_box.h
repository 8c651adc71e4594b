/* Tells a page's search from its other forms. */
#pragma once

#include "controls/control.h"

/* Returns the boxes that are equally likely to be the page's search: one, if all is well. Only with
 * `guesses` does a lone field count that nothing calls a search, and only if its form cannot post.
 */
GPtrArray *sc_search_boxes(const ScJson *page, bool guesses);

/* Returns the buttons and links that call themselves a search, and so may show a box. */
GPtrArray *sc_search_openers(const ScJson *page);

/* Returns the buttons that unfold something, or that show only an icon. */
GPtrArray *sc_possible_openers(const ScJson *page);

/* Whether the field, its form or its button says that it searches. */
bool sc_form_searches(const ScJson *page, const ScJson *field);

/* Returns why the field's form looks as if it changes something, or NULL. */
const char *sc_form_action_sign(const ScJson *page, const ScJson *field);

/* Returns the button to click for a search, or NULL if Enter is the way. */
const ScJson *sc_search_button(const ScJson *page, const ScJson *field);
