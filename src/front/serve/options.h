/* What a server is started with. */
#pragma once

#include "mcp/grant.h"

#define SC_DEFAULT_HOST "127.0.0.1"
#define SC_DEFAULT_PORT 8787
#define SC_DEFAULT_CONCURRENT 256

/* Everything is borrowed. */
typedef struct {
    const char *host;
    int port;
    const char *public_url; /* where a proxy offers this server, with no final slash; or NULL */
    char **cors_origins;
    const char *token;
    ScGrant grant; /* of that token; any other has no more */
    guint max_concurrent;
    gint64 job_after_ms;
    int lifeline; /* the server stops when this descriptor becomes readable; -1 for none */
    void (*listening)(const char *url, void *user_data);
    void (*log)(const char *lines, void *user_data); /* may be NULL */
    void *user_data;
} ScServeOptions;
