/* Shows a window in which the user signs in by hand. */
#include <poll.h>

#include "browser/run.h"
#include "browser/state.h"

#define READ_INTERVAL_MS 300

static bool is_readable(int descriptor)
{
    struct pollfd watched = {.fd = descriptor, .events = POLLIN};

    return descriptor >= 0 && poll(&watched, 1, 0) > 0;
}

/* Closing the last window may end the browser, and its cookies with it. So they are read again
 * and again while the user works, and a browser that stops answering just means that the user is
 * done. */
static void follow_user(ScTab *tab, ScCredentials *credentials, int done_fd, ScDeadline deadline)
{
    ScDeadline next_read = {0};

    while (!tab->gone && !is_readable(done_fd) && !sc_deadline_passed(deadline)) {
        if (!sc_tab_pump(tab, NULL))
            return;
        if (sc_deadline_passed(next_read)) {
            sc_state_read(tab, credentials, NULL);
            next_read = sc_deadline_after(READ_INTERVAL_MS);
        }
    }
    sc_state_read_all(tab, credentials, NULL);
}

ScCredentials *sc_browser_show(ScBrowser *browser, const char *url,
                               const ScCredentials *credentials, int done_fd, gint64 timeout_ms,
                               GError **error)
{
    ScTabOptions options = {.credentials = credentials, .has_user = true};
    g_autoptr(ScTab) tab = sc_tab_open(browser, &options, url, error);
    g_autoptr(ScCredentials) held =
        credentials ? sc_credentials_copy(credentials) : sc_credentials_new();

    if (!tab || !sc_state_seed(tab, error) || (!sc_tab_load(tab, url, error) && !tab->gone))
        return NULL;
    g_clear_error(error);
    follow_user(tab, held, done_fd, sc_deadline_after(timeout_ms));
    return sc_context_check(browser->context, error) ? g_steal_pointer(&held) : NULL;
}
