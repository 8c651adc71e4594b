#include "traffic/capture.h"

#include "base/names.h"
#include "base/text.h"

#define MAX_PAGE_URLS 1000

const char *sc_resource_kind_name(ScResourceKind kind)
{
    static const char *const names[] = {
        [SC_RESOURCE_DOCUMENT] = "document",
        [SC_RESOURCE_FETCH] = "fetch",
        [SC_RESOURCE_SCRIPT] = "script",
        [SC_RESOURCE_ASSET] = "asset",
        [SC_RESOURCE_EVENT_STREAM] = "eventsource",
        [SC_RESOURCE_WEBSOCKET] = "websocket",
        [SC_RESOURCE_BEACON] = "beacon",
        [SC_RESOURCE_PREFLIGHT] = "preflight",
        [SC_RESOURCE_OTHER] = "other",
    };

    return names[kind];
}

ScResourceKind sc_resource_kind_from_chromium(const char *type, ScResourceKind fallback)
{
    static const struct {
        const char *type;
        ScResourceKind kind;
    } types[] = {
        {"Document", SC_RESOURCE_DOCUMENT},
        {"XHR", SC_RESOURCE_FETCH},
        {"Fetch", SC_RESOURCE_FETCH},
        {"Script", SC_RESOURCE_SCRIPT},
        {"Stylesheet", SC_RESOURCE_ASSET},
        {"Image", SC_RESOURCE_ASSET},
        {"Media", SC_RESOURCE_ASSET},
        {"Font", SC_RESOURCE_ASSET},
        {"TextTrack", SC_RESOURCE_ASSET},
        {"Manifest", SC_RESOURCE_ASSET},
        {"Ping", SC_RESOURCE_BEACON},
        {"Beacon", SC_RESOURCE_BEACON},
        {"CSPViolationReport", SC_RESOURCE_BEACON},
        {"EventSource", SC_RESOURCE_EVENT_STREAM},
        {"Preflight", SC_RESOURCE_PREFLIGHT},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (sc_text_equal_ascii_case(type, types[i].type))
            return types[i].kind;
    }
    return fallback;
}

static void exchange_free(void *pointer)
{
    ScExchange *exchange = pointer;

    sc_request_free(exchange->request);
    sc_response_free(exchange->response);
    g_free(exchange->failure);
    g_free(exchange);
}

ScCapture *sc_capture_new(ScCaptureSource source, const char *url, gint64 started_at)
{
    ScCapture *capture = g_new0(ScCapture, 1);

    capture->source = source;
    capture->started_at = started_at;
    capture->url = g_strdup(url);
    capture->page_urls = g_ptr_array_new_with_free_func(g_free);
    capture->exchanges = g_ptr_array_new_with_free_func(exchange_free);
    capture->credentials = sc_credentials_new();
    capture->examples = sc_json_new_object();
    capture->dialogs = sc_json_new_array();
    capture->warnings = sc_json_new_array();
    return capture;
}

void sc_capture_free(ScCapture *capture)
{
    if (!capture)
        return;
    g_free(capture->url);
    g_ptr_array_unref(capture->page_urls);
    g_ptr_array_unref(capture->exchanges);
    sc_credentials_free(capture->credentials);
    g_bytes_unref(capture->rendered_html);
    g_free(capture->charset);
    sc_json_unref(capture->trigger);
    sc_json_unref(capture->examples);
    sc_json_unref(capture->dialogs);
    sc_json_unref(capture->warnings);
    g_free(capture);
}

ScExchange *sc_capture_add(ScCapture *capture, ScResourceKind kind, const ScRequest *request,
                           gint64 sent_at)
{
    ScExchange *exchange = g_new0(ScExchange, 1);

    exchange->id = (int)capture->exchanges->len + 1;
    exchange->kind = kind;
    exchange->request = sc_request_copy(request);
    exchange->step = -1;
    exchange->sent_at = sent_at;
    g_ptr_array_add(capture->exchanges, exchange);
    return exchange;
}

void sc_capture_add_page_url(ScCapture *capture, const char *url)
{
    if (capture->page_urls->len < MAX_PAGE_URLS)
        sc_names_add(capture->page_urls, url);
}

ScExchange *sc_capture_find(const ScCapture *capture, int id)
{
    return id >= 1 && (guint)id <= capture->exchanges->len ? capture->exchanges->pdata[id - 1]
                                                           : NULL;
}

const ScExchange *sc_capture_first_hop(const ScCapture *capture, const ScExchange *exchange)
{
    while (exchange->redirected_from > 0 && exchange->redirected_from < exchange->id)
        exchange = sc_capture_find(capture, exchange->redirected_from);
    return exchange;
}

/* A browser may also answer a 401 by sending the same request again. */
static bool may_have_next_hop(const ScExchange *exchange)
{
    return !exchange->response || exchange->response->status >= SC_FIRST_REDIRECT;
}

const ScExchange *sc_capture_last_hop(const ScCapture *capture, const ScExchange *exchange)
{
    for (guint i = (guint)exchange->id; i < capture->exchanges->len && may_have_next_hop(exchange);
         i++) {
        const ScExchange *later = capture->exchanges->pdata[i];

        if (later->redirected_from == exchange->id)
            exchange = later;
    }
    return exchange;
}

bool sc_capture_is_import(const ScCapture *capture)
{
    return capture->source == SC_CAPTURE_HAR || capture->source == SC_CAPTURE_CURL;
}
