/* A place in a request: the steps of a slot's `at`, as a NULL-terminated vector.
 *
 * First step:  path:2   path:2-3 (a span of segments)   query:KEY   form:KEY   part:NAME
 *              query[1]:KEY and the like (a repeated key)   header:NAME   body
 * Later steps: json:POINTER   b64   b64:padded (though the stored text needed no padding)
 *              url (percent-encoded once more)
 * Last step:   key (the key or the name under which the value stands) */
#pragma once

#include "base/error.h"

#define SC_STEP_KEY "key"
#define SC_STEP_PERCENT "url"
#define SC_STEP_BASE64 "b64"
#define SC_STEP_PADDED_BASE64 "b64:padded"

typedef enum {
    SC_LAYER_PATH,
    SC_LAYER_SPAN,
    SC_LAYER_QUERY,
    SC_LAYER_FORM,
    SC_LAYER_PART,
    SC_LAYER_HEADER,
    SC_LAYER_BODY,
    /* These lie inside another. */
    SC_LAYER_JSON,
    SC_LAYER_BASE64,
    SC_LAYER_PERCENT,
} ScLayerKind;

/* One step, parsed. */
typedef struct {
    ScLayerKind kind;
    const char *key; /* a key, name or pointer, borrowed from the step's text */
    guint index;     /* the first segment, or the occurrence of a key */
    guint last;      /* the last segment */
} ScLayer;

/* Parses one step. A step that is not known is SC_ERROR_INPUT. */
bool sc_layer_parse(const char *step, ScLayer *layer, GError **error);

/* Returns whether the place's first step is of that kind. */
bool sc_place_starts_in(char *const *at, ScLayerKind kind);

bool sc_place_in_path(char *const *at);
bool sc_place_is_key(char *const *at);

/* Returns whether it is in a header, such as Referer, that only repeats what the page already had.
 */
bool sc_place_is_echo(char *const *at);

/* Returns whether it is a whole field of a form or of a multipart body. */
bool sc_place_is_form_field(char *const *at);

/* Returns whether it is a whole value of the path, the query or a form, which are percent-encoded.
 */
bool sc_place_is_percent_encoded(char *const *at);

/* Returns whether it is in a header that the browser writes in the same way for every user. */
bool sc_place_is_browser_made(char *const *at);

bool sc_place_equal(char *const *one, char *const *other);

/* Returns whether `inner` is `outer`, or lies inside its value. */
bool sc_place_within(char *const *inner, char *const *outer);

/* Returns the place as messages and flags write it: `body > json:/ids/0`. */
char *sc_place_describe(char *const *at);

/* Returns the innermost key that is no array index, or "" if there is none. */
char *sc_place_name(char *const *at);
