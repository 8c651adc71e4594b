/* The inside of an ScBrowser, for this folder only. */
#pragma once

#include "base/context.h"
#include "browser/devtools.h"
#include "browser/scratch.h"
#include "browser/watchdog.h"

typedef struct ScBrowser ScBrowser;
typedef struct ScTab ScTab;

struct ScBrowser {
    GPid process; /* 0 once it is dead */
    ScWatchdog *watchdog;
    ScScratch *profile;
    ScDevtools *devtools;
    const ScContext *context; /* points at `lent` */
    ScContext lent;
    ScTab *spare; /* an empty page that was opened ahead for the next tab, or NULL */
    char *version;
    char *user_agent;
    /* The ids of the frames and workers of closed tabs. What they send late must not be judged by
     * the guard of a later tab. */
    GHashTable *retired;
};

/* Kills the browser. Whatever is asked of it afterwards is SC_ERROR_BROWSER. */
void sc_browser_kill(ScBrowser *browser);

/* Makes the browser trust the roots that SSL_CERT_FILE or CURL_CA_BUNDLE names, as libcurl does.
 * Takes its environment, and returns that with any changes. `profile` is its folder. */
char **sc_roots_hand_over(char **environment, const char *profile);
