#include "browser/watchdog.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define HELD_DESCRIPTOR 3

struct ScWatchdog {
    GPid process;
    int lifeline; /* its standard input, which ends when we close it or die */
};

/* Outside the browser's group, the watchdog would kill ours instead. */
static void join_group(void *leader)
{
    if (setpgid(0, GPOINTER_TO_INT(leader)) != 0)
        _exit(EXIT_FAILURE);
}

ScWatchdog *sc_watchdog_new(GPid browser, int devtools, GError **error)
{
    static const char *const command[] = {"/bin/sh", "-c", "read -r line; kill -s KILL 0", NULL};
    static const char *const no_variables[] = {NULL};
    const GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES |
                              G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL;
    g_autofree ScWatchdog *watchdog = g_new(ScWatchdog, 1);
    g_autoptr(GError) cause = NULL;

    if (g_spawn_async_with_pipes_and_fds(NULL, command, no_variables, flags, join_group,
                                         GINT_TO_POINTER(browser), -1, -1, -1, &devtools,
                                         (const int[]){HELD_DESCRIPTOR}, 1, &watchdog->process,
                                         &watchdog->lifeline, NULL, NULL, &cause))
        return g_steal_pointer(&watchdog);
    sc_fail(error, SC_ERROR_BROWSER, "cannot watch over the browser: %s", cause->message);
    return NULL;
}

void sc_watchdog_free(ScWatchdog *watchdog)
{
    close(watchdog->lifeline);
    while (waitpid(watchdog->process, NULL, 0) < 0 && errno == EINTR)
        continue;
    g_free(watchdog);
}
