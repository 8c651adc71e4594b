/* Converts requests, responses and network errors from and to the forms that DevTools uses. */
#pragma once

#include "traffic/capture.h"

/* Both read the parameters of a Fetch.requestPaused event. `*whole` is false when the body holds
 * a file or a stream, which the browser does not hand over. */
ScRequest *sc_wire_request(const ScJson *paused, bool *whole);
ScResourceKind sc_wire_resource_kind(const ScJson *paused);

/* Reads an object of headers, in which a repeated one has its values on separate lines. */
ScHeaders *sc_wire_headers(const ScJson *object);

/* Returns the headers as the list that Fetch.continueRequest takes. */
ScJson *sc_wire_header_list(const ScHeaders *headers);

/* Reads a Network.Response, which does not include the body. */
ScResponse *sc_wire_response(const ScJson *source);

/* Fails with the cause and the advice for a network error such as net::ERR_CONNECTION_REFUSED. */
bool sc_wire_fail(const char *net_error, const char *url, GError **error);

/* Whether a request that ended in this network error cannot have reached the server. */
bool sc_wire_failed_before_sending(const char *net_error);
