/* The action that follows a link: from one row, it builds the next call without making it. */
#pragma once

#include "action/action.h"

/* Which link to follow, and from which row: {op, link, item, args?}. */
extern const ScArgument sc_follow_arguments[];

/* Takes those arguments and `site`, and returns the call as {site, op, args, readOnly}. */
extern const ScAction sc_action_follow;
