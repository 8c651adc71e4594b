/* A form and its controls, as a browser submits them (HTML, 4.10.22.4). */
#pragma once

#include "html/document.h"

typedef enum {
    SC_CONTROL_TEXT, /* anything that is typed into */
    SC_CONTROL_HIDDEN,
    SC_CONTROL_CHECKBOX,
    SC_CONTROL_RADIO,
    SC_CONTROL_SELECT,
    SC_CONTROL_FILE,
    SC_CONTROL_BUTTON,
} ScControlKind;

ScControlKind sc_control_kind(const ScNode *control);

/* Returns what an <option>, a box or a button sends once it is chosen. */
char *sc_control_choice(const ScNode *node);

/* Adds to `values`, an array that owns its strings, what a control sends when the user has not
 * touched it. That may be nothing, or several values. */
void sc_control_add_values(const ScNode *control, GPtrArray *values);

/* Returns the controls that belong to a <form> and have a name, in the order of the page. */
GPtrArray *sc_form_controls(const ScNode *form);

/* Returns the address that the form is sent to, without a fragment; or NULL if it has none. */
char *sc_form_action(const ScDocument *document, const ScNode *form);
