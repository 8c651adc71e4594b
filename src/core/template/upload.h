/* Files in a request. A param of type `file` is filled with a short token like any text, so that
 * the ledger, the checks and the layers never hold the file; the file takes the token's place last.
 */
#pragma once

#include "traffic/message.h"

/* While a write is learned, a file input gets a file whose name starts so, and whose content is the
 * example's text. */
#define SC_STAND_IN_NAME "sitecall-upload"

typedef struct {
    char *token; /* the same for the same name and content */
    char *name;
    char *type;
    GBytes *content;
} ScUpload;

/* The type follows from the name. */
ScUpload *sc_upload_new(const char *name, GBytes *content);
void sc_upload_free(ScUpload *upload);

/* Whether a part of the body is such a file, with that text. */
bool sc_upload_has_stand_in(const ScRequest *request, const char *text);

/* Puts the file where the body has its token: as a part of a multipart body, as the whole body, or
 * else in base64. Returns false if the body has no such token. */
bool sc_upload_insert(const ScUpload *upload, ScRequest *request);
