/* Finds where the segments, pairs and parts of a request stand in its bytes. Private to this
 * folder. */
#pragma once

#include "template/encoding.h"
#include "template/place.h"
#include "traffic/message.h"

typedef struct {
    char *key;     /* decoded; NULL for a segment */
    ScSlice value; /* as written, pointing into the request */
    ScSlice whole; /* of a pair or a part: with its key or head, and the separator after it */
    bool bare;     /* a pair with no = */
} ScRawField;

/* Returns the bytes that hold the fields of that kind: the path, the query without its ?, or the
 * body. */
ScSlice sc_fields_source(const ScRequest *request, ScLayerKind kind);

/* Returns the ScRawField of each path segment, query pair, form pair or multipart part. */
GArray *sc_fields_split(const ScRequest *request, ScLayerKind kind);

/* Returns how the body is divided: SC_LAYER_FORM, SC_LAYER_PART, or SC_LAYER_BODY if it is not. */
ScLayerKind sc_fields_body_kind(const ScRequest *request);

/* Returns the boundary of a multipart body, or NULL for another body. */
char *sc_fields_boundary(const ScRequest *request);

/* Appends `; key="text"` to the head of a part, escaped as a browser does it. */
void sc_fields_append_name(GString *head, const char *key, const char *text);

/* Adds an empty part at the end of a multipart body, and returns how many parts had that name
 * before. */
guint sc_fields_add_part(ScRequest *request, const char *name);

/* Gives a multipart body another boundary if `value` holds the present one. */
void sc_fields_avoid_boundary(ScRequest *request, ScSlice value);

/* Returns a field's bytes with the encoding of its layer undone. */
GString *sc_field_decode(ScSlice value, ScLayerKind kind);
