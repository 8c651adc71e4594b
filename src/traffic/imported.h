/* What the readers of HAR files and cURL commands share. */
#pragma once

#include "traffic/capture.h"

/* A request to an address as people and exporters write it: the fragment goes, what cannot be sent
 * is encoded, and a user and password become an Authorization header. SC_ERROR_INPUT for a method
 * that is no token, or an address that is not http or https. */
ScRequest *sc_imported_request(const char *method, const char *address, GError **error);

/* Adds a header, unless it is one of HTTP/2's pseudo-headers. False for one that no request could
 * have held. */
bool sc_imported_header(ScRequest *request, const char *name, const char *value);

/* Sets the Authorization header from "user:password". */
void sc_imported_basic_auth(ScRequest *request, const char *user_and_password);

/* Gives the request a multipart body of these fields, which are names and values in turn. The
 * boundary is the one that its Content-Type names, or else a new one. */
void sc_imported_multipart(ScRequest *request, const GPtrArray *fields);

/* What the Sec-Fetch-Dest header says that the request was for; `fallback` without one. */
ScResourceKind sc_imported_kind(const ScRequest *request, ScResourceKind fallback);

/* Adds the exchange, and puts the cookies that it sent in the capture's jar. */
ScExchange *sc_imported_add(ScCapture *capture, ScResourceKind kind, const ScRequest *request,
                            gint64 sent_at);
