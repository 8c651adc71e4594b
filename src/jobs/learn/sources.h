/* The places in a capture from which an operation could read its rows. */
#pragma once

#include "extract/answer.h"
#include "infer/infer.h"

/* The kinds of source, in the order of preference. */
typedef enum {
    SC_SOURCE_JSON,     /* the answer to a request of the page */
    SC_SOURCE_EMBEDDED, /* data in the scripts of the server's HTML */
    SC_SOURCE_HTML,     /* the server's HTML */
    SC_SOURCE_DRAWN,    /* the page as the browser drew it */
} ScSourceKind;

typedef struct {
    ScSourceKind kind;
    const ScExchange *exchange; /* the first hop; for the drawn page, the page's own request */
    ScAnswer *answer;
    bool carries; /* no other request holds more of the example values */
} ScSource;

typedef struct {
    GArray *list;       /* ScSource: those that carry the values first, then by kind */
    GPtrArray *answers; /* owns the sources' answers */
    ScAnswer *page;     /* what a person saw: the drawn page, else the server's; or NULL */
    char **terms;       /* the example values as text */
} ScSources;

/* Collects the sources in the successful answers to the requests that fit `wanted`. If `request` is
 * not 0, only the request with that id is used. The result borrows from the capture. */
ScSources *sc_sources_new(const ScCapture *capture, const ScWanted *wanted, int request);
void sc_sources_free(ScSources *sources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScSources, sc_sources_free)

/* Returns whether the source is JSON, in an answer of its own or embedded, and not markup. */
bool sc_source_is_data(const ScSource *source);

/* Returns "json", "embedded", "html" or "rendered". */
const char *sc_source_kind_name(ScSourceKind kind);
