/* What the readers of HAR files and cURL commands share. */
#pragma once

#include "traffic/capture.h"

/* Returns a request to an address as people and exporters write it. The fragment is dropped,
 * characters that cannot be sent are encoded, and a user and password become an Authorization
 * header. Fails with SC_ERROR_INPUT for a bad method, or an address that is not http or https. */
ScRequest *sc_imported_request(const char *method, const char *address, GError **error);

/* Adds a header, unless it is one of HTTP/2's pseudo-headers. Returns false if no request could
 * have held it. */
bool sc_imported_header(ScRequest *request, const char *name, const char *value);

/* Sets the Authorization header from "user:password". */
void sc_imported_basic_auth(ScRequest *request, const char *user_and_password);

/* Gives the request a multipart body of these fields, which are names and values in turn. The
 * boundary is the one that its Content-Type names, or else a new one. */
void sc_imported_multipart(ScRequest *request, const GPtrArray *fields);

/* Returns the kind that the request's headers show, such as Sec-Fetch-Dest, or else `fallback`. */
ScResourceKind sc_imported_kind(const ScRequest *request, ScResourceKind fallback);

/* Adds an exchange for the request and returns it borrowed. Its cookies and Authorization header
 * also go into the capture's credentials, and its page into the capture's addresses. */
ScExchange *sc_imported_add(ScCapture *capture, ScResourceKind kind, const ScRequest *request,
                            gint64 sent_at);
