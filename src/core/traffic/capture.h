/* What one page load, HAR file or cURL command sent and received. Times are Unix milliseconds. */
#pragma once

#include "traffic/credentials.h"

/* The most requests that one page load may make, or one imported file may hold. */
#define SC_MAX_EXCHANGES 20000

typedef enum {
    SC_RESOURCE_DOCUMENT,
    SC_RESOURCE_FETCH, /* fetch() and XMLHttpRequest */
    SC_RESOURCE_SCRIPT,
    SC_RESOURCE_ASSET, /* styles, images, fonts, media, manifests */
    SC_RESOURCE_EVENT_STREAM,
    SC_RESOURCE_WEBSOCKET, /* the response's body holds the messages received, one to a line */
    SC_RESOURCE_BEACON,
    SC_RESOURCE_PREFLIGHT,
    SC_RESOURCE_OTHER,
} ScResourceKind;

const char *sc_resource_kind_name(ScResourceKind kind);

/* Returns the kind for one of Chromium's resource types, such as "XHR", in any letter case. An
 * unknown or NULL type gives `fallback`. */
ScResourceKind sc_resource_kind_from_chromium(const char *type, ScResourceKind fallback);

/* One request and its answer. Each hop of a redirect is an exchange of its own. */
typedef struct {
    int id; /* from 1, in the order sent */
    ScResourceKind kind;
    ScRequest *request;   /* with the headers that went on the wire, Cookie too */
    ScResponse *response; /* NULL if none came */
    bool body_missing;    /* the response had a body that was cut or not kept */
    bool stopped;         /* our guard kept it from being sent */
    bool background;      /* the page sends it by itself, whatever step was running */
    char *failure;        /* why no response came, or NULL */
    int redirected_from;  /* the id of the hop before, or 0 */
    int step;             /* the index of the trigger step that was running, or -1 */
    gint64 sent_at;
} ScExchange;

typedef enum {
    SC_CAPTURE_BROWSER,
    SC_CAPTURE_HTTP, /* the page alone, fetched with no browser */
    SC_CAPTURE_HAR,
    SC_CAPTURE_CURL,
} ScCaptureSource;

typedef struct {
    ScCaptureSource source;
    gint64 started_at;
    gint64 duration_ms;
    char *url;                  /* the page that was asked for */
    GPtrArray *page_urls;       /* each address that the page showed, by pushState too */
    GPtrArray *exchanges;       /* of ScExchange */
    ScCredentials *credentials; /* as they stood at the end */
    GBytes *rendered_html;      /* an HTML page as html/drawn.h tells it, in UTF-8; or NULL */
    char *charset;              /* the encoding in which the browser read that page; or NULL */
    bool unsettled;             /* its text was still changing when the time ran out */
    ScJson *trigger;            /* the trigger that was run, in a spec's form; or NULL */
    ScJson *examples;           /* the arguments it was run with: an object, maybe empty */
    ScJson *dialogs;            /* array of {type, step, message, accepted} */
    ScJson *warnings;           /* array of strings */
} ScCapture;

ScCapture *sc_capture_new(ScCaptureSource source, const char *url, gint64 started_at);
void sc_capture_free(ScCapture *capture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScCapture, sc_capture_free)

/* Whether it comes from a HAR file or from cURL commands. */
bool sc_capture_is_import(const ScCapture *capture);

/* Adds an exchange with the next id and a copy of the request, and returns it borrowed. */
ScExchange *sc_capture_add(ScCapture *capture, ScResourceKind kind, const ScRequest *request,
                           gint64 sent_at);

/* Adds an address to `page_urls`, unless it is there already or the list is full. */
void sc_capture_add_page_url(ScCapture *capture, const char *url);

/* Returns the exchange with that id, or NULL. */
ScExchange *sc_capture_find(const ScCapture *capture, int id);

/* Return the first and the last hop of the redirect chain that holds `exchange`. */
const ScExchange *sc_capture_first_hop(const ScCapture *capture, const ScExchange *exchange);
const ScExchange *sc_capture_last_hop(const ScCapture *capture, const ScExchange *exchange);

/* Returns the form in which a capture is kept on disk, as the GBytes that make it up in turn. */
GPtrArray *sc_capture_serialize(const ScCapture *capture);

/* Reads that form. A damaged one is SC_ERROR_STORE. */
ScCapture *sc_capture_deserialize(GBytes *bytes, GError **error);
