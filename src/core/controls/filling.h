/* Turns fields and the user's values for them into steps, params and examples. */
#pragma once

#include "controls/control.h"

/* The caller owns the members, which sc_filling_add() adds to. The objects are keyed by param. */
typedef struct {
    GPtrArray *steps;
    ScJson *examples;
    ScJson *others;       /* a second value, for each param that has one without asking the site */
    ScJson *allowed;      /* an array of the options' values */
    ScJson *descriptions; /* the label, and what the options' values stand for */
    bool writes;          /* any text will do as a second value, since it is never sent */
    ScJson *boxes;        /* the selector of each checkbox; NULL to leave them as they are set */
    const ScJson *given_others; /* the second values that the user gave; or NULL */
} ScFilling;

/* Adds the steps that set the field. `param` is NULL to name it after `label`. A box's step
 * has the user's value and no hole, which learning adds. Fails with SC_ERROR_INPUT if the field
 * cannot take the value.
 */
bool sc_filling_add(ScFilling *filling, const ScJson *field, const char *label, const char *param,
                    const char *value, GError **error);
