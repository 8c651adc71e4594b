#include "browser/wire.h"

#include <string.h>

#include "base/text.h"

#define CHECK_SERVER "check the address and that the server is running, then try again"
#define CHECK_CERTIFICATE                                                             \
    "check the address and the system's clock; for a private root, name its file in " \
    "SSL_CERT_FILE and install p11-kit-modules (on macOS, add it to the Keychain)"

typedef struct {
    const char *part; /* a part of the error's name */
    ScErrorCode code;
    bool before_sending;
    const char *cause;
    const char *advice;
} NetError;

/* The first that fits is taken, and the last fits all. */
static const NetError net_errors[] = {
    {"_CERT_", SC_ERROR_TLS, true, "its certificate is not trusted", CHECK_CERTIFICATE},
    {"_NAME_", SC_ERROR_NETWORK, true, "its name is not known", CHECK_SERVER},
    {"CONNECTION_REFUSED", SC_ERROR_NETWORK, true, "it refused the connection", CHECK_SERVER},
    {"UNREACHABLE", SC_ERROR_NETWORK, true, "there is no route to it", CHECK_SERVER},
    {"_CONNECTION_FAILED", SC_ERROR_NETWORK, true, "the connection failed",
     "check the network and the proxy variables, then try again"},
    {"_SSL_", SC_ERROR_TLS, false, "the TLS handshake failed",
     "check whether the address should start with http:// rather than https://"},
    {"UNSAFE_PORT", SC_ERROR_NETWORK, true, "browsers refuse that port",
     "check the address, or serve the site on another port"},
    {"TIMED_OUT", SC_ERROR_TIMEOUT, false, "it did not answer in time", CHECK_SERVER},
    {"TOO_MANY_REDIRECTS", SC_ERROR_SERVER, false, "it redirects without end",
     "open the page in your own browser to see whether it works"},
    {"", SC_ERROR_NETWORK, false, "it gave no whole answer", CHECK_SERVER},
};

ScHeaders *sc_wire_headers(const ScJson *object)
{
    ScHeaders *headers = sc_headers_new();

    for (size_t i = 0; i < sc_json_length(object); i++) {
        const char *name = sc_json_key_at(object, i);
        const char *text = sc_json_string(sc_json_at(object, i));

        if (!text || name[0] == ':')
            continue;

        g_auto(GStrv) values = g_strsplit(text, "\n", -1);

        if (!*values)
            sc_headers_add(headers, name, "");
        for (char **value = values; *value; value++)
            sc_headers_add(headers, name, *value);
    }
    return headers;
}

ScJson *sc_wire_header_list(const ScHeaders *headers)
{
    ScJson *list = sc_json_new_array();

    for (guint i = 0; i < headers->len; i++) {
        const ScHeader *header = headers->pdata[i];
        ScJson *entry = sc_json_append_object(list);

        sc_json_set_string(entry, "name", header->name);
        sc_json_set_string(entry, "value", header->value);
    }
    return list;
}

/* Joins the entries of a body. They hold its exact bytes, which `postData`, being text, does
 * not. */
static GBytes *join_entries(const ScJson *entries, bool *whole)
{
    GByteArray *body = g_byte_array_new();

    *whole = sc_json_length(entries) > 0;
    for (size_t i = 0; i < sc_json_length(entries); i++) {
        const char *encoded = sc_json_get_string(sc_json_at(entries, i), "bytes");
        gsize length = 0;
        g_autofree guchar *bytes = encoded ? g_base64_decode(encoded, &length) : NULL;

        *whole = *whole && encoded;
        g_byte_array_append(body, bytes, (guint)length);
    }
    return g_byte_array_free_to_bytes(body);
}

ScRequest *sc_wire_request(const ScJson *paused, bool *whole)
{
    const ScJson *source = sc_json_get(paused, "request");
    ScRequest *request =
        sc_request_new(sc_json_get_string(source, "method"), sc_json_get_string(source, "url"));

    g_ptr_array_unref(request->headers);
    request->headers = sc_wire_headers(sc_json_get(source, "headers"));
    *whole = true;
    if (sc_json_get_boolean(source, "hasPostData"))
        request->body = join_entries(sc_json_get(source, "postDataEntries"), whole);
    return request;
}

ScResourceKind sc_wire_resource_kind(const ScJson *paused)
{
    const char *type = sc_json_get_string(paused, "resourceType");
    const ScJson *request = sc_json_get(paused, "request");
    const ScJson *headers = sc_json_get(request, "headers");
    const char *accept = sc_json_get_string(headers, "Accept");

    if (sc_text_equal(sc_json_get_string(request, "method"), "OPTIONS") &&
        sc_json_get(headers, "Access-Control-Request-Method"))
        return SC_RESOURCE_PREFLIGHT;
    if (sc_text_equal(accept, "text/event-stream") &&
        sc_text_equal(sc_json_get_string(request, "method"), "GET"))
        return SC_RESOURCE_EVENT_STREAM;

    /* A page's icon has no type of its own. */
    bool is_image = accept && g_str_has_prefix(accept, "image/");

    return sc_resource_kind_from_chromium(type, is_image ? SC_RESOURCE_ASSET : SC_RESOURCE_OTHER);
}

ScResponse *sc_wire_response(const ScJson *source)
{
    ScResponse *response = sc_response_new((int)sc_json_get_integer(source, "status", 0),
                                           sc_json_get_string(source, "url"));

    g_ptr_array_unref(response->headers);
    response->headers = sc_wire_headers(sc_json_get(source, "headers"));
    return response;
}

static const NetError *find_net_error(const char *net_error)
{
    const NetError *known = net_errors;

    while (!strstr(net_error, known->part))
        known++;
    return known;
}

bool sc_wire_fail(const char *net_error, const char *url, GError **error)
{
    const NetError *known = find_net_error(net_error);
    g_autofree char *origin = sc_url_origin(url);

    sc_fail(error, known->code, "the browser could not load %s: %s (%s)",
            origin ? origin : "the page", known->cause, net_error);
    return sc_advise(error, "%s", known->advice);
}

bool sc_wire_failed_before_sending(const char *net_error)
{
    return find_net_error(net_error)->before_sending;
}
