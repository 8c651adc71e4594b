/* The server's paths. Dispatch, `nextRequest` and the OpenAPI document all come from this table. */
#pragma once

#include "serve/caller.h"

typedef enum {
    SC_WEB_REST,
    SC_WEB_MCP,
    SC_WEB_OPENAPI,
    SC_WEB_METRICS,
    SC_WEB_HEALTH,
    SC_WEB_FILE, /* a part of the page */
} ScWebRouteKind;

struct ScWebRoute {
    const char *method;
    const char *path; /* a segment in braces gives the tool's argument of that name */
    ScWebRouteKind kind;
    const ScTool *tool;      /* of a REST path; the query or the body gives its other arguments */
    const ScTool *same_as;   /* the MCP tool that does this work, if that is another */
    const char *q_names;     /* the argument that the query calls `q` */
    const char *type, *text; /* of a file */
    bool is_open;            /* it needs no token, and tells nothing of the home */
};

/* Ends with an entry that has no path. */
extern const ScWebRoute sc_routes[];

/* Sets the caller's route, and its arguments from the path. Where there is none for the method,
 * returns the method that the path does take, or NULL. */
const char *sc_routes_match(ScCaller *caller);

/* Whether the route's path gives that argument. */
bool sc_route_has_segment(const ScWebRoute *route, const char *name);

/* Returns {method, path, body?}: the request that does what the MCP tool of that name does with
 * these arguments. Returns NULL if the grant allows none. */
ScJson *sc_routes_request_for(const ScGrant *grant, const char *tool, const ScJson *arguments);
