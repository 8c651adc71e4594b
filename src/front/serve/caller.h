/* Private to this folder: the running server, and one request to it. */
#pragma once

#include "mcp/jobs.h"
#include "mcp/request.h"
#include "serve/metrics.h"
#include "serve/options.h"
#include "serve/web.h"
#include "view/rows.h"

typedef struct {
    ScRuntime *runtime;
    const ScServeOptions *options;
    ScWeb *web;
    ScJobs *jobs;
    ScMetrics *metrics;
    GString *log; /* lines that have not been written yet */
    bool stopping;
} ScService;

typedef struct ScWebRoute ScWebRoute;

typedef struct {
    ScService *service;
    ScWebRequest *request;
    const ScWebRoute *route; /* NULL if none fits */
    ScJson *arguments;       /* from the path, and then the query and the body */
    ScGrant grant;
    gint64 started_at; /* on the monotonic clock */
    ScJson *record;    /* its log line */

    /* Of rows that are streamed. */
    ScOutput output;
    ScRowWriter *writer;
    bool rows_lost;

    /* Of a message to /mcp. */
    ScPeer peer;
    char *client;
    bool sends_events;
} ScCaller;

/* Answers with that status and the usual failure. `next` is what the caller should do. */
void sc_caller_refuse(ScCaller *caller, int status, const char *reason, const char *next);
void sc_caller_refuse_error(ScCaller *caller, int status, const GError *error);

/* Whether the request's Accept header names that type. */
bool sc_caller_accepts(const ScCaller *caller, const char *type);
