/* Each request is heard of twice: the Fetch domain pauses it, which adds its exchange, and the
 * Network domain then reports its headers, answer and end. A Transfer joins the two by the
 * request's network id. A body is asked for as soon as it is complete, while the browser still
 * has it. */
#include "browser/recorder.h"

#include <string.h>

#include "base/bytes.h"
#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"
#include "browser/wire.h"
#include "traffic/event_stream.h"
#include "traffic/framing.h"

#define DEFAULT_PATIENCE_MS 3000
#define DOWNLOAD_START_MS 2000
#define LAST_BODIES_MS 5000

/* One request of the browser's, with all its redirect hops. The events about it come from several
 * processes, in no fixed order. */
typedef struct {
    ScRecorder *recorder;
    char *id;
    GPtrArray *hops;        /* its exchanges, borrowed from the capture */
    GPtrArray *raw_answers; /* the events with each hop's headers as they were received */
    GString *stream;        /* the body so far, of an event stream or a WebSocket */
    size_t received;
    ScDeadline patience; /* until when it keeps the page from being quiet */
    ScStreamTimer timer;
    bool is_multiplexed;
    gint64 answered_at;
    bool is_aside;
    bool is_download;
    bool whole_request;
    bool complete;
} Transfer;

struct ScRecorder {
    ScDevtools *devtools;
    ScCapture *capture;
    GHashTable *transfers;   /* id -> Transfer */
    GHashTable *by_exchange; /* ScExchange -> Transfer */
    GHashTable *open;        /* the Transfers that are not complete */
    GQueue news;             /* for sc_recorder_take_news() */
    gint64 active_at;        /* monotonic */
    size_t kept_bytes;
    int bodies_due;
};

static void transfer_free(void *pointer)
{
    Transfer *transfer = pointer;

    g_free(transfer->id);
    g_ptr_array_unref(transfer->hops);
    g_ptr_array_unref(transfer->raw_answers);
    if (transfer->stream)
        g_string_free(transfer->stream, TRUE);
    g_free(transfer);
}

ScRecorder *sc_recorder_new(ScDevtools *devtools, ScCapture *capture)
{
    ScRecorder *recorder = g_new0(ScRecorder, 1);

    recorder->devtools = devtools;
    recorder->capture = capture;
    recorder->transfers = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, transfer_free);
    recorder->by_exchange = g_hash_table_new(NULL, NULL);
    recorder->open = g_hash_table_new(NULL, NULL);
    recorder->active_at = g_get_monotonic_time();
    return recorder;
}

void sc_recorder_free(ScRecorder *recorder)
{
    if (!recorder)
        return;
    g_hash_table_unref(recorder->transfers);
    g_hash_table_unref(recorder->by_exchange);
    g_hash_table_unref(recorder->open);
    g_queue_clear(&recorder->news);
    g_free(recorder);
}

static Transfer *open_transfer(ScRecorder *recorder, const char *id)
{
    Transfer *transfer = g_hash_table_lookup(recorder->transfers, id);

    if (transfer)
        return transfer;
    transfer = g_new0(Transfer, 1);
    transfer->recorder = recorder;
    transfer->id = g_strdup(id);
    transfer->hops = g_ptr_array_new();
    transfer->raw_answers = g_ptr_array_new_with_free_func((GDestroyNotify)sc_json_unref);
    transfer->patience = sc_deadline_after(DEFAULT_PATIENCE_MS);
    g_hash_table_insert(recorder->transfers, transfer->id, transfer);
    g_hash_table_add(recorder->open, transfer);
    return transfer;
}

static ScExchange *last_hop(const Transfer *transfer)
{
    return transfer->hops->len ? transfer->hops->pdata[transfer->hops->len - 1] : NULL;
}

static void announce(const Transfer *transfer)
{
    if (transfer->hops->len)
        g_queue_push_tail(&transfer->recorder->news, transfer->hops->pdata[0]);
}

static void stop_waiting(Transfer *transfer)
{
    if (!sc_deadline_passed(transfer->patience))
        transfer->recorder->active_at = g_get_monotonic_time();
    transfer->patience = (ScDeadline){0};
}

static bool has_room_for(const ScRecorder *recorder, size_t size)
{
    return size <= SC_MAX_ANSWER_BYTES && recorder->kept_bytes + size <= SC_MAX_RECORDED_BYTES;
}

/* Ends the transfer. A NULL body means that it could not be had. */
static void complete(Transfer *transfer, GBytes *body)
{
    ScRecorder *recorder = transfer->recorder;
    ScExchange *exchange = last_hop(transfer);

    stop_waiting(transfer);
    transfer->complete = true;
    g_hash_table_remove(recorder->open, transfer);
    announce(transfer);
    if (!exchange || !exchange->response)
        return;
    exchange->body_missing = !body || !has_room_for(recorder, g_bytes_get_size(body));
    if (exchange->body_missing)
        return;
    recorder->kept_bytes += g_bytes_get_size(body);
    g_bytes_unref(exchange->response->body);
    exchange->response->body = g_bytes_ref(body);

    g_autoptr(GError) fault = NULL;

    if (!sc_response_check_whole(exchange->response, exchange->request, transfer->is_multiplexed,
                                 &fault) ||
        !sc_response_check_decompressed(exchange->response, &fault)) {
        exchange->failure = g_strdup(fault->message);
        exchange->body_missing = true;
    }
}

static void complete_stream(Transfer *transfer)
{
    g_autoptr(GBytes) body = g_string_free_to_bytes(g_steal_pointer(&transfer->stream));

    complete(transfer, body);
}

/* Pictures, fonts and beacons change no text. A stylesheet decides what is seen. */
static void note_type(Transfer *transfer, const char *type)
{
    ScResourceKind kind = sc_resource_kind_from_chromium(type, SC_RESOURCE_OTHER);

    transfer->is_aside = kind == SC_RESOURCE_BEACON ||
                         (kind == SC_RESOURCE_ASSET && !sc_text_equal(type, "Stylesheet"));
    if (transfer->is_aside)
        transfer->patience = (ScDeadline){0};
}

static ScExchange *add_hop(Transfer *transfer, ScResourceKind kind, const ScRequest *request)
{
    ScExchange *earlier = last_hop(transfer);
    ScExchange *exchange =
        sc_capture_add(transfer->recorder->capture, kind, request, sc_clock_now());

    exchange->redirected_from = earlier ? earlier->id : 0;
    g_ptr_array_add(transfer->hops, exchange);
    g_hash_table_insert(transfer->recorder->by_exchange, exchange, transfer);
    return exchange;
}

ScExchange *sc_recorder_add(ScRecorder *recorder, const ScJson *paused, int step)
{
    ScResourceKind kind = sc_wire_resource_kind(paused);
    const char *network_id = sc_json_get_string(paused, "networkId");
    Transfer *transfer =
        open_transfer(recorder, network_id ? network_id : sc_json_get_string(paused, "requestId"));
    g_autoptr(ScRequest) request = sc_wire_request(paused, &transfer->whole_request);
    ScExchange *exchange = add_hop(transfer, kind, request);

    exchange->step = step;
    note_type(transfer, sc_json_get_string(paused, "resourceType"));
    if (!transfer->whole_request)
        sc_json_append_printf(recorder->capture->warnings,
                              "request %d uploads a file or a stream, which is not recorded",
                              exchange->id);
    /* No event will ever speak of a request that has no network id. */
    if (!network_id)
        complete(transfer, NULL);
    return exchange;
}

/* Gives each hop its raw headers, since only those have Set-Cookie. A cached answer has none, so
 * they are used only where the status agrees. */
static void pair_raw_answers(Transfer *transfer)
{
    for (guint i = 0; i < transfer->hops->len && transfer->raw_answers->len > 0; i++) {
        ScResponse *response = ((ScExchange *)transfer->hops->pdata[i])->response;
        const ScJson *raw = i < transfer->raw_answers->len ? transfer->raw_answers->pdata[i] : NULL;

        if (response && sc_json_get_integer(raw, "statusCode", 0) == response->status) {
            g_ptr_array_unref(response->headers);
            response->headers = sc_wire_headers(sc_json_get(raw, "headers"));
        }
    }
}

/* Gives the answer to the first hop that has none, and returns it borrowed; or NULL. */
static ScResponse *answer_hop(Transfer *transfer, const ScJson *source)
{
    for (guint i = 0; source && i < transfer->hops->len; i++) {
        ScExchange *hop = transfer->hops->pdata[i];

        if (hop->response || hop->stopped)
            continue;
        hop->response = sc_wire_response(source);
        g_free(hop->response->url);
        hop->response->url = g_strdup(hop->request->url);
        hop->response->redirected = i > 0;
        pair_raw_answers(transfer);
        return hop->response;
    }
    return NULL;
}

static void on_request(Transfer *transfer, const ScEvent *event)
{
    note_type(transfer, sc_json_get_string(event->params, "type"));
    answer_hop(transfer, sc_json_get(event->params, "redirectResponse"));
}

static void on_raw_request(Transfer *transfer, const ScEvent *event)
{
    ScExchange *exchange = last_hop(transfer);
    const ScJson *headers = sc_json_get(event->params, "headers");

    if (!exchange || sc_json_length(headers) == 0)
        return;
    g_ptr_array_unref(exchange->request->headers);
    exchange->request->headers = sc_wire_headers(headers);
}

static void on_raw_response(Transfer *transfer, const ScEvent *event)
{
    g_ptr_array_add(transfer->raw_answers, sc_json_ref(event->params));
    pair_raw_answers(transfer);
}

static void append_to_stream(Transfer *transfer, const void *data, size_t length)
{
    if (!transfer->stream || length == 0 || transfer->stream->len > SC_MAX_ANSWER_BYTES)
        return;
    g_string_append_len(transfer->stream, data, (gssize)length);
    sc_stream_timer_note(&transfer->timer, transfer->stream, length);
}

static void append_base64(Transfer *transfer, const char *encoded)
{
    gsize length = 0;
    g_autofree guchar *data = encoded ? g_base64_decode(encoded, &length) : NULL;

    append_to_stream(transfer, data, length);
}

static void on_stream_start(const ScJson *result, void *transfer)
{
    append_base64(transfer, sc_json_get_string(result, "bufferedData"));
}

static void on_response(Transfer *transfer, const ScEvent *event)
{
    const ScJson *source = sc_json_get(event->params, "response");
    const char *protocol = sc_json_get_string(source, "protocol");
    const ScResponse *response = answer_hop(transfer, source);

    transfer->answered_at = sc_clock_now();
    announce(transfer);
    transfer->is_multiplexed = !protocol || !g_str_has_prefix(protocol, "http/1");
    if (!sc_response_is_event_stream(response))
        return;
    stop_waiting(transfer);
    transfer->stream = g_string_new(NULL);
    sc_devtools_ask(transfer->recorder->devtools, event->session, on_stream_start, transfer,
                    "Network.streamResourceContent", "{'requestId':%s}", transfer->id);
}

static void on_data(Transfer *transfer, const ScEvent *event)
{
    transfer->received += (size_t)sc_json_get_integer(event->params, "dataLength", 0);
    append_base64(transfer, sc_json_get_string(event->params, "data"));
    if (!transfer->complete && !has_room_for(transfer->recorder, transfer->received))
        complete(transfer, NULL);
}

static void on_body(const ScJson *result, void *user_data)
{
    Transfer *transfer = user_data;
    size_t length = 0;
    const char *text = sc_json_string_with_length(sc_json_get(result, "body"), &length);
    g_autoptr(GBytes) body = NULL;

    transfer->recorder->bodies_due--;
    if (text && sc_json_get_boolean(result, "base64Encoded"))
        body = sc_base64_decode(text, (gssize)length);
    else if (text)
        body = g_bytes_new(text, length);
    if (!body && transfer->stream)
        complete_stream(transfer);
    else
        complete(transfer, body);
}

static bool can_have_body(const ScExchange *exchange)
{
    const ScResponse *response = exchange->response;

    return response->status != 204 && !sc_text_equal(exchange->request->method, "HEAD") &&
           !sc_text_equal(sc_headers_get(response->headers, "content-length"), "0");
}

static void on_finished(Transfer *transfer, const ScEvent *event)
{
    const ScExchange *exchange = last_hop(transfer);

    if (transfer->complete)
        return;
    if (!exchange || !exchange->response || exchange->kind == SC_RESOURCE_ASSET) {
        complete(transfer, NULL);
    } else if (!can_have_body(exchange)) {
        g_autoptr(GBytes) empty = g_bytes_new(NULL, 0);

        complete(transfer, empty);
    } else {
        transfer->recorder->bodies_due++;
        sc_devtools_ask(transfer->recorder->devtools, event->session, on_body, transfer,
                        "Network.getResponseBody", "{'requestId':%s}", transfer->id);
    }
}

/* The browser gives up the load of a document that it will download instead. */
static bool may_be_download(const Transfer *transfer, const ScEvent *event)
{
    const ScExchange *exchange = last_hop(transfer);

    return exchange && exchange->kind == SC_RESOURCE_DOCUMENT && exchange->response &&
           exchange->response->status / 100 == 2 && transfer->received == 0 &&
           sc_json_get_boolean(event->params, "canceled");
}

static void on_failed(Transfer *transfer, const ScEvent *event)
{
    ScExchange *exchange = last_hop(transfer);

    if (transfer->complete)
        return;
    if (transfer->stream) {
        complete_stream(transfer);
    } else if (exchange && exchange->response && !can_have_body(exchange)) {
        on_finished(transfer, event);
    } else if (may_be_download(transfer, event)) {
        if (!transfer->is_download)
            transfer->patience = sc_deadline_after(DOWNLOAD_START_MS);
    } else {
        if (exchange)
            exchange->failure = g_strdup(sc_json_get_string(event->params, "errorText"));
        complete(transfer, NULL);
    }
}

static void on_socket(Transfer *transfer, const ScEvent *event)
{
    const char *url = sc_json_get_string(event->params, "url");
    g_autoptr(ScRequest) request = sc_request_new("GET", url);

    add_hop(transfer, SC_RESOURCE_WEBSOCKET, request);
    transfer->stream = g_string_new(NULL);
}

static void on_socket_open(Transfer *transfer, const ScEvent *event)
{
    answer_hop(transfer, sc_json_get(event->params, "response"));
    stop_waiting(transfer);
}

static void on_socket_message(Transfer *transfer, const ScEvent *event)
{
    const char *text = sc_json_get_string(sc_json_get(event->params, "response"), "payloadData");

    stop_waiting(transfer);
    if (!text)
        return;
    append_to_stream(transfer, text, strlen(text));
    append_to_stream(transfer, "\n", 1);
}

static const struct {
    const char *method;
    void (*handle)(Transfer *transfer, const ScEvent *event);
    bool opens;
} handlers[] = {
    {"Network.requestWillBeSent", on_request, true},
    {"Network.requestWillBeSentExtraInfo", on_raw_request},
    {"Network.responseReceivedExtraInfo", on_raw_response},
    {"Network.responseReceived", on_response},
    {"Network.dataReceived", on_data},
    {"Network.loadingFinished", on_finished},
    {"Network.loadingFailed", on_failed},
    {"Network.webSocketCreated", on_socket, true},
    {"Network.webSocketHandshakeResponseReceived", on_socket_open},
    {"Network.webSocketFrameReceived", on_socket_message},
    {"Network.webSocketClosed", on_failed},
};

void sc_recorder_handle(ScRecorder *recorder, const ScEvent *event)
{
    const char *id = sc_json_get_string(event->params, "requestId");

    for (size_t i = 0; id && i < G_N_ELEMENTS(handlers); i++) {
        if (!sc_text_equal(event->method, handlers[i].method))
            continue;

        Transfer *transfer = handlers[i].opens ? open_transfer(recorder, id)
                                               : g_hash_table_lookup(recorder->transfers, id);

        if (transfer)
            handlers[i].handle(transfer, event);
    }
}

void sc_recorder_await(ScRecorder *recorder, const ScExchange *exchange, gint64 patience_ms)
{
    Transfer *transfer = g_hash_table_lookup(recorder->by_exchange, exchange);

    if (!transfer->stream && !transfer->is_download)
        transfer->patience = patience_ms ? sc_deadline_after(patience_ms) : (ScDeadline){0};
}

void sc_recorder_await_message(ScRecorder *recorder, const char *id, gint64 patience_ms)
{
    Transfer *transfer = g_hash_table_lookup(recorder->transfers, id);

    if (transfer && sc_deadline_remaining_ms(transfer->patience) < patience_ms)
        transfer->patience = sc_deadline_after(patience_ms);
}

void sc_recorder_hurry_sockets(ScRecorder *recorder, gint64 patience_ms)
{
    GHashTableIter each;
    Transfer *transfer;

    g_hash_table_iter_init(&each, recorder->open);
    while (g_hash_table_iter_next(&each, (void **)&transfer, NULL)) {
        if (transfer->stream)
            transfer->patience =
                sc_deadline_earlier(transfer->patience, sc_deadline_after(patience_ms));
    }
}

void sc_recorder_abandon(ScRecorder *recorder, const ScExchange *exchange)
{
    complete(g_hash_table_lookup(recorder->by_exchange, exchange), NULL);
}

void sc_recorder_begin_download(ScRecorder *recorder, const ScExchange *exchange,
                                gint64 patience_ms)
{
    Transfer *transfer = g_hash_table_lookup(recorder->by_exchange, exchange);

    transfer->is_download = true;
    transfer->patience = sc_deadline_after(patience_ms);
}

void sc_recorder_end_download(ScRecorder *recorder, const ScExchange *exchange, GBytes *body)
{
    Transfer *transfer = g_hash_table_lookup(recorder->by_exchange, exchange);

    if (!transfer->complete)
        complete(transfer, body);
}

void sc_recorder_leave_page(ScRecorder *recorder, const char *loader_id)
{
    GHashTableIter each;
    Transfer *transfer;

    /* The new document's own request has the id of its loader. Every other open request belongs
     * to the old page, since the new one's are announced after this event. */
    g_hash_table_iter_init(&each, recorder->open);
    while (g_hash_table_iter_next(&each, (void **)&transfer, NULL)) {
        if (sc_text_equal(transfer->id, loader_id))
            continue;
        g_hash_table_iter_remove(&each);
        announce(transfer);
    }
    sc_recorder_restart_quiet_time(recorder);
}

void sc_recorder_restart_quiet_time(ScRecorder *recorder)
{
    recorder->active_at = g_get_monotonic_time();
}

static gboolean is_awaited(void *key, G_GNUC_UNUSED void *value, G_GNUC_UNUSED void *user_data)
{
    const Transfer *transfer = key;

    return !sc_deadline_passed(transfer->patience);
}

gint64 sc_recorder_quiet_ms(const ScRecorder *recorder)
{
    if (g_hash_table_find(recorder->open, is_awaited, NULL))
        return 0;
    return (g_get_monotonic_time() - recorder->active_at) / G_TIME_SPAN_MILLISECOND;
}

bool sc_recorder_is_idle(const ScRecorder *recorder)
{
    return g_hash_table_size(recorder->open) == 0;
}

static gboolean is_stream(void *key, G_GNUC_UNUSED void *value, G_GNUC_UNUSED void *user_data)
{
    return ((const Transfer *)key)->stream != NULL;
}

bool sc_recorder_has_stream(const ScRecorder *recorder)
{
    return g_hash_table_find(recorder->open, is_stream, NULL) != NULL;
}

bool sc_recorder_is_open(const ScRecorder *recorder, const ScExchange *exchange)
{
    return g_hash_table_contains(recorder->open,
                                 g_hash_table_lookup(recorder->by_exchange, exchange));
}

bool sc_recorder_is_aside(const ScRecorder *recorder, const ScExchange *exchange)
{
    const Transfer *transfer = g_hash_table_lookup(recorder->by_exchange, exchange);

    return transfer->is_aside;
}

const ScExchange *sc_recorder_take_news(ScRecorder *recorder)
{
    return g_queue_pop_head(&recorder->news);
}

const ScExchange *sc_recorder_last_hop(const ScRecorder *recorder, const ScExchange *exchange)
{
    return last_hop(g_hash_table_lookup(recorder->by_exchange, exchange));
}

gint64 sc_recorder_answer_ms(const ScRecorder *recorder, const ScExchange *exchange)
{
    const Transfer *transfer = g_hash_table_lookup(recorder->by_exchange, exchange);
    const ScResponse *response = last_hop(transfer)->response;

    return response && response->status / 100 == 2
               ? MAX(transfer->answered_at - exchange->sent_at, 0)
               : -1;
}

bool sc_recorder_is_complete(const ScRecorder *recorder, const ScExchange *exchange)
{
    const Transfer *transfer = g_hash_table_lookup(recorder->by_exchange, exchange);

    return transfer->complete;
}

bool sc_recorder_stream_is_over(const ScRecorder *recorder, const ScExchange *exchange)
{
    const Transfer *transfer = g_hash_table_lookup(recorder->by_exchange, exchange);

    return sc_stream_timer_is_over(&transfer->timer);
}

bool sc_recorder_has_whole_request(const ScRecorder *recorder, const ScExchange *exchange)
{
    const Transfer *transfer = g_hash_table_lookup(recorder->by_exchange, exchange);

    return transfer->whole_request;
}

bool sc_recorder_finish(ScRecorder *recorder, GError **error)
{
    ScDeadline deadline = sc_deadline_after(LAST_BODIES_MS);
    GHashTableIter each;
    Transfer *transfer;

    while (recorder->bodies_due > 0 && !sc_deadline_passed(deadline)) {
        if (!sc_devtools_pump(recorder->devtools, error))
            return false;
    }
    g_hash_table_iter_init(&each, recorder->transfers);
    while (g_hash_table_iter_next(&each, NULL, (void **)&transfer)) {
        ScExchange *exchange = last_hop(transfer);

        if (!exchange || transfer->complete)
            continue;
        if (!exchange->response)
            exchange->failure = g_strdup("no answer had come when the run ended");
        else if (sc_response_is_event_stream(exchange->response))
            exchange->response->unfinished = !sc_stream_timer_is_quiet(&transfer->timer);
        if (transfer->stream)
            complete_stream(transfer);
        else
            complete(transfer, NULL);
    }
    return true;
}
