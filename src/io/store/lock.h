/* Named locks between processes. A lock is released when its process ends, even by a crash. */
#pragma once

#include "base/context.h"
#include "store/store.h"

typedef struct ScLock ScLock;

/* Waits up to `wait_ms` (then SC_ERROR_TIMEOUT) for the lock on `purpose`, such as "heal" or
 * "login", for one site. A process must not ask for a lock that it holds. */
ScLock *sc_lock_take(ScStore *store, const char *purpose, const char *site, gint64 wait_ms,
                     const ScContext *context, GError **error);
void sc_lock_release(ScLock *lock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScLock, sc_lock_release)
