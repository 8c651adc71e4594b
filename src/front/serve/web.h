/* HTTP/1.1 connections, with no threads: a request may be answered long after it came, and whole or
 * in pieces. Nothing else sees libmicrohttpd. */
#pragma once

#include "base/error.h"
#include "base/limits.h"
#include "json/json.h"

#define SC_MAX_BODY_BYTES SC_MAX_ARGUMENTS_BYTES
#define SC_MAX_CONNECTIONS 800

typedef struct ScWeb ScWeb;

/* It lasts until `ended` has been called for it. */
typedef struct {
    const char *method;
    const char *path; /* decoded, without the query */
    GString *body;
    bool too_large; /* the body is past its limit, and is not kept */
    int status;     /* 0 until it is answered */
    void *data;     /* for the handlers' own use */
} ScWebRequest;

typedef struct {
    /* The headers have come. A request that is answered here has its body thrown away. */
    void (*admit)(ScWebRequest *request, void *user_data);
    /* The body has come too. */
    void (*serve)(ScWebRequest *request, void *user_data);
    /* The answer has gone out, or the client has gone. */
    void (*ended)(ScWebRequest *request, void *user_data);
} ScWebHandlers;

ScWeb *sc_web_listen(const char *host, int port, const ScWebHandlers *handlers, void *user_data,
                     GError **error);
void sc_web_free(ScWeb *web);

int sc_web_port(const ScWeb *web);
guint sc_web_connections(const ScWeb *web);
guint sc_web_requests(const ScWeb *web);

/* Call sc_web_run() when the descriptor is readable, when the wait is over, and after answering. */
int sc_web_descriptor(const ScWeb *web);
int sc_web_wait_ms(const ScWeb *web);
void sc_web_run(ScWeb *web);

void sc_web_stop_listening(ScWeb *web);

const char *sc_web_header(const ScWebRequest *request, const char *name);

/* Returns the query as an object of texts. The values of a repeated key are joined by commas. */
ScJson *sc_web_query(const ScWebRequest *request);

/* Adds a header to the answer that is yet to be given. */
void sc_web_add_header(ScWebRequest *request, const char *name, const char *value);

/* Each gives the whole answer. The first takes `body`; `type` is NULL if that is empty. */
void sc_web_answer(ScWebRequest *request, int status, const char *type, GString *body);
void sc_web_answer_json(ScWebRequest *request, int status, const ScJson *value);

/* An answer with status 200 that goes out in pieces. What the client has not read yet is kept, up
 * to a limit past which it is cut off. One that does not end `whole` lacks its last chunk, which
 * every client reports as an error. */
void sc_web_begin_stream(ScWebRequest *request, const char *type);
void sc_web_write(ScWebRequest *request, const char *text, size_t length);
void sc_web_end_stream(ScWebRequest *request, bool whole);
