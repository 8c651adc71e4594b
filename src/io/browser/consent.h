/* Gets consent banners out of the way, with no step. page/consent.js says what counts as one. */
#pragma once

#include "browser/tab.h"

/* Declines the banner that is showing, and returns whether it did: the page then needs time to
 * answer. A banner that cannot be declined is hidden. */
bool sc_consent_decline(ScTab *tab);

/* Only hides it. That is the way once steps have begun, since a choice may reload the page and lose
 * what they typed. */
void sc_consent_hide(ScTab *tab);
