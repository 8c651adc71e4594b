/* `call --all`: follows a list from page to page. */
#pragma once

#include "reply/state.h"

/* Follows the pages from `arguments` on, and returns the reply that says how the run ended. In
 * `result` it sets `data` (empty if the context takes the rows), `pages`, `count` and `complete`.
 * For an incomplete list it also sets `nextPage`, and `next` to the command that resumes it. */
ScReply *sc_all_pages_follow(ScCall *call, const ScJson *arguments, ScJson *result);
