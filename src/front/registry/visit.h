/* One request, as the handlers see it. */
#pragma once

#include "registry/registry.h"
#include "json/json.h"

typedef struct {
    ScRegistry *registry;
    const ScRequest *request;
    gint64 now;
    char *network;
    char *name;        /* the path's last part, where the route has one */
    const char *query; /* NULL if there is none */
    char *key;         /* whose signature it has; NULL if it has none */
    ScJson *body;      /* of a POST: an object */

    ScJson *reasons; /* an array that a handler may add to when it refuses */
    gint64 retry_after_ms;
} ScVisit;

/* Returns the answer's JSON. An error's code gives the status: see api.c. */
typedef ScJson *(*ScVisitHandler)(ScVisit *visit, GError **error);

/* Checks the signature and its time, that a POST is not a replay, and that the key may use this
 * registry. Sets the visit's `key`. */
bool sc_visit_authenticate(ScVisit *visit, GError **error);

bool sc_visit_is_by_maintainer(const ScVisit *visit);

/* Counts the request against `sender`'s limit, which is `factor` times that of a key's writes. */
bool sc_visit_limit(ScVisit *visit, const char *kind, const char *sender, int factor,
                    GError **error);

/* Returns a decoded value of the query as valid UTF-8, or NULL if it is absent. */
char *sc_visit_parameter(const ScVisit *visit, const char *name);
