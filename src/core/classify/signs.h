/* Recognises a sign-in page and an outage. */
#pragma once

#include "extract/answer.h"
#include "html/node.h"

/* Returns the visible tree of an answer that is a page, or NULL for any other answer. */
const ScNode *sc_page_root(ScAnswer *answer);

/* Returns whether the page has a password input with a user field, a hint or a login-like
 * action. */
bool sc_has_sign_in_form(ScAnswer *answer);

/* Returns whether such a form is what the page is for, and not a box in its corner. */
bool sc_is_sign_in_page(ScAnswer *answer);

/* Returns whether the text, which may be NULL, is a few lines that say that the site is down. */
bool sc_is_outage_notice(const char *text, const ScJson *arguments);

/* Returns whether the address, which may be NULL, is that of a sign-in page, going by its path. */
bool sc_is_sign_in_url(const char *url);

/* Returns whether the answer treats its reader as signed out: it asks for a sign-in, offers a form
 * for one, points to the sign-in page, or has a flag such as `loggedIn: false`. */
bool sc_addresses_a_guest(ScAnswer *answer, const ScJson *arguments);

/* Returns the address that the response redirects to or, if redirects were followed, the one that
 * they led to. Returns NULL if there was no redirect. */
char *sc_redirect_destination(const ScResponse *response);
