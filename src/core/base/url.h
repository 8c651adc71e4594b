/* http and https addresses, split without changing a byte of their path or query. */
#pragma once

#include "base/error.h"

typedef struct {
    char *scheme;   /* "http" or "https" */
    char *userinfo; /* NULL if absent */
    char *host;     /* lower case, punycode; IPv4 as four numbers, IPv6 without brackets */
    int port;       /* the scheme's own if absent */
    char *origin;   /* scheme://host, with :port unless it is the scheme's own */
    char *path;     /* as written, at least "/" */
    char *query;    /* as written, without "?"; NULL if absent */
    char *fragment; /* as written, without "#"; NULL if absent */
} ScUrl;

/* Anything but an absolute http or https URL is SC_ERROR_INPUT. */
ScUrl *sc_url_parse(const char *text, GError **error);
void sc_url_free(ScUrl *url);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScUrl, sc_url_free)

/* Where the path of an address starts, or else its query, its fragment or its end. The address may
 * hold holes. One with no host is returned whole. */
const char *sc_url_after_host(const char *text);

/* The URL as it goes to the server: origin, path and query. */
char *sc_url_to_string(const ScUrl *url);

/* The origin of a URL, or NULL if it is not http or https. */
char *sc_url_origin(const char *text);
bool sc_url_same_origin(const char *one, const char *other);

/* Whether two URLs are spelled the same but for their fragments. */
bool sc_url_same_document(const char *one, const char *other);

/* Whether they are spelled the same up to their queries. */
bool sc_url_same_path(const char *one, const char *other);

/* The registrable domain of a URL, or NULL if it is not http or https. */
char *sc_url_domain(const char *text);

/* Whether two URLs share a registrable domain. */
bool sc_url_same_site(const char *one, const char *other);

/* A link made absolute as a browser would, whatever its scheme, with its escapes as they were
 * written. NULL if it cannot be. */
char *sc_url_resolve(const char *base, const char *link);

/* Percent-encodes only what cannot go on the wire as it is: spaces, controls and non-ASCII. */
char *sc_url_encode_unsendable(const char *text);

/* Encodes as JavaScript's encodeURIComponent does. A `length` of -1 means a C string. */
char *sc_percent_encode(const char *text, gssize length);

#define SC_PERCENT_ESCAPE_LENGTH 3

/* The byte that a %XX at the start of the text stands for, or -1 if it starts with none. */
int sc_percent_escape_byte(const char *text, gssize length);

/* The length of the start of `text` that decodes to `value`, or 0. In a form, + is a space. */
size_t sc_percent_spelled_length(const char *text, const char *value, bool in_form);

/* Decodes each %XX and leaves a stray % as it is. The result may hold NUL bytes. */
GString *sc_percent_decode(const char *text, gssize length);

/* Does the same for a query or a form, where + is a space. */
GString *sc_form_decode(const char *text, gssize length);

/* The decoded value of the first `key` in a query or form (NULL counts as empty), or NULL. */
char *sc_form_value(const char *form, gssize length, const char *key);

/* The domain one label under the public suffix; the host itself for addresses and bare names. */
char *sc_host_registrable_domain(const char *host);
bool sc_host_is_public_suffix(const char *host);

/* Whether the host is localhost, *.localhost, 127.0.0.0/8 or ::1, going by its spelling alone. */
bool sc_host_is_loopback(const char *host);
