/* Sends one request for a client, with its cookies, its pace and its redirects. */
#pragma once

#include "browser/run.h"
#include "transport/client.h"

typedef enum {
    SC_PACE_PERSON, /* something that a person would ask for: about one a second */
    SC_PACE_PAGE,   /* what a page sends straight after: held only by a spec's own `pace` */
    SC_PACE_NONE,   /* a redirect hop, a script or robots.txt */
} ScPace;

/* How to send it. All zeros means a read over plain HTTP, at a person's pace. */
typedef struct {
    ScPace pace;
    bool through_browser;     /* tier 2 */
    bool anonymous;           /* no credentials, and no robots.txt */
    bool plain;               /* without the headers that claim to be a browser */
    const ScOperation *write; /* the write that this request makes, which must leave only once */
    const char *on_behalf_of; /* for a lookup: the address of the request that needs it */
    const ScRecipe *awaited;  /* of a read: it may say that a refresh is followed as a redirect */
    ScCapture *record;        /* if not NULL, each hop is added to it */
    ScSink *sink;             /* if not NULL, the answer is a file, which goes there */

    bool sent; /* set once the request may have reached the server */
} ScSend;

/* Returns the last answer, whatever its status. That is a redirect only for a write whose redirect
 * is its answer, or would send it again. */
ScResponse *sc_send(ScClient *client, const ScRequest *request, ScSend *send, GError **error);

/* Returns the credentials, borrowed, that a request to `url` may carry when it is made on behalf of
 * one to `own_url`. */
ScCredentials *sc_send_credentials(const ScClient *client, const char *own_url, const char *url);

/* Returns the runtime's browser, and counts it in the client's cost if it has to start. */
ScBrowser *sc_send_browser(ScClient *client, GError **error);

/* Returns the client's rules in the form that a browser takes: the address rule for every request,
 * and robots.txt for pages. It borrows the client. */
ScVeto sc_send_veto(ScClient *client);

/* Sleeps until it is this request's turn, among all processes. A turn that is too far off to wait
 * for is SC_ERROR_RATE, with the client's `held_back` set. */
bool sc_politeness_wait(ScClient *client, const char *url, ScPace pace, GError **error);

/* Fails with SC_ERROR_ROBOTS if the client obeys robots.txt, and that disallows the URL. */
bool sc_politeness_check_robots(ScClient *client, const char *url, GError **error);
