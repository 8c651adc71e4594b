/* A running Chromium, driven over the DevTools pipe. One launch serves any number of runs and
 * fetches, one after another, each in a fresh context that shares nothing with the last. */
#pragma once

#include "base/context.h"

typedef struct ScBrowser ScBrowser;

/* Returns the path of the browser to run: $SITECALL_BROWSER, else Chrome, Chromium, Brave or
 * Edge, else the headless shell unless a window is needed. Fails with SC_ERROR_NO_BROWSER. */
char *sc_browser_find(bool needs_window, GError **error);

/* Starts a headless browser with a throwaway profile under `home`, and removes the profiles that
 * dead processes left there. The browser cannot outlive this process. `context` may be NULL. */
ScBrowser *sc_browser_launch(const char *home, const ScContext *context, GError **error);

/* The same, but its pages are shown on the user's screen. */
ScBrowser *sc_browser_launch_visible(const char *home, const ScContext *context, GError **error);

/* Gives the browser the context of the work that uses it from now on. */
void sc_browser_lend(ScBrowser *browser, const ScContext *context);

/* Whether a browser that has been idle still answers, and is young enough to be given more work. */
bool sc_browser_is_fit(ScBrowser *browser);

/* Spends idle time on opening the context and page that the next run or fetch will need. */
void sc_browser_prepare(ScBrowser *browser);

/* Ends the browser at once, with nothing more sent, and removes its profile. */
void sc_browser_free(ScBrowser *browser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScBrowser, sc_browser_free)

/* Returns the browser's version, such as "Chrome/140.0.7339.80". */
const char *sc_browser_version(const ScBrowser *browser);
