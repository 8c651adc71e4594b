/* Pages of a site, fetched over plain HTTP or loaded in a browser, under a client's rules. */
#pragma once

#include "browser/run.h"
#include "transport/client.h"

/* Sends a paced GET with the client's cookies, and follows redirects. Returns the last answer,
 * whatever its status. */
ScResponse *sc_page_fetch(ScClient *client, const char *url, GError **error);

/* Does the same, but returns a capture to learn from, with one exchange for each hop. */
ScCapture *sc_page_capture(ScClient *client, const char *url, GError **error);

/* Fetches a script that a page names. Like a browser's own, the request does not wait for the
 * pace. */
ScResponse *sc_page_fetch_script(ScClient *client, const char *url, GError **error);

/* Runs a trigger in the runtime's browser, at the site's pace and with the client's credentials,
 * rules, user agent and timeout. The client keeps the cookies and storage that the page leaves. */
ScRunResult *sc_page_run(ScClient *client, const ScRun *run, GError **error);
