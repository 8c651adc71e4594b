/* Which uploads a maintainer must see before anyone else does. Each function adds its reasons to
 * an array of text. */
#pragma once

#include "spec/spec.h"

/* Adds the reasons that lie in the operation itself. `evidence` is what the uploader sent with
 * it. */
void sc_review_operation(const ScSite *site, const ScOperation *operation, const ScJson *evidence,
                         ScJson *reasons);

/* Adds the reasons that lie in what it changes on a site with a live operation. `served` is the
 * site's record. A heal has none. */
void sc_review_change(const ScJson *served, const ScOperation *operation, bool is_heal,
                      ScJson *reasons);
