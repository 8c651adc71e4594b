#include "store/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/deadline.h"
#include "store/private.h"

#define RETRY_PAUSE_MS 10

struct ScLock {
    int descriptor;
};

static char *lock_path(ScStore *store, const char *purpose, const char *site, GError **error)
{
    g_autofree char *folder = sc_store_folder(store, "locks", error);
    g_autofree char *lower = g_ascii_strdown(site, -1);
    g_autofree char *name = g_uri_escape_string(lower, NULL, FALSE);

    return folder ? g_strdup_printf("%s/%s.%s", folder, name, purpose) : NULL;
}

ScLock *sc_lock_take(ScStore *store, const char *purpose, const char *site, gint64 wait_ms,
                     const ScContext *context, GError **error)
{
    g_autofree char *path = lock_path(store, purpose, site, error);
    ScDeadline deadline = sc_deadline_after(wait_ms);

    if (!path)
        return NULL;

    g_autoptr(ScLock) lock = g_new(ScLock, 1);

    lock->descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, SC_PRIVATE_FILE);
    while (lock->descriptor < 0 || flock(lock->descriptor, LOCK_EX | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK) {
            sc_file_fail("lock", path, errno, error);
            return NULL;
        }
        if (sc_deadline_passed(deadline)) {
            sc_fail(error, SC_ERROR_TIMEOUT,
                    "another process still holds the %s lock of %s after %g s", purpose, site,
                    (double)wait_ms / SC_SECOND_MS);
            sc_advise_on_holder(path, error);
            return NULL;
        }
        if (!sc_context_sleep(context, RETRY_PAUSE_MS, error))
            return NULL;
    }
    return g_steal_pointer(&lock);
}

void sc_lock_release(ScLock *lock)
{
    if (lock && lock->descriptor >= 0)
        close(lock->descriptor);
    g_free(lock);
}
