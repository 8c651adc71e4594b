/* Requests and responses as plain data. */
#pragma once

#include "base/error.h"

typedef struct {
    char *name; /* lower case */
    char *value;
} ScHeader;

/* An ordered list of ScHeader, in which a name may repeat. The functions below take names in any
 * letter case. */
typedef GPtrArray ScHeaders;

ScHeaders *sc_headers_new(void);
ScHeaders *sc_headers_copy(const ScHeaders *headers);

/* Returns the value of the first header with that name, or NULL. */
const char *sc_headers_get(const ScHeaders *headers, const char *name);
void sc_headers_add(ScHeaders *headers, const char *name, const char *value);

/* Replaces all headers of that name with one, which takes the place of the first. */
void sc_headers_set(ScHeaders *headers, const char *name, const char *value);
void sc_headers_remove(ScHeaders *headers, const char *name);

/* Whether the text can be a method or a header's name (RFC 9110, 5.6.2). */
bool sc_is_http_token(const char *text);

/* Returns the value of an Authorization header for HTTP Basic, given "user:password". */
char *sc_basic_authorization(const char *user_and_password);

/* Returns the type of a Content-Type value in lower case, without parameters. NULL gives "". */
char *sc_media_type(const char *content_type);

/* Does the same for the Content-Type among the headers. */
char *sc_headers_media_type(const ScHeaders *headers);

/* Returns a parameter of a header value, such as charset or boundary, unquoted; or NULL. */
char *sc_header_parameter(const char *value, const char *name);

typedef struct {
    char *method; /* upper case */
    char *url;    /* byte for byte, without a fragment */
    ScHeaders *headers;
    GBytes *body; /* NULL if there is none */
} ScRequest;

ScRequest *sc_request_new(const char *method, const char *url);
ScRequest *sc_request_copy(const ScRequest *request);
void sc_request_free(ScRequest *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScRequest, sc_request_free)

/* Whether the method is GET, HEAD or OPTIONS. */
bool sc_method_is_safe(const char *method);

/* Of a file that went to the disk as it came, so that the body holds only its start. */
typedef struct {
    guint part; /* which of its sink's files it is, from 1 */
    gint64 bytes;
    char sha256[64 + 1]; /* empty for a body that is whole */
} ScStreamed;

/* Where the classes of status begin (RFC 9110, 15). */
#define SC_FIRST_REDIRECT 300
#define SC_FIRST_ERROR_STATUS 400

typedef struct {
    int status;
    char *url; /* the address that gave this answer */
    ScHeaders *headers;
    GBytes *body;    /* decompressed, in its own charset; never NULL */
    bool redirected; /* `url` is not where the request was first sent */
    bool unfinished; /* the body is an event stream that was still sending when its time ran out */
    ScStreamed streamed;
} ScResponse;

/* Returns a response with no headers and an empty body. */
ScResponse *sc_response_new(int status, const char *url);
ScResponse *sc_response_copy(const ScResponse *response);
void sc_response_free(ScResponse *response);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScResponse, sc_response_free)

/* Returns the absolute address to which a redirect leads, or NULL if the response is none. */
char *sc_response_redirect_target(const ScResponse *response);
