/* What a browser can be asked to do: run a trigger, send one request, or show a window. */
#pragma once

#include "browser/browser.h"
#include "browser/habits.h"
#include "spec/spec.h"
#include "traffic/capture.h"

/* The purpose of a run, which decides what may leave the browser and when the run ends. A
 * request that the guard stops is in the capture all the same, marked `stopped`. */
typedef enum {
    /* The page loads freely. An unsafe request that the steps send is stopped, unless it is a
     * recognised read or fits `match`. Ends when the page is quiet. */
    SC_RUN_LEARN_READ,
    /* Tier 3: guarded in the same way, but ends as soon as the target has a good answer. Without a
     * `match` it ends when the page is quiet, for rows that exist only in the rendered page. */
    SC_RUN_READ,
    /* Unsafe requests other than recognised reads are stopped, and so is whatever fits `match`.
     * Once the steps start, so is every GET but a static file. WebSockets do not open. Each
     * confirm() is accepted and recorded. */
    SC_RUN_LEARN_WRITE,
    /* Tier 3: guarded in the same way, except that the trigger's companions go out and only its
     * recorded confirms are accepted. The target is NOT sent: the caller sends it afterwards. */
    SC_RUN_BUILD_WRITE,
    /* Before tier 2: loads the trigger's URL without its steps, guarded as for a write, and ends as
     * soon as no challenge is showing. The cookies earned are in the capture. */
    SC_RUN_PASS_WALL,
    /* Nothing is stopped, and steps may type arguments into password fields.
     * Never store the capture. */
    SC_RUN_SIGN_IN,
} ScRunMode;

/* The caller's say over where a browser goes. Any member may be NULL. */
typedef struct {
    /* Asked before each request and each redirect hop. False with an error stops the request; if
     * it was for the page itself, that error ends the run. */
    bool (*allows_request)(const ScRequest *request, ScResourceKind kind, void *user_data,
                           GError **error);
    /* Asked with the IP address that each answer came from, in case a name resolved differently
     * for the browser. False with an error ends the run. WebSockets, which the browser does not
     * let anyone check, do not open when this is set. */
    bool (*allows_address)(const char *url, const char *address, void *user_data, GError **error);
    void *user_data;
} ScVeto;

/* What to run. Everything is borrowed, and only `mode` and `trigger` are required. */
typedef struct {
    ScRunMode mode;
    const ScTrigger *trigger;         /* as stored: its {name} holes are filled here */
    const ScJson *arguments;          /* an object */
    const ScOperation *operation;     /* for sc_template_fill_trigger(), once there is one */
    const ScCredentials *credentials; /* cookies, web storage and Basic to start with */
    const ScMatch *match;             /* the target: the operation's own request */
    /* Narrows the target among the requests that fit `match`, as to those with this call's
     * arguments. */
    bool (*is_target)(const ScRequest *request, void *user_data);
    void *user_data;
    ScHabits *habits; /* of earlier loads of the same pages; this one adds to them */
    ScVeto veto;
    const char *user_agent; /* in place of the browser's own */
    gint64 timeout_ms;      /* for each page load, step and wait; 0 for the default */
    /* If not 0, the longest that a step waits for its element. A `wait` that runs out then ends the
     * steps, and is no failure. */
    gint64 patience_ms;
    gint64 watch_ms; /* if not 0, the loaded page is watched for this long, settled or not */
    bool lists_controls;
    bool has_sequel; /* another load follows, whose page can be opened during this one's waits */
} ScRun;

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
