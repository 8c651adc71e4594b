/* What a browser can be asked to do: run a trigger, send one request, or show a window. */
#pragma once

#include "browser/browser.h"
#include "browser/orders.h"

typedef struct {
    /* The capture's `credentials` are the run's, updated with the browser's cookies and storage,
     * and its `examples` are the arguments. The Authorization header for the session's Basic
     * password is left out of its requests, since every tier adds that itself. */
    ScCapture *capture;
    /* The run's own request in the capture, or NULL if the page made none. For a read it is the
     * first hop of the one that was answered best. For a write it is the first one, which was
     * stopped. */
    const ScExchange *target;
    const ScExchange *page; /* the last hop of the page showing at the end, or NULL */
    GPtrArray *confirms;    /* an ScConfirm for each dialog that was accepted */
    /* Why the run ended, for the message when there is no target: the page's address and status,
     * the requests still open, those stopped, and the dialogs. It holds no query strings. */
    char *ending;
    bool asks_for_code; /* after a sign-in: the page shows a field for a one-time code */
    ScJson *controls;   /* if the run lists them: those at its end, as in controls/control.h */
} ScRunResult;

void sc_run_result_free(ScRunResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScRunResult, sc_run_result_free)

/* Runs the trigger and records it. A page that answers, with any status, is a result. Failures:
 * SC_ERROR_NETWORK, _TLS or _TIMEOUT for a page that does not load; the veto's own error; and for a
 * step that cannot be done, SC_ERROR_BLOCKED, _AUTH, _RATE or _SERVER if the page shows that cause,
 * else SC_ERROR_DRIFT at tier 3 and SC_ERROR_INPUT otherwise. Messages are not yet redacted. */
ScRunResult *sc_browser_run(ScBrowser *browser, const ScRun *run, GError **error);

/* What to send at tier 2. Everything is borrowed, and only `request` is required. */
typedef struct {
    const ScRequest *request; /* its Cookie header is ignored */
    const ScCredentials *credentials;
    ScVeto veto;
    gint64 timeout_ms; /* 0 for the default */
} ScFetch;

/* Sends one request with fetch() from a blank page on its origin, over a new connection, so that
 * the browser never resends it. A redirect is returned, not followed, and Set-Cookie headers are
 * left for the caller's jar. `*sent` is false only if the server cannot have received it. */
ScResponse *sc_browser_fetch(ScBrowser *browser, const ScFetch *fetch, bool *sent, GError **error);

/* Shows `url` in a visible browser until the user closes the window, `done_fd` (unless -1) becomes
 * readable or the time runs out. Returns the cookies and web storage as they then stood. */
ScCredentials *sc_browser_show(ScBrowser *browser, const char *url,
                               const ScCredentials *credentials, int done_fd, gint64 timeout_ms,
                               GError **error);
