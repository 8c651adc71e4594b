/* `--all` for an operation with no paging rule, as when its examples fitted on one page. */
#pragma once

#include "paging/more.h"
#include "reply/state.h"

/* Returns whether the list goes on past an ok reply. If it may, this tries the ways of paging that
 * learning would, over HTTP. One that leads to new rows becomes the rule of the call's operation,
 * and is saved as a heal is. */
ScMore sc_unpaged_explore(ScCall *call, const ScJson *arguments, const ScReply *reply);
