#include "traffic/har.h"

#include <string.h>

#include "base/bytes.h"
#include "base/clock.h"
#include "base/regex.h"
#include "base/text.h"
#include "traffic/imported.h"

#define MAX_WARNINGS 20
#define BOM_LENGTH 3

enum {
    STATUS_OK = 200,
    STATUS_NO_CONTENT = 204,
    STATUS_FIRST_REDIRECT = 300,
    STATUS_NOT_MODIFIED = 304,
    STATUS_FIRST_FAILURE = 400,
};

typedef struct {
    const ScJson *json; /* set only while the entry is read, to keep memory flat */
    size_t index;
    gint64 sent_at;
} Entry;

typedef struct {
    ScCapture *capture;
    GHashTable *redirects; /* the address that a redirect named -> its exchange */
    size_t warning_count;
} Reading;

static const struct {
    const char *pattern;
    ScResourceKind kind;
} kinds_by_media_type[] = {
    {"(?i)html", SC_RESOURCE_DOCUMENT},
    {"(?i)(java|ecma)script", SC_RESOURCE_SCRIPT},
    {"(?i)^(image|font|audio|video)/|^text/css|font|wasm", SC_RESOURCE_ASSET},
    {"(?i)event-stream", SC_RESOURCE_EVENT_STREAM},
};

bool sc_har_recognise(const ScJson *json)
{
    return sc_json_get(json, "log") != NULL;
}

static void warn(Reading *reading, const Entry *entry, const char *problem)
{
    if (reading->warning_count++ < MAX_WARNINGS)
        sc_json_append_printf(reading->capture->warnings, "entry %zu: %s", entry->index, problem);
}

static ScResourceKind kind_by_media_type(const char *type)
{
    for (size_t i = 0; type && i < G_N_ELEMENTS(kinds_by_media_type); i++) {
        if (sc_regex_occurs(kinds_by_media_type[i].pattern, type, -1))
            return kinds_by_media_type[i].kind;
    }
    return SC_RESOURCE_FETCH;
}

/* Chromium's own word counts first, then the request's headers, then the type of the answer. */
static ScResourceKind kind_of(const ScJson *entry, const ScRequest *request)
{
    const ScJson *content = sc_json_get(sc_json_get(entry, "response"), "content");
    ScResourceKind by_type = kind_by_media_type(sc_json_get_string(content, "mimeType"));

    return sc_resource_kind_from_chromium(sc_json_get_string(entry, "_resourceType"),
                                          sc_imported_kind(request, by_type));
}

static const char *value_of(const ScJson *pair)
{
    const char *value = sc_json_scalar_text(sc_json_get(pair, "value"));

    return value ? value : "";
}

/* A large holder lasts as long as the file, so it must not be left with its decoded text. */
static ScJson *transient_text(const ScJson *holder)
{
    for (size_t i = sc_json_length(holder); i-- > 0;) {
        if (sc_text_equal(sc_json_key_at(holder, i), "text"))
            return sc_json_transient_at(holder, i);
    }
    return NULL;
}

static GBytes *text_of(const ScJson *holder)
{
    g_autoptr(ScJson) member = transient_text(holder);
    size_t length;
    const char *text = sc_json_string_with_length(member, &length);

    if (!text || !length)
        return NULL;
    if (!sc_text_equal_ascii_case(sc_json_get_string(holder, "encoding"), "base64"))
        return g_bytes_new(text, length);

    g_autofree char *joined = sc_text_replace(text, "\n", "");
    g_autofree char *plain = sc_text_replace(joined, "\r", "");

    return sc_base64_decode(plain, -1);
}

/* `fields` holds names and values in turn. */
static GBytes *form_body(const GPtrArray *fields)
{
    GString *body = g_string_new(NULL);

    for (guint i = 0; i < fields->len; i++) {
        g_autofree char *encoded = sc_percent_encode(fields->pdata[i], -1);
        g_autofree char *spaced = sc_text_replace(encoded, "%20", "+");

        if (i > 0)
            g_string_append_c(body, i % 2 ? '=' : '&');
        g_string_append(body, spaced);
    }
    return g_string_free_to_bytes(body);
}

static void set_body_from_params(ScRequest *request, const ScJson *params)
{
    g_autofree char *type = sc_headers_media_type(request->headers);
    g_autoptr(GPtrArray) fields = g_ptr_array_new();

    for (size_t i = 0; i < sc_json_length(params); i++) {
        const char *name = sc_json_get_string(sc_json_at(params, i), "name");

        if (name) {
            g_ptr_array_add(fields, (char *)name);
            g_ptr_array_add(fields, (char *)value_of(sc_json_at(params, i)));
        }
    }
    if (g_str_has_prefix(type, "multipart/"))
        sc_imported_multipart(request, fields);
    else
        request->body = form_body(fields);
}

static bool read_request_body(const ScJson *json, ScRequest *request, GError **error)
{
    const ScJson *post = sc_json_get(json, "postData"), *params = sc_json_get(post, "params");
    const char *type = sc_json_get_string(post, "mimeType");

    if (type && *type && !sc_headers_get(request->headers, "content-type"))
        sc_imported_header(request, "content-type", type);
    request->body = text_of(post);
    if (!request->body && sc_json_length(params))
        set_body_from_params(request, params);
    if (!request->body && !sc_method_is_safe(request->method) &&
        sc_json_get_integer(json, "bodySize", 0) > 0)
        return sc_fail(error, SC_ERROR_INPUT, "the exporter left out the request's body");
    return true;
}

/* Some exporters list the cookies and leave out the header that carried them. */
static void add_listed_cookies(ScRequest *request, const ScJson *cookies)
{
    g_autoptr(GString) header = g_string_new(NULL);

    for (size_t i = 0; i < sc_json_length(cookies); i++) {
        const char *name = sc_json_get_string(sc_json_at(cookies, i), "name");

        g_string_append_printf(header, "%s%s=%s", i ? "; " : "", name ? name : "",
                               value_of(sc_json_at(cookies, i)));
    }
    if (header->len > 0 && !sc_headers_get(request->headers, "cookie"))
        sc_imported_header(request, "cookie", header->str);
}

static ScRequest *read_request(const ScJson *json, const char *address, GError **error)
{
    const char *method = sc_json_get_string(json, "method");
    const ScJson *headers = sc_json_get(json, "headers");
    g_autoptr(ScRequest) request = sc_imported_request(method ? method : "", address, error);

    for (size_t i = 0; request && i < sc_json_length(headers); i++) {
        const char *name = sc_json_get_string(sc_json_at(headers, i), "name");

        if (!name || !sc_imported_header(request, name, value_of(sc_json_at(headers, i)))) {
            sc_fail(error, SC_ERROR_INPUT, "request header %zu is not a header", i);
            return NULL;
        }
    }
    if (!request || !read_request_body(json, request, error))
        return NULL;
    add_listed_cookies(request, sc_json_get(json, "cookies"));
    return g_steal_pointer(&request);
}

/* Exporters count sizes in different ways, so a text that ends as it should is taken as whole. */
static bool is_cut(const ScJson *content, GBytes *body)
{
    const char *comment = sc_json_get_string(content, "comment");
    size_t length;
    const char *text = sc_bytes_data(body, &length);

    if (comment && sc_regex_occurs("(?i)truncat", comment, -1))
        return true;
    if ((gint64)length + BOM_LENGTH >= sc_json_get_integer(content, "size", 0))
        return false;

    g_autoptr(ScJson) json = sc_json_parse_bytes(body, NULL);

    return !json && !sc_text_find_ascii_case(text, (gssize)length, "</html>");
}

static bool should_have_body(const ScExchange *exchange, const ScJson *content)
{
    int status = exchange->response->status;
    bool redirects = status >= STATUS_FIRST_REDIRECT && status < STATUS_FIRST_FAILURE;

    if (status == STATUS_NOT_MODIFIED)
        return true;
    return !redirects && status >= STATUS_OK && status != STATUS_NO_CONTENT &&
           !sc_text_equal(exchange->request->method, "HEAD") &&
           sc_json_get_integer(content, "size", -1) != 0;
}

/* A body given as text has been decoded already, whatever charset its header names. One given in
 * base64 is as it came, so its header stands if it has one. */
static void settle_content_type(ScResponse *response, const ScJson *content)
{
    const char *declared = sc_headers_get(response->headers, "content-type");
    bool is_raw = sc_json_get_string(content, "encoding") != NULL;
    g_autofree char *type =
        sc_media_type(declared ? declared : sc_json_get_string(content, "mimeType"));
    g_autofree char *value = g_strconcat(type, is_raw ? "" : "; charset=utf-8", NULL);

    if (*type && !(is_raw && declared))
        sc_headers_set(response->headers, "content-type", value);
}

static void read_response_body(Reading *reading, const Entry *entry, ScExchange *exchange,
                               const ScJson *content)
{
    ScResponse *response = exchange->response;
    g_autoptr(GBytes) body = text_of(content);

    exchange->body_missing = body ? is_cut(content, body) : should_have_body(exchange, content);
    if (exchange->body_missing && exchange->kind <= SC_RESOURCE_FETCH) {
        g_autofree char *problem = g_strdup_printf("the exporter %s the answer to request %d",
                                                   body ? "cut" : "left out", exchange->id);

        warn(reading, entry, problem);
    }
    /* What the browser took from its cache is what a plain request would have been given. */
    if (response->status == STATUS_NOT_MODIFIED)
        response->status = STATUS_OK;
    if (!body || exchange->body_missing)
        return;
    settle_content_type(response, content);
    g_bytes_unref(response->body);
    response->body = g_steal_pointer(&body);
}

static void read_response(Reading *reading, const Entry *entry, ScExchange *exchange)
{
    const ScJson *json = sc_json_get(entry->json, "response");
    const ScJson *headers = sc_json_get(json, "headers");
    const char *location = sc_json_get_string(json, "redirectURL");
    /* Exporters write 200, "200" or 200.0. */
    const char *written = sc_json_scalar_text(sc_json_get(json, "status"));
    double status = written ? g_ascii_strtod(written, NULL) : 0;

    if (!(status >= 1 && status <= G_MAXINT16)) {
        exchange->failure = g_strdup("the HAR file holds no answer");
        return;
    }

    ScResponse *response = exchange->response =
        sc_response_new((int)status, exchange->request->url);

    for (size_t i = 0; i < sc_json_length(headers); i++) {
        const char *name = sc_json_get_string(sc_json_at(headers, i), "name");
        g_auto(GStrv) lines = g_strsplit(value_of(sc_json_at(headers, i)), "\n", -1);

        for (size_t j = 0; name && *name != ':' && lines[j]; j++)
            sc_headers_add(response->headers, name, g_strchomp(lines[j]));
    }
    if (location && *location && !sc_headers_get(response->headers, "location"))
        sc_headers_add(response->headers, "location", location);
    read_response_body(reading, entry, exchange, sc_json_get(json, "content"));
    sc_jar_receive(reading->capture->credentials->cookies, response, entry->sent_at);
}

/* A HAR file does not link the hops of a redirect, so a request is taken as the next hop of the
 * latest redirect that named its address. */
static void link_redirects(Reading *reading, ScExchange *exchange)
{
    const ScExchange *earlier = g_hash_table_lookup(reading->redirects, exchange->request->url);
    char *target = exchange->response ? sc_response_redirect_target(exchange->response) : NULL;

    if (earlier) {
        exchange->redirected_from = earlier->id;
        if (exchange->response)
            exchange->response->redirected = true;
        g_hash_table_remove(reading->redirects, exchange->request->url);
    }
    if (target) {
        target[strcspn(target, "#")] = '\0';
        g_hash_table_insert(reading->redirects, target, exchange);
    }
}

static void read_socket(Reading *reading, const Entry *entry, const char *address)
{
    const ScJson *messages = sc_json_get(entry->json, "_webSocketMessages");
    g_autofree char *url = g_strconcat("http", address + strlen("ws"), NULL);
    g_autoptr(ScRequest) request = sc_imported_request("GET", url, NULL);

    if (!request)
        return;

    ScExchange *exchange =
        sc_imported_add(reading->capture, SC_RESOURCE_WEBSOCKET, request, entry->sent_at);
    GString *received = g_string_new(NULL);

    for (size_t i = 0; i < sc_json_length(messages); i++) {
        const char *data = sc_json_get_string(sc_json_at(messages, i), "data");

        if (data && sc_text_equal(sc_json_get_string(sc_json_at(messages, i), "type"), "receive"))
            g_string_append_printf(received, "%s\n", data);
    }
    exchange->response = sc_response_new(STATUS_OK, request->url);
    g_bytes_unref(exchange->response->body);
    exchange->response->body = g_string_free_to_bytes(received);
}

static void read_entry(Reading *reading, const Entry *entry)
{
    const ScJson *json = sc_json_get(entry->json, "request");
    const char *address = sc_json_get_string(json, "url");
    g_autoptr(GError) error = NULL;

    if (!address) {
        warn(reading, entry, "skipped: it has no request with a URL");
        return;
    }
    if (sc_regex_occurs("^wss?://", address, -1))
        read_socket(reading, entry, address);
    if (sc_regex_occurs("^(wss?|data|blob|about|file|[a-z-]+-extension|chrome):", address, -1) ||
        sc_text_equal(sc_json_get_string(json, "method"), "CONNECT"))
        return;

    g_autoptr(ScRequest) request = read_request(json, address, &error);

    if (!request) {
        g_prefix_error(&error, "skipped: ");
        warn(reading, entry, error->message);
        return;
    }

    ScExchange *exchange =
        sc_imported_add(reading->capture, kind_of(entry->json, request), request, entry->sent_at);

    read_response(reading, entry, exchange);
    link_redirects(reading, exchange);
}

static int compare_earliest_first(const void *one, const void *other)
{
    gint64 first = ((const Entry *)one)->sent_at, second = ((const Entry *)other)->sent_at;

    return (first > second) - (first < second);
}

/* Returns the entries in the order sent. One with no time stays after the one before it. */
static GArray *entries_in_order(const ScJson *list, gint64 now)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    gint64 time = 0;

    for (size_t i = 0; i < sc_json_length(list); i++) {
        g_autoptr(ScJson) json = sc_json_transient_at(list, i);
        const char *started = sc_json_get_string(json, "startedDateTime");
        gint64 own;

        if (started && sc_clock_from_iso(started, &own))
            time = own;

        Entry entry = {.index = i, .sent_at = time};

        g_array_append_val(entries, entry);
    }
    g_array_sort(entries, compare_earliest_first);
    for (guint i = 0; i < entries->len && !g_array_index(entries, Entry, i).sent_at; i++)
        g_array_index(entries, Entry, i).sent_at = now;
    return entries;
}

ScCapture *sc_har_read(const ScJson *json, gint64 now, ScHarSpent spent, void *user_data,
                       GError **error)
{
    const ScJson *list = sc_json_get(sc_json_get(json, "log"), "entries");

    if (!sc_json_is(list, SC_JSON_ARRAY)) {
        sc_fail(error, SC_ERROR_INPUT, "log.entries: a HAR file has a list of requests there");
        return NULL;
    }

    if (sc_json_length(list) > SC_MAX_EXCHANGES) {
        sc_fail(error, SC_ERROR_INPUT, "log.entries holds more than %d requests", SC_MAX_EXCHANGES);
        sc_advise(error, "clear the network panel, do only the one thing, and export again");
        return NULL;
    }

    g_autoptr(GArray) entries = entries_in_order(list, now);
    g_autoptr(ScCapture) capture = sc_capture_new(SC_CAPTURE_HAR, NULL, now);
    g_autoptr(GHashTable) redirects = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reading reading = {capture, redirects};

    for (guint i = 0; i < entries->len; i++) {
        Entry entry = g_array_index(entries, Entry, i);
        g_autoptr(ScJson) item = sc_json_transient_at(list, entry.index);
        size_t start, end;

        entry.json = item;
        read_entry(&reading, &entry);
        if (spent && sc_json_span(item, &start, &end))
            spent(start, end, user_data);
    }
    if (reading.warning_count > MAX_WARNINGS)
        sc_json_append_printf(capture->warnings, "and %zu more entries like those",
                              reading.warning_count - MAX_WARNINGS);
    if (!capture->exchanges->len) {
        const char *why = sc_json_string(sc_json_at(capture->warnings, 0));

        sc_fail(error, SC_ERROR_INPUT, "log.entries holds no http or https request%s%s",
                why ? "; " : "", why ? why : "");
        sc_advise(error, "open the browser's network panel, load the page, and export again");
        return NULL;
    }
    return g_steal_pointer(&capture);
}
