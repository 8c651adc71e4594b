/* What every action runs with: the home, warm connections, and the caller's limits. */
#pragma once

#include "base/context.h"
#include "spec/spec.h"

typedef struct ScStore ScStore;
typedef struct ScHttp ScHttp;
typedef struct ScBrowser ScBrowser;
/* See tape.h. */
typedef struct {
    ScJson *exchanges;
    bool is_playing; /* nothing may be sent, and no browser may start */
} ScTape;

typedef struct {
    char *home;               /* NULL for the default */
    const ScContext *context; /* borrowed; may be NULL */
    int max_tier;             /* 1 means that no browser starts */
    gint64 timeout_ms;        /* for one request or one page load */
    bool no_log;              /* --no-log: keep no record of this run */
    char *program;            /* the sitecall program, to start workers from; may be NULL */
    ScTape *tape; /* borrowed; if not NULL, attempts are recorded on it or played from it */

    /* Set by the servers, whose arguments may come from a hostile page. */
    bool for_agent;
    bool allow_private;    /* an agent's URLs may lead to private addresses */
    char **allow_sessions; /* the sites whose sessions an agent's own operations may use */
    char **teach_writes;   /* the sites for which an agent may teach a write */
    char **only_sites;     /* if not NULL, no other site can be seen or called */
    char *caller;          /* tells the holders of a server's tokens apart; NULL for its owner */

    bool keeps_browser; /* its owner closes the browser when it has been idle */
    int depth;          /* private: how many actions are running, one inside another */
    bool browser_idled; /* private: an action has ended since the browser was last used */

    ScStore *store;     /* private: use sc_runtime_store() */
    ScHttp *http;       /* private: use sc_runtime_http() */
    ScBrowser *browser; /* private: use sc_runtime_browser() */
} ScRuntime;

/* Makes a runtime that allows every tier and has the default timeout. Nothing is opened yet. */
ScRuntime *sc_runtime_new(const char *home);
void sc_runtime_free(ScRuntime *runtime);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScRuntime, sc_runtime_free)

/* Each of these is opened on first use, and is borrowed from the runtime. */
ScStore *sc_runtime_store(ScRuntime *runtime, GError **error);
ScHttp *sc_runtime_http(ScRuntime *runtime);

/* Loads a site from the runtime's home, as sc_sites_load() does. */
ScSite *sc_runtime_load_site(ScRuntime *runtime, const char *name, GError **error);

/* Returns the browser, borrowed, and launches it on first use. Fails with SC_ERROR_TIER when
 * `max_tier` is 1. */
ScBrowser *sc_runtime_browser(ScRuntime *runtime, GError **error);

/* Launches a browser that the user can see, and that is the caller's own. */
ScBrowser *sc_runtime_launch_window(ScRuntime *runtime, GError **error);

/* Call these around each action. The actions inside one, such as the reads of a batch, share a
 * browser. It is closed when the outermost ends, unless the runtime `keeps_browser`. */
void sc_runtime_enter(ScRuntime *runtime);
void sc_runtime_leave(ScRuntime *runtime);

/* Lets a browser that is kept get ready for its next page, while nothing else is to be done. */
void sc_runtime_prepare_browser(ScRuntime *runtime);

bool sc_runtime_has_browser(const ScRuntime *runtime);
void sc_runtime_close_browser(ScRuntime *runtime);

/* Fails if the runtime is playing a tape. */
bool sc_runtime_check_live(const ScRuntime *runtime, GError **error);
