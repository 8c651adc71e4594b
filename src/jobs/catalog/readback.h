/* Gives a write its readback: the read by which a call proves that the write was applied. */
#pragma once

#include "spec/spec.h"
#include "store/store.h"

/* Checks the readback against the site, completes its arguments and saves it in the write. A NULL
 * `readback` removes the one that the write has. */
bool sc_readback_set(ScStore *store, const char *site_name, const char *write_name,
                     ScReadback *readback, GError **error);
