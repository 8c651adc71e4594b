/* Fills and lists the {name} holes of a trigger. */
#pragma once

#include "spec/spec.h"

/* Returns a copy in which each argument's holes are filled. A value is percent-encoded in an
 * address, and can never close the quotes around it. Other braces stay. A value that does not
 * fit is SC_ERROR_INPUT.
 *
 * `operation` is NULL while there is none yet, and a slash in a path's argument then stays a
 * slash. Otherwise it stays only for a param that spans segments, and an omitted param is empty. */
ScTrigger *sc_template_fill_trigger(const ScTrigger *trigger, const ScOperation *operation,
                                    const ScJson *arguments, GError **error);

/* Returns the names of the holes anywhere in the trigger, in order and once each. */
char **sc_trigger_hole_names(const ScTrigger *trigger);

/* Returns whether an argument decides the host or the port of an address that the trigger loads. */
bool sc_trigger_has_open_origin(const ScTrigger *trigger);

/* Returns false if the param picks an element or an option in a step. It then takes only the values
 * that the page offers. */
bool sc_trigger_takes_any_text(const ScTrigger *trigger, const char *param);
