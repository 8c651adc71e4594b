/* Ways to the later pages of a list that do not go through the operation's own request. Each
 * function adds ScWay to a list. */
#pragma once

#include "learn/teaching.h"
#include "paging/ways.h"

/* A request that the page sent after the operation's, and whose answer has more such rows. */
void sc_routes_add_later_requests(GPtrArray *ways, ScTeaching *teaching, const ScReading *reading,
                                  const ScListPage *page, guint run);

/* A link that is followed whole, or a form that is submitted with the state of the page before. A
 * form is posted only if the page was seen to post it so, or the control is a standard pager's.
 * `capture` may be NULL. */
void sc_routes_add_controls(GPtrArray *ways, const ScListPage *page, const ScCapture *capture);

/* The trigger's last step again, or a click on what the drawn page marks as its next page. */
void sc_routes_add_steps(GPtrArray *ways, const ScListPage *page, const ScCapture *capture,
                         const ScExchange *own);
