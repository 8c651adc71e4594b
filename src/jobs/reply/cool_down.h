/* Leaves a site alone after it has limited or blocked us. Every process keeps the same wait. */
#pragma once

#include "reply/state.h"

/* Fails, with the class that began the wait, while the site is cooling down and the call is not
 * forced. */
bool sc_cool_down_check(ScCall *call, GError **error);

/* Begins a wait if the call's last reply asks for one, and ends it if a forced call got through. */
void sc_cool_down_update(ScCall *call, const ScReply *reply);
