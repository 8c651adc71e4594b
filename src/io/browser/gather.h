/* Scrolls through a page's virtual lists, which draw only the rows in view, and back. */
#pragma once

#include "browser/frames.h"
#include "browser/judge.h"

/* Follows a look at the frame by see.js. If it sets `*found`, another look shows all the rows that
 * could be had, and marks the lists that have more. The scrolling is guarded as a step is. */
bool sc_gather_rows(ScFrame *frame, ScJudge *judge, bool *found, GError **error);
