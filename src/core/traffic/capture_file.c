/* A capture on disk: one line of JSON, then the bodies end to end. The JSON gives each body as
 * [offset, length], so bodies are neither encoded nor copied, on the way out or in. */
#include "traffic/capture.h"

#include <string.h>

#include "base/bytes.h"
#include "base/text.h"

#define CAPTURE_FORMAT 1

static const char *const source_names[] = {
    [SC_CAPTURE_BROWSER] = "browser",
    [SC_CAPTURE_HTTP] = "http",
    [SC_CAPTURE_HAR] = "har",
    [SC_CAPTURE_CURL] = "curl",
};

/* The pieces of a file so far, and their length. */
typedef struct {
    GPtrArray *pieces;
    size_t length;
} Bodies;

static void add_piece(Bodies *bodies, GBytes *piece)
{
    g_ptr_array_add(bodies->pieces, g_bytes_ref(piece));
    bodies->length += g_bytes_get_size(piece);
}

static void write_body(ScJson *object, const char *key, GBytes *body, Bodies *bodies)
{
    if (!body)
        return;

    ScJson *place = sc_json_set_array(object, key);

    sc_json_append_integer(place, (gint64)bodies->length);
    sc_json_append_integer(place, (gint64)g_bytes_get_size(body));
    add_piece(bodies, body);
}

static void write_headers(ScJson *object, const ScHeaders *headers)
{
    ScJson *pairs = sc_json_set_array(object, "headers");

    for (guint i = 0; i < headers->len; i++) {
        const ScHeader *header = headers->pdata[i];
        ScJson *pair = sc_json_append_array(pairs);

        sc_json_append_string(pair, header->name);
        sc_json_append_string(pair, header->value);
    }
}

static void write_exchange(ScJson *object, const ScExchange *exchange, Bodies *bodies)
{
    ScJson *request = sc_json_set_object(object, "request");

    sc_json_set_string(request, "method", exchange->request->method);
    sc_json_set_string(request, "url", exchange->request->url);
    write_headers(request, exchange->request->headers);
    write_body(request, "body", exchange->request->body, bodies);
    if (exchange->response) {
        ScJson *response = sc_json_set_object(object, "response");

        sc_json_set_integer(response, "status", exchange->response->status);
        sc_json_set_string(response, "url", exchange->response->url);
        sc_json_set_boolean(response, "redirected", exchange->response->redirected);
        write_headers(response, exchange->response->headers);
        write_body(response, "body", exchange->response->body, bodies);
    }
    sc_json_set_string(object, "kind", sc_resource_kind_name(exchange->kind));
    sc_json_set_boolean(object, "bodyMissing", exchange->body_missing);
    sc_json_set_boolean(object, "stopped", exchange->stopped);
    sc_json_set_boolean(object, "background", exchange->background);
    sc_json_set_string(object, "failure", exchange->failure);
    sc_json_set_integer(object, "redirectedFrom", exchange->redirected_from);
    sc_json_set_integer(object, "step", exchange->step);
    sc_json_set_integer(object, "sentAt", exchange->sent_at);
}

static ScJson *write_index(const ScCapture *capture, Bodies *bodies)
{
    ScJson *index = sc_json_new_object();
    g_autoptr(ScJson) credentials = sc_credentials_to_json(capture->credentials);

    sc_json_set_integer(index, "captureFormat", CAPTURE_FORMAT);
    sc_json_set_string(index, "source", source_names[capture->source]);
    sc_json_set_integer(index, "startedAt", capture->started_at);
    sc_json_set_integer(index, "durationMs", capture->duration_ms);
    sc_json_set_string(index, "url", capture->url);
    sc_json_set_string(index, "charset", capture->charset);
    sc_json_set_boolean(index, "unsettled", capture->unsettled);
    sc_json_set(index, "credentials", credentials);
    sc_json_set(index, "trigger", capture->trigger);
    sc_json_set(index, "examples", capture->examples);
    sc_json_set(index, "dialogs", capture->dialogs);
    sc_json_set(index, "warnings", capture->warnings);
    write_body(index, "renderedHtml", capture->rendered_html, bodies);

    ScJson *page_urls = sc_json_set_array(index, "pageUrls");
    ScJson *exchanges = sc_json_set_array(index, "exchanges");

    for (guint i = 0; i < capture->page_urls->len; i++)
        sc_json_append_string(page_urls, capture->page_urls->pdata[i]);
    for (guint i = 0; i < capture->exchanges->len; i++)
        write_exchange(sc_json_append_object(exchanges), capture->exchanges->pdata[i], bodies);
    return index;
}

GPtrArray *sc_capture_serialize(const ScCapture *capture)
{
    Bodies bodies = {g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref)};
    g_autoptr(GBytes) line_end = sc_bytes_from_text("\n");

    add_piece(&bodies, line_end);

    g_autoptr(ScJson) index = write_index(capture, &bodies);
    char *line = sc_json_to_string(index);

    g_ptr_array_insert(bodies.pieces, 0, g_bytes_new_take(line, strlen(line)));
    return bodies.pieces;
}

/* Leaves `body` alone if the object has none. Returns false if it lies outside the file. */
static bool read_body(const ScJson *object, const char *key, GBytes *bodies, GBytes **body)
{
    const ScJson *place = sc_json_get(object, key);
    gint64 offset = sc_json_integer(sc_json_at(place, 0), -1);
    gint64 length = sc_json_integer(sc_json_at(place, 1), -1);

    if (!place)
        return true;
    if (offset < 0 || length < 0 || length > (gint64)g_bytes_get_size(bodies) - offset)
        return false;
    g_bytes_unref(*body);
    *body = g_bytes_new_from_bytes(bodies, (size_t)offset, (size_t)length);
    return true;
}

static bool read_message(const ScJson *object, GBytes *bodies, ScHeaders *headers, GBytes **body)
{
    const ScJson *pairs = sc_json_get(object, "headers");

    for (size_t i = 0; i < sc_json_length(pairs); i++) {
        const char *name = sc_json_string(sc_json_at(sc_json_at(pairs, i), 0));
        const char *value = sc_json_string(sc_json_at(sc_json_at(pairs, i), 1));

        if (!name || !value)
            return false;
        sc_headers_add(headers, name, value);
    }
    return read_body(object, "body", bodies, body);
}

static bool read_response(ScExchange *exchange, const ScJson *object, GBytes *bodies)
{
    const char *url = sc_json_get_string(object, "url");

    if (!url)
        return !object;
    exchange->response = sc_response_new((int)sc_json_get_integer(object, "status", 0), url);
    exchange->response->redirected = sc_json_get_boolean(object, "redirected");
    return read_message(object, bodies, exchange->response->headers, &exchange->response->body);
}

static ScResourceKind kind_named(const char *name)
{
    ScResourceKind kind = SC_RESOURCE_DOCUMENT;

    while (kind < SC_RESOURCE_OTHER && !sc_text_equal(name, sc_resource_kind_name(kind)))
        kind++;
    return kind;
}

static bool read_exchange(ScCapture *capture, const ScJson *object, GBytes *bodies)
{
    const ScJson *sent = sc_json_get(object, "request");
    const char *method = sc_json_get_string(sent, "method");
    const char *url = sc_json_get_string(sent, "url");

    if (!method || !url)
        return false;

    g_autoptr(ScRequest) request = sc_request_new(method, url);

    if (!read_message(sent, bodies, request->headers, &request->body))
        return false;

    ScExchange *exchange = sc_capture_add(capture, kind_named(sc_json_get_string(object, "kind")),
                                          request, sc_json_get_integer(object, "sentAt", 0));

    exchange->body_missing = sc_json_get_boolean(object, "bodyMissing");
    exchange->stopped = sc_json_get_boolean(object, "stopped");
    exchange->background = sc_json_get_boolean(object, "background");
    exchange->failure = g_strdup(sc_json_get_string(object, "failure"));
    exchange->redirected_from = (int)sc_json_get_integer(object, "redirectedFrom", 0);
    exchange->step = (int)sc_json_get_integer(object, "step", -1);
    return read_response(exchange, sc_json_get(object, "response"), bodies);
}

static void read_member(const ScJson *index, const char *key, ScJson **member)
{
    const ScJson *value = sc_json_get(index, key);

    if (!value)
        return;
    sc_json_unref(*member);
    *member = sc_json_copy(value);
}

static ScCapture *read_index(const ScJson *index, GBytes *bodies)
{
    g_autoptr(ScCapture) capture =
        sc_capture_new(SC_CAPTURE_BROWSER, sc_json_get_string(index, "url"),
                       sc_json_get_integer(index, "startedAt", 0));
    g_auto(GStrv) page_urls = sc_json_to_strv(sc_json_get(index, "pageUrls"));
    const ScJson *exchanges = sc_json_get(index, "exchanges");

    for (size_t source = 0; source < G_N_ELEMENTS(source_names); source++) {
        if (sc_text_equal(sc_json_get_string(index, "source"), source_names[source]))
            capture->source = (ScCaptureSource)source;
    }
    capture->duration_ms = sc_json_get_integer(index, "durationMs", 0);
    capture->charset = g_strdup(sc_json_get_string(index, "charset"));
    capture->unsettled = sc_json_get_boolean(index, "unsettled");
    sc_credentials_free(capture->credentials);
    capture->credentials = sc_credentials_from_json(sc_json_get(index, "credentials"));
    read_member(index, "trigger", &capture->trigger);
    read_member(index, "examples", &capture->examples);
    read_member(index, "dialogs", &capture->dialogs);
    read_member(index, "warnings", &capture->warnings);
    for (char **url = page_urls; *url; url++)
        g_ptr_array_add(capture->page_urls, g_strdup(*url));
    for (size_t i = 0; i < sc_json_length(exchanges); i++) {
        if (!read_exchange(capture, sc_json_at(exchanges, i), bodies))
            return NULL;
    }
    if (!read_body(index, "renderedHtml", bodies, &capture->rendered_html))
        return NULL;
    return g_steal_pointer(&capture);
}

ScCapture *sc_capture_deserialize(GBytes *bytes, GError **error)
{
    size_t length;
    const char *data = sc_bytes_data(bytes, &length);
    const char *line_end = memchr(data, '\n', length);
    size_t line_length = line_end ? (size_t)(line_end - data) : 0;
    g_autoptr(GBytes) line = g_bytes_new_from_bytes(bytes, 0, line_length);
    g_autoptr(GBytes) bodies = g_bytes_new_from_bytes(bytes, line_length, length - line_length);
    g_autoptr(ScJson) index = sc_json_parse_bytes(line, NULL);
    bool known = sc_json_get_integer(index, "captureFormat", 0) == CAPTURE_FORMAT;
    ScCapture *capture = known ? read_index(index, bodies) : NULL;

    if (!capture) {
        sc_fail(error, SC_ERROR_STORE, "the capture is damaged, or was made by another version");
        sc_advise(error, "capture the page again");
    }
    return capture;
}
