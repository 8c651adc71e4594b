/* The controls of a form, as a browser submits them. */
#pragma once

#include "html/node.h"

/* Returns whether the control is a checkbox or a radio button. */
bool sc_control_is_box(const ScNode *control);

/* Adds to `values`, an array that owns its strings, what an <input>, <select> or <textarea> sends
 * when the user has not touched it. That may be nothing, or several values. */
void sc_control_add_values(const ScNode *control, GPtrArray *values);
