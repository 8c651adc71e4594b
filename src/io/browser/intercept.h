/* Sends, stops or holds each request that the browser has paused for a tab. */
#pragma once

#include "browser/tab_state.h"

/* Returns an empty list for ScTab.held. */
GPtrArray *sc_intercept_list_new(void);

/* Handles Fetch.requestPaused. Fails if the veto refuses the page itself, or there are too many
 * requests. */
bool sc_intercept_request(ScTab *tab, const ScJson *paused, GError **error);

/* Asks the judge again about the requests that it put off. */
void sc_intercept_review(ScTab *tab);

/* Removes from the capture the Authorization headers that we added for the session's Basic
 * password. */
void sc_intercept_hide_basic(ScTab *tab);
