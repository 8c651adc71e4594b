/* What a browser is told about one run: its purpose, its page, and where it may go. */
#pragma once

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
