/* Saves heals in a log, from which they can be listed and undone. */
#pragma once

#include "heal/fix.h"
#include "store/lock.h"

#define SC_STRATEGY_PAGING "paging" /* it adds to an operation, and mends no drift */

/* Saves the fix in place of the call's operation, which must still be the one that drifted.
 * `changes` must be redacted already. Fails if the mended operation holds a credential. */
bool sc_heal_log_save(ScCall *call, const ScFix *fix, const ScJson *changes, GError **error);

/* Returns the time of the heal of a drift that left the operation as it is now, or else 0. */
gint64 sc_heal_log_last_time(const ScCall *call);

/* Returns the latest heals of one site or, for NULL, of all, as an array of {at, site, op,
 * strategy, changes}. */
ScJson *sc_heal_log_list(ScStore *store, const char *site_name, GError **error);

/* Puts the operation back as it was before its last heal, and returns that heal as listed. Fails if
 * there is none, or the operation has changed since. */
ScJson *sc_heal_log_revert(ScRuntime *runtime, const char *site_name, const char *op_name,
                           GError **error);

/* Takes the lock under which a site's operations are healed or reverted. */
ScLock *sc_heal_log_lock(ScRuntime *runtime, const char *site_name, GError **error);
