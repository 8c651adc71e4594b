/* A request in a spec: {method, url, headers, body or bodyBase64}. */
#include <string.h>

#include "base/bytes.h"
#include "spec/schema.h"

const char *const sc_request_key_names[] = {"method", "url", "headers", "body", "bodyBase64", NULL};

/* A header that repeats is a list of its values. */
static bool read_header(const ScReader *reader, const char *name, const ScJson *json,
                        ScHeaders *headers)
{
    bool repeats = sc_json_is(json, SC_JSON_ARRAY);

    if (!sc_is_http_token(name))
        return sc_reader_fail(reader, "headers", "\"%s\" is not a header's name", name);
    for (size_t i = 0; i < (repeats ? sc_json_length(json) : 1); i++) {
        const char *value = sc_json_string(repeats ? sc_json_at(json, i) : json);

        if (!value || strpbrk(value, "\r\n"))
            return sc_reader_fail(reader, "headers", "\"%s\" must be one line of text", name);
        sc_headers_add(headers, name, value);
    }
    return true;
}

static bool read_headers(const ScReader *reader, const ScJson *json, ScHeaders *headers)
{
    if (sc_json_type(json) != SC_JSON_NULL && !sc_json_is(json, SC_JSON_OBJECT))
        return sc_reader_fail(reader, "headers", "expected an object");
    for (size_t i = 0; i < sc_json_length(json); i++) {
        if (!read_header(reader, sc_json_key_at(json, i), sc_json_at(json, i), headers))
            return false;
    }
    return true;
}

static bool read_body(const ScReader *reader, const ScJson *json, ScRequest *request)
{
    const ScJson *body = sc_json_get(json, "body");
    const ScJson *encoded = sc_json_get(json, "bodyBase64");
    size_t length = 0;
    const char *text = sc_json_string_with_length(body, &length);

    if (sc_json_type(encoded) != SC_JSON_NULL) {
        if (text)
            return sc_reader_fail(reader, NULL, "give \"body\" or \"bodyBase64\", not both");
        if (sc_json_string(encoded))
            request->body = sc_base64_decode(sc_json_string(encoded), -1);
        return request->body || sc_reader_fail(reader, "bodyBase64", "expected base64 text");
    }
    if (text)
        request->body = g_bytes_new(text, length);
    return text || sc_json_type(body) == SC_JSON_NULL ||
           sc_reader_fail(reader, "body", "expected text; a JSON body is written as a string");
}

/* HTTP allows any token as a method, but real ones are words such as VERSION-CONTROL. Anything else
 * is taken for a typing slip. */
static bool is_method(const char *text)
{
    return text && g_ascii_isalpha(*text) && !text[strspn(text, G_CSET_A_2_Z G_CSET_a_2_z "-_")];
}

ScRequest *sc_request_read(const ScReader *reader, const ScJson *json)
{
    const char *method = sc_json_get_string(json, "method");
    const char *url = sc_json_get_string(json, "url");

    if (!is_method(method)) {
        sc_reader_fail(reader, "method", "expected an HTTP method, such as GET");
        return NULL;
    }
    if (!sc_reader_check_url(reader, "url", url ? url : ""))
        return NULL;

    g_autoptr(ScRequest) request = sc_request_new(method, url);

    if (!read_headers(reader, sc_json_get(json, "headers"), request->headers) ||
        !read_body(reader, json, request))
        return NULL;
    return g_steal_pointer(&request);
}

static void write_header(ScJson *headers, const ScHeader *header)
{
    ScJson *earlier = sc_json_get(headers, header->name);

    if (!earlier) {
        sc_json_set_string(headers, header->name, header->value);
    } else if (sc_json_is(earlier, SC_JSON_ARRAY)) {
        sc_json_append_string(earlier, header->value);
    } else {
        g_autofree char *first = sc_json_to_text(earlier);

        sc_json_set_strv(headers, header->name, (const char *[]){first, header->value, NULL});
    }
}

static void write_body(ScJson *json, GBytes *body)
{
    size_t length = 0;
    const char *data = sc_bytes_data(body, &length);
    bool is_text = g_utf8_validate_len(data, length, NULL);
    g_autofree char *text =
        is_text ? g_strndup(data, length) : g_base64_encode((const guchar *)data, length);

    sc_json_set_string(json, is_text ? "body" : "bodyBase64", text);
}

ScJson *sc_request_write(const ScRequest *request)
{
    ScJson *json = sc_json_new_object();

    sc_json_set_string(json, "method", request->method);
    sc_json_set_string(json, "url", request->url);

    ScJson *headers = sc_json_set_object(json, "headers");

    for (guint i = 0; i < request->headers->len; i++)
        write_header(headers, request->headers->pdata[i]);
    if (request->body)
        write_body(json, request->body);
    return json;
}
