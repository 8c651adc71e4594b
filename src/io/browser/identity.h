/* What a headless browser calls itself: the same Chrome in every header and to every script. */
#pragma once

#include "browser/tab_state.h"

/* Returns the User-Agent of the ordinary browser, given that of the headless one. */
char *sc_identity_user_agent(const char *headless);

/* Gives the identity to a page, a frame or a worker that has not started yet. */
void sc_identity_apply(ScTab *tab, const char *session, bool is_page);

/* Gives it to the request for a service worker's script, which the browser sends in its own name.
 * Returns whether the headers were changed. */
bool sc_identity_correct(const ScTab *tab, ScHeaders *headers);
