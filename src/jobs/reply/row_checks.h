/* Checks a read's ok reply against the profile of its operation, since a site can change and still
 * answer 200. */
#pragma once

#include "reply/state.h"

/* Fails an ok reply whose rows are something else now, do not depend on the arguments, or are
 * missing only because the stored request is out of date. It asks the site again only on a sign of
 * one of those. An operation with no profile gets one when its example answers. */
void sc_row_checks_apply(ScCall *call, const ScOperation *op, const ScJson *arguments,
                         ScReply *reply);
