/* Sends one request over libcurl, with no redirects, no cookies and no retries. */
#pragma once

#include "base/context.h"
#include "http/sink.h"
#include "policy/access.h"
#include "traffic/message.h"

/* Keeps connections warm between requests. */
typedef struct ScHttp ScHttp;

ScHttp *sc_http_new(void);
void sc_http_free(ScHttp *http);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScHttp, sc_http_free)

/* All zeros means an ordinary read with the default limits. */
typedef struct {
    const ScContext *context;
    gint64 timeout_ms;      /* for the whole exchange */
    size_t max_bytes;       /* of the answer, after decompression */
    bool at_most_once;      /* on a new connection, where libcurl never resends by itself */
    const ScAccess *access; /* judges the address connected to; a refusal sends nothing */
    /* Takes the body of a 200, which then has no limit on its size, and as long as it needs while
     * it keeps coming. The response has only its start. */
    ScSink *sink;
} ScHttpOptions;

/* Sends the request's URL, headers and body as they are, and returns the whole answer, whatever
 * its status. An answer that was cut short is an error. An event stream ends when it goes quiet.
 *
 * `sent` may be NULL. It is left false only if no byte of the request can have reached the server.
 * Errors name the origin and never the path or query, which may hold a secret. */
ScResponse *sc_http_send(ScHttp *http, const ScRequest *request, const ScHttpOptions *options,
                         bool *sent, GError **error);

/* Returns a line that names the TLS library and the place of its roots. Fails with SC_ERROR_TLS if
 * no certificate could be verified. */
char *sc_http_describe_tls(GError **error);
