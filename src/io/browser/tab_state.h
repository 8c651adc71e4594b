/* What a tab holds, for tab.c and the files that handle its events. */
#pragma once

#include "browser/orders.h"
#include "browser/patience.h"
#include "browser/process.h"
#include "browser/recorder.h"

typedef enum {
    SC_RULING_SEND,
    SC_RULING_SEND_EDITED, /* with the headers that the judge put in the exchange */
    SC_RULING_STOP,
    SC_RULING_LATER, /* hold it, and ask again */
} ScRuling;

/* Everything is borrowed, and any pointer may be NULL. */
typedef struct {
    const ScCredentials *credentials;
    const ScJson *arguments;
    ScHabits *habits;
    ScVeto veto;
    const char *user_agent;
    gint64 timeout_ms;
    gint64 patience_ms;      /* for the element of a step; 0 for `timeout_ms` */
    bool refuses_sockets;    /* WebSocket, WebTransport and WebRTC, whose data nobody can judge */
    bool skips_hung_scripts; /* a page that another site's script holds up is loaded without it */
    bool is_learning;
    bool has_user; /* a person answers its dialogs */
    ScRuling (*judge)(ScExchange *exchange, void *user_data);
    bool (*accepts_confirm)(const char *question, const char *url, void *user_data);
    void *user_data;
} ScTabOptions;

struct ScTab {
    ScBrowser *browser;
    ScDevtools *devtools;
    ScTabOptions options;
    ScCapture *capture;
    ScRecorder *recorder;
    ScPatience *patience;
    ScHabits *own_habits; /* if the options gave none */
    char *context_id;
    char *frame_id; /* the main frame */
    char *session;  /* the DevTools session of the page */

    int step;               /* the index of the step that is running, or -1 */
    const ScExchange *page; /* the latest request for the page's own document */
    char *url;              /* the address showing */
    int documents;          /* how many the page has shown */
    bool parsed;            /* DOMContentLoaded has fired in the one showing */
    gint64 changes;         /* how often its text has changed */
    gint64 changed_at;      /* monotonic */
    bool has_other_targets; /* frames, workers or popups, whose timers cannot be seen */
    bool is_hung;           /* it has let a whole timeout pass, and has not answered since */
    ScDeadline closing;     /* see sc_tab_begin_closing(); zero before that */
    bool gone;              /* the page was closed, by its user or by itself */
    bool sealed;            /* nothing leaves, and the page's documents are answered as blank */

    GHashTable *members;        /* the ids of its frames and workers */
    GHashTable *frame_sessions; /* frame id -> session, for frames in another process */
    GHashTable *proxy_answered; /* the ids of the requests for which the proxy got its password */
    GHashTable *downloads;      /* name -> the ScExchange that it answers */
    ScJar *declined;            /* the session's cookies that the browser would not take */
    GPtrArray *held;            /* private to intercept.c */
    int block_socket;           /* a socket that refuses connections, or -1 */
};
