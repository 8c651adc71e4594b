/* What a person did in a window, and the steps that do it again. An action is an object:
 *
 *   type   "fill" (any field), "press" or "click"
 *   at     when, in Unix milliseconds
 *   url    the address that was showing
 *   page   the controls of its form, as controls/control.h describes, with its own at `subject`
 *   value  of a fill or a press
 *   opens  its GETs only open something
 * A click adds `kin`, a selector for elements of its sort; `floats`, if it lies over the page; and
 * `pages`, if it leads to another page of a list. */
#pragma once

#include "controls/filling.h"

/* Returns an empty list, which holds a reference to each action. */
GPtrArray *sc_actions_new(void);

/* Adds an action. To fill a field again corrects the earlier value, and undoes its submission. */
void sc_actions_add(GPtrArray *actions, const ScJson *action);

/* Undoes what led away from `url`, or everything if the user has not been there. */
void sc_actions_return(GPtrArray *actions, const char *url);

/* Returns the action's control, borrowed. */
const ScJson *sc_action_control(const ScJson *action);

/* Return the first or the last fill, borrowed, or NULL. */
const ScJson *sc_actions_first_fill(const GPtrArray *actions);
const ScJson *sc_actions_last_fill(const GPtrArray *actions);

/* Returns the texts that were typed, as an object. */
ScJson *sc_actions_typed(const GPtrArray *actions);

/* Whether the last action turned a list's page. */
bool sc_actions_end_on_later_page(const GPtrArray *actions);

/* Returns the actions that matter, without those that only led to the page on which the work began.
 * `*url` is the address showing at the end, and is set to that page's, borrowed. */
GPtrArray *sc_actions_that_matter(const GPtrArray *actions, bool writes, const char **url);

/* Adds a step for each action, and a param for each field. */
bool sc_actions_fill(const GPtrArray *actions, ScFilling *filling, GError **error);

/* Returns a few words on the action for its user. */
char *sc_action_describe(const ScJson *action);
