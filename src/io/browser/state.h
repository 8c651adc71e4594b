/* Moves cookies and web storage into a tab and out of it. */
#pragma once

#include "browser/tab.h"

/* Gives a sealed tab the cookies of its options' credentials. */
bool sc_state_seed_cookies(ScTab *tab, GError **error);

/* Gives it their web storage as well as their cookies, and then unseals it. */
bool sc_state_seed(ScTab *tab, GError **error);

/* Brings `credentials` up to date with the tab's cookies and the storage of the page showing. */
bool sc_state_read(ScTab *tab, ScCredentials *credentials, GError **error);

/* Does the same, then seals the tab and reads the storage of every other origin that it has
 * shown. */
bool sc_state_read_all(ScTab *tab, ScCredentials *credentials, GError **error);
