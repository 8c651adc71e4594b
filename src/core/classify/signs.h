/* Recognises a bot wall, a sign-in page, an outage and a request to wait. */
#pragma once

#include "extract/answer.h"
#include "html/node.h"

/* Returns the visible tree of an answer that is a page, or NULL for any other answer. */
const ScNode *sc_page_root(ScAnswer *answer);

/* Returns the vendor or kind of the bot wall that the answer is, or NULL. With `json_due`, a page
 * of any size is suspect, and otherwise only a small or failing one. */
const char *sc_wall_name(ScAnswer *answer, bool json_due);

/* Does the same for an answer in which a recipe has found data, where only the plainest signs
 * count. */
const char *sc_wall_name_despite_data(ScAnswer *answer);

/* Returns whether the answer has a vendor's own mark of a challenge. A CAPTCHA or a title, which
 * ordinary pages have too, is not enough. */
bool sc_is_certain_challenge(ScAnswer *answer);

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

/* Returns the wait that Retry-After asks for, as seconds or as a date, up to a day. Returns 0 if
 * there is none. */
gint64 sc_retry_after_ms(const ScResponse *response, gint64 now);
