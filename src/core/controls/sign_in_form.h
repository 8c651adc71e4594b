/* Finds a page's sign-in form. What is returned is borrowed from the page. */
#pragma once

#include "controls/control.h"

/* Returns the field for the password of an account that exists, or NULL. */
const ScJson *sc_sign_in_password(const ScJson *page);

/* Returns the field for the user's name that goes with it, or NULL. */
const ScJson *sc_sign_in_user(const ScJson *page, const ScJson *password);

/* Returns the field of a first screen, which asks for the user's name alone, or NULL. */
const ScJson *sc_sign_in_first_screen(const ScJson *page);

/* Returns the links within the site, and the buttons, that may lead to the form. */
GPtrArray *sc_sign_in_openers(const ScJson *page);

/* Appends the step that sends the field's form. */
void sc_sign_in_submit(GPtrArray *steps, const ScJson *page, const ScJson *field);

/* Whether the page offers a control or a link that the other lacks. */
bool sc_controls_offer_more(const ScJson *page, const ScJson *other);
