/* Whether a sign-in worked, judged by what it led to and not by the request that made it. */
#pragma once

#include "browser/run.h"
#include "session/sign_in.h"

/* Returns whether the page that the steps ended on, or else the site's front page, is another with
 * the sign-in's credentials than without them. They gain what the site renews meanwhile. */
bool sc_sign_in_changes_pages(ScSignIn *sign_in, const ScRunResult *result);

/* Returns whether the page that the steps ended on leads back to the sign-in. */
bool sc_sign_in_is_offered_again(const ScSignIn *sign_in, const ScRunResult *result);
