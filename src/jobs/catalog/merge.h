/* Joining a pulled spec with the site of the same name in the home. */
#pragma once

#include "spec/spec.h"

/* Gives `installed`, which may have no operations, those of `pulled`, whose `shared` is set. The
 * user's own operations stay, and the names of those that took a pulled one's place are added to
 * the array `kept`. Fails with SC_ERROR_INPUT if the two specs are for different sites. */
bool sc_merge_pulled(ScSite *installed, const ScSite *pulled, ScJson *kept, GError **error);
