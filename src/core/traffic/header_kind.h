/* Tells the request headers that a browser writes from those that a page's own code sets. */
#pragma once

typedef enum {
    SC_HEADER_PAGE, /* anything else: the page set it, and it may hold an argument or a token */
    SC_HEADER_TRANSPORT,  /* whoever sends the request writes it afresh: Host, Cookie, Connection */
    SC_HEADER_ONE_USE,    /* it belongs to one cache or one trace: If-None-Match, Traceparent */
    SC_HEADER_IDENTITY,   /* the browser describes itself: User-Agent, Sec-Fetch-Mode */
    SC_HEADER_PREFERENCE, /* it says which formats are sent and wanted: Content-Type, Accept */
} ScHeaderKind;

/* Returns the kind of the request header with that lower-case name. */
ScHeaderKind sc_header_kind(const char *name);
