/* Keeps the pace of requests, and obeys robots.txt. */
#pragma once

#include "transport/client.h"

typedef enum {
    SC_PACE_PERSON, /* something that a person would ask for: about one a second */
    SC_PACE_PAGE,   /* what a page sends straight after: held only by a spec's own `pace` */
    SC_PACE_NONE,   /* a redirect hop, a script or robots.txt */
} ScPace;

/* Sleeps until it is this request's turn, among all processes. A turn that is too far off to wait
 * for is SC_ERROR_RATE, with the client's `held_back` set. */
bool sc_politeness_wait(ScClient *client, const char *url, ScPace pace, GError **error);

/* Fails with SC_ERROR_ROBOTS if the client obeys robots.txt, and that disallows the URL. */
bool sc_politeness_check_robots(ScClient *client, const char *url, GError **error);
