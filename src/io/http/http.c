/* One easy handle serves every request, inside a multi handle that keeps the connections warm. The
 * loop in run() polls it, so that it can also watch the deadline and the cancel flag. */
#include "http/http.h"

#include <curl/curl.h>
#include <string.h>

#include "base/bytes.h"
#include "base/clock.h"
#include "base/deadline.h"
#include "base/limits.h"
#include "base/platform.h"
#include "base/text.h"
#include "base/url.h"
#include "http/encoding.h"
#include "http/environment.h"
#include "http/host.h"
#include "traffic/event_stream.h"
#include "traffic/framing.h"

#define MAX_HEADER_BYTES (256 * SC_KIB)
#define RECEIVE_BUFFER_BYTES (64L * 1024)
#define CANCEL_CHECK_MS 100
/* Of a file that goes to the disk: enough to tell a page that came in its place. */
#define KEPT_START_BYTES (256 * SC_KIB)

struct ScHttp {
    CURLM *multi; /* holds the connections */
    CURL *easy;
    bool needs_bundle; /* a certificate has failed against the folder of roots alone */
};

/* One request on its way. */
typedef struct {
    const ScRequest *request;
    ScHttpOptions options;
    ScUrl *url;
    struct curl_slist *header_lines;
    bool sent;
    bool is_untrusted;

    ScResponse *response;
    size_t header_bytes;
    bool has_all_headers;
    GString *body;
    ScDeadline deadline;
    bool is_streamed;
    gint64 streamed_bytes;
    bool is_event_stream;
    ScStreamTimer stream_timer;

    GError *refusal; /* why one of our callbacks stopped it */
    char detail[CURL_ERROR_SIZE];
} Transfer;

static void transfer_clear(Transfer *transfer)
{
    sc_url_free(transfer->url);
    curl_slist_free_all(transfer->header_lines);
    sc_response_free(transfer->response);
    if (transfer->body)
        g_string_free(transfer->body, TRUE);
    g_clear_error(&transfer->refusal);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Transfer, transfer_clear)

ScHttp *sc_http_new(void)
{
    ScHttp *http = g_new0(ScHttp, 1);

    curl_global_init(CURL_GLOBAL_DEFAULT);
    http->multi = curl_multi_init();
    http->easy = curl_easy_init();
    return http;
}

void sc_http_free(ScHttp *http)
{
    if (!http)
        return;
    curl_easy_cleanup(http->easy);
    curl_multi_cleanup(http->multi);
    curl_global_cleanup();
    g_free(http);
}

char *sc_http_describe_tls(GError **error)
{
    const curl_version_info_data *curl = curl_version_info(CURLVERSION_NOW);

    if (!curl->ssl_version) {
        sc_fail(error, SC_ERROR_TLS, "libcurl %s was built without TLS", curl->version);
        sc_advise(error, "install your system's own libcurl");
        return NULL;
    }

    const char *roots = sc_trust_check(error);

    return roots ? g_strdup_printf("%s, trusting %s", curl->ssl_version, roots) : NULL;
}

static curl_socket_t open_allowed_socket(void *user_data, G_GNUC_UNUSED curlsocktype purpose,
                                         struct curl_sockaddr *address)
{
    Transfer *transfer = user_data;

    g_clear_error(&transfer->refusal);
    if (!sc_http_check_socket(transfer->options.access, transfer->request->url, &address->addr,
                              address->addrlen, &transfer->refusal))
        return CURL_SOCKET_BAD;
    return socket(address->family, address->socktype, address->protocol);
}

/* Runs before each request leaves, also on a warm connection, which opens no socket. */
static int before_request(void *user_data, char *address, G_GNUC_UNUSED char *local_address,
                          G_GNUC_UNUSED int port, G_GNUC_UNUSED int local_port)
{
    Transfer *transfer = user_data;

    g_clear_error(&transfer->refusal);
    if (transfer->sent && transfer->options.at_most_once) {
        sc_fail(&transfer->refusal, SC_ERROR_NETWORK, "%s hung up without answering",
                transfer->url->origin);
        return CURL_PREREQFUNC_ABORT;
    }
    if (!sc_access_check_address(transfer->options.access, transfer->request->url, address,
                                 &transfer->refusal))
        return CURL_PREREQFUNC_ABORT;
    transfer->sent = true;
    return CURL_PREREQFUNC_OK;
}

static void add_header_line(Transfer *transfer, const char *line)
{
    ScHeaders *headers = transfer->response->headers;
    const char *colon = strchr(line, ':');

    /* A folded line goes on with the header before it (RFC 9112, 5.2). */
    if (g_ascii_isspace(*line) && headers->len > 0) {
        ScHeader *last = headers->pdata[headers->len - 1];
        g_autofree char *start = last->value;

        last->value = g_strchug(g_strconcat(start, line, NULL));
        return;
    }
    if (!colon)
        return;

    g_autofree char *name = g_strstrip(g_strndup(line, (size_t)(colon - line)));
    g_autofree char *value = g_strstrip(g_strdup(colon + 1));

    sc_headers_add(headers, name, value);
}

static void end_headers(Transfer *transfer)
{
    transfer->has_all_headers = true;
    transfer->is_event_stream = sc_response_is_event_stream(transfer->response);
    transfer->is_streamed = transfer->options.sink && transfer->response->status == 200;
    if (transfer->is_streamed)
        sc_sink_begin(transfer->options.sink, &transfer->refusal);
}

static size_t receive_header(char *data, G_GNUC_UNUSED size_t one, size_t length, void *user_data)
{
    Transfer *transfer = user_data;
    g_autofree char *line = g_strchomp(g_strndup(data, length));

    transfer->header_bytes += length;
    if (transfer->header_bytes > MAX_HEADER_BYTES) {
        sc_fail(&transfer->refusal, SC_ERROR_SERVER,
                "the answer's headers are larger than the limit of %zu KiB",
                MAX_HEADER_BYTES / SC_KIB);
        return 0;
    }
    /* An interim answer, such as 103, has headers that are not the final answer's. */
    if (g_str_has_prefix(line, "HTTP/")) {
        g_ptr_array_set_size(transfer->response->headers, 0);
        transfer->has_all_headers = false;
        transfer->response->status = (int)g_ascii_strtoll(line + strcspn(line, " "), NULL, 10);
    } else if (*line) {
        add_header_line(transfer, line);
    } else {
        end_headers(transfer);
    }
    return transfer->refusal ? 0 : length;
}

static void note_stream_activity(Transfer *transfer, size_t new_bytes)
{
    bool is_compressed = sc_headers_get(transfer->response->headers, "content-encoding") != NULL;

    sc_stream_timer_note(&transfer->stream_timer, is_compressed ? NULL : transfer->body, new_bytes);
}

static bool stream_body(Transfer *transfer, const char *data, size_t length)
{
    gint64 before = transfer->streamed_bytes;

    transfer->streamed_bytes += (gint64)length;
    transfer->deadline = sc_deadline_after(transfer->options.timeout_ms);
    g_string_append_len(transfer->body, data,
                        (gssize)MIN(length, KEPT_START_BYTES - transfer->body->len));
    if (before / SC_MIB != transfer->streamed_bytes / SC_MIB)
        sc_context_progress(transfer->options.context, "%zu MiB",
                            transfer->streamed_bytes / SC_MIB);
    return sc_sink_write(transfer->options.sink, data, length, &transfer->refusal);
}

/* A body that grows by doubling is copied several times over. */
static void make_room_for_body(Transfer *transfer)
{
    const char *declared = sc_headers_get(transfer->response->headers, "content-length");
    guint64 length = declared ? g_ascii_strtoull(declared, NULL, 10) : 0;
    GString *body = transfer->body;

    if (length < body->allocated_len || length > transfer->options.max_bytes)
        return;
    g_free(body->str);
    body->allocated_len = length + 1;
    body->str = sc_platform_allocate_to_fill(body->allocated_len);
    *body->str = '\0';
}

static size_t receive_body(char *data, G_GNUC_UNUSED size_t one, size_t length, void *user_data)
{
    Transfer *transfer = user_data;

    if (transfer->is_streamed)
        return stream_body(transfer, data, length) ? length : 0;
    if (length > transfer->options.max_bytes - transfer->body->len) {
        sc_fail_answer_too_large(transfer->options.max_bytes, &transfer->refusal);
        return 0;
    }
    if (transfer->body->len == 0)
        make_room_for_body(transfer);
    g_string_append_len(transfer->body, data, (gssize)length);
    if (transfer->is_event_stream)
        note_stream_activity(transfer, length);
    return length;
}

static bool build_header_lines(Transfer *transfer, GError **error)
{
    static const char *const framing[] = {"content-length", "transfer-encoding", "expect", NULL};
    g_autofree char *user_agent = sc_own_user_agent();
    g_autofree char *user_agent_line = g_strconcat("user-agent: ", user_agent, NULL);
    /* To libcurl, "name:" means to leave out a header that it would add. */
    const struct {
        const char *name, *line;
    } defaults[] = {
        {"user-agent", user_agent_line},
        {"accept-encoding", "accept-encoding: " SC_ACCEPT_ENCODING},
        {"content-type", "content-type:"},
    };
    const ScHeaders *headers = transfer->request->headers;

    for (guint i = 0; i < headers->len; i++) {
        const ScHeader *header = headers->pdata[i];

        if (*header->name == ':' || sc_text_listed(header->name, framing) ||
            (transfer->options.sink && sc_text_equal(header->name, "accept-encoding")))
            continue;
        if (!sc_is_http_token(header->name) || strpbrk(header->value, "\r\n"))
            return sc_fail(error, SC_ERROR_INPUT,
                           "the header \"%s\" has a bad name or a line break in its value",
                           header->name);

        g_autofree char *line =
            g_strconcat(header->name, *header->value ? ": " : ";", header->value, NULL);

        transfer->header_lines = curl_slist_append(transfer->header_lines, line);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(defaults); i++) {
        if (!sc_headers_get(headers, defaults[i].name) &&
            !(transfer->options.sink && sc_text_equal(defaults[i].name, "accept-encoding")))
            transfer->header_lines = curl_slist_append(transfer->header_lines, defaults[i].line);
    }
    transfer->header_lines = curl_slist_append(transfer->header_lines, "expect:");
    return true;
}

static void set_method_and_body(CURL *easy, const ScRequest *request)
{
    static const char *const always_with_body[] = {"POST", "PUT", "PATCH", NULL};
    size_t length;
    const char *body = sc_bytes_data(request->body, &length);

    if (sc_text_equal(request->method, "GET"))
        return;
    if (sc_text_equal(request->method, "HEAD")) {
        curl_easy_setopt(easy, CURLOPT_NOBODY, 1L);
        curl_easy_setopt(easy, CURLOPT_MAXFILESIZE_LARGE, (curl_off_t)0);
        return;
    }
    curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, request->method);
    if (request->body || sc_text_listed(request->method, always_with_body)) {
        curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)length);
        curl_easy_setopt(easy, CURLOPT_POSTFIELDS, body);
    }
}

static void set_trust(CURL *easy, bool thorough)
{
    ScTrust trust = sc_trust_find(thorough);
    bool uses_folder =
        trust.folder && curl_easy_setopt(easy, CURLOPT_CAPATH, trust.folder) == CURLE_OK;

    /* Setting a NULL bundle keeps libcurl from reading its own beside the folder. */
    if (uses_folder || trust.bundle)
        curl_easy_setopt(easy, CURLOPT_CAINFO, trust.bundle);
}

static void configure(CURL *easy, Transfer *transfer)
{
    /* The URL is rebuilt from our own parse, so that libcurl cannot see another host in it than we
     * did. */
    g_autofree char *rebuilt = sc_url_to_string(transfer->url);
    g_autofree char *url = sc_url_encode_unsendable(rebuilt);
    g_autoptr(GString) login =
        transfer->url->userinfo ? sc_percent_decode(transfer->url->userinfo, -1) : NULL;

    curl_easy_setopt(easy, CURLOPT_URL, url);
    curl_easy_setopt(easy, CURLOPT_USERPWD, login ? login->str : NULL);
    curl_easy_setopt(easy, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, transfer->header_lines);
    curl_easy_setopt(easy, CURLOPT_MAXFILESIZE_LARGE, (curl_off_t)transfer->options.max_bytes);
    set_method_and_body(easy, transfer->request);

    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_BUFFERSIZE, RECEIVE_BUFFER_BYTES);
    curl_easy_setopt(easy, CURLOPT_FRESH_CONNECT, (long)transfer->options.at_most_once);
    curl_easy_setopt(easy, CURLOPT_HTTP_CONTENT_DECODING, 0L);
    curl_easy_setopt(easy, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, transfer->detail);

    curl_easy_setopt(easy, CURLOPT_PREREQFUNCTION, before_request);
    curl_easy_setopt(easy, CURLOPT_PREREQDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, receive_header);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, receive_body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, transfer);
    /* A file is asked for as it is. One that comes compressed even so is left to libcurl, since our
     * own decoding needs the whole body. */
    if (transfer->options.sink) {
        curl_easy_setopt(easy, CURLOPT_ACCEPT_ENCODING, "identity");
        curl_easy_setopt(easy, CURLOPT_HTTP_CONTENT_DECODING, 1L);
        curl_easy_setopt(easy, CURLOPT_MAXFILESIZE_LARGE, (curl_off_t)0);
    }
    if (transfer->options.access) {
        curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, open_allowed_socket);
        curl_easy_setopt(easy, CURLOPT_OPENSOCKETDATA, transfer);
    }
}

static bool prepare(Transfer *transfer, GError **error)
{
    const ScRequest *request = transfer->request;
    ScHttpOptions *options = &transfer->options;

    if (options->timeout_ms <= 0)
        options->timeout_ms = SC_DEFAULT_TIMEOUT_MS;
    if (options->max_bytes == 0)
        options->max_bytes = SC_MAX_ANSWER_BYTES;
    transfer->response = sc_response_new(0, request->url);
    transfer->body = g_string_new(NULL);
    transfer->url = sc_url_parse(request->url, error);
    if (!transfer->url || !sc_access_check_url(options->access, request->url, error))
        return false;
    if (!sc_is_http_token(request->method))
        return sc_fail(error, SC_ERROR_INPUT, "\"%s\" is not an HTTP method", request->method);

    /* Behind a proxy we connect only to the proxy, so the host is checked here, by its name, and
     * the sockets are not. */
    if (options->access && sc_proxy_variable(transfer->url) &&
        !sc_http_check_host(g_steal_pointer(&options->access), request->url, error))
        return false;
    return build_header_lines(transfer, error);
}

typedef struct {
    CURLcode result;
    ScErrorCode code;
    const char *what; /* the message, after the origin */
    const char *advice;
} Fault;

static const Fault *find_fault(CURLcode result)
{
    static const Fault faults[] = {
        {CURLE_COULDNT_RESOLVE_HOST, SC_ERROR_NETWORK, "has a host name that was not found",
         "check the address and this machine's network, then try again"},
        {CURLE_COULDNT_RESOLVE_PROXY, SC_ERROR_NETWORK, "is behind a proxy that was not found"},
        {CURLE_PROXY, SC_ERROR_NETWORK, "was not reached through the proxy"},
        {CURLE_COULDNT_CONNECT, SC_ERROR_NETWORK, "could not be reached"},
        {CURLE_OPERATION_TIMEDOUT, SC_ERROR_TIMEOUT, "did not answer in time"},
        {CURLE_GOT_NOTHING, SC_ERROR_NETWORK, "hung up without answering"},
        {CURLE_SEND_ERROR, SC_ERROR_NETWORK, "hung up"},
        {CURLE_RECV_ERROR, SC_ERROR_NETWORK, "hung up"},
        {CURLE_PARTIAL_FILE, SC_ERROR_SERVER, "cut its answer short"},
        {CURLE_OUT_OF_MEMORY, SC_ERROR_SERVER, "sent a header past libcurl's limit of 100 KiB"},
        {CURLE_PEER_FAILED_VERIFICATION, SC_ERROR_TLS, "has a certificate that is not trusted"},
        {CURLE_SSL_CONNECT_ERROR, SC_ERROR_TLS, "failed the TLS handshake",
         "check that the site serves https at this port"},
        {CURLE_SSL_CACERT_BADFILE, SC_ERROR_TLS, "cannot be checked without trusted certificates",
         "check the file that SSL_CERT_FILE or CURL_CA_BUNDLE names"},
        {CURLE_URL_MALFORMAT, SC_ERROR_INPUT, "has an address that cannot be sent"},
    };
    static const Fault other = {.code = SC_ERROR_SERVER, .what = "sent a broken answer"};

    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        if (faults[i].result == result)
            return &faults[i];
    }
    return &other;
}

/* `detail` is libcurl's error buffer, which may be empty. */
static bool fail_for_result(CURLcode result, const char *detail, const ScUrl *url, bool was_sent,
                            GError **error)
{
    const Fault *fault = find_fault(result);
    const char *proxy = sc_proxy_variable(url);

    /* This message of libcurl's is not passed on, because it quotes the proxy's password. */
    if (proxy && g_str_has_prefix(detail, "Unsupported proxy")) {
        sc_fail(error, SC_ERROR_INPUT, "%s is not the address of a proxy", proxy);
        return sc_advise(error, "write it as http://HOST:PORT or socks5h://HOST:PORT");
    }
    sc_fail(error, fault->code, "%s %s (%s)", url->origin, fault->what,
            *detail ? detail : curl_easy_strerror(result));
    if (proxy && !was_sent && fault->code == SC_ERROR_NETWORK)
        return sc_advise(error, "check the server, and the proxy that %s names", proxy);
    return fault->advice && sc_advise(error, "%s", fault->advice);
}

static bool check_result(Transfer *transfer, CURLcode result, GError **error)
{
    transfer->is_untrusted = result == CURLE_PEER_FAILED_VERIFICATION && !transfer->sent;
    if (result == CURLE_OK)
        return transfer->has_all_headers ||
               sc_fail(error, SC_ERROR_SERVER, "%s cut its answer short, inside the headers",
                       transfer->url->origin);
    if (result == CURLE_FILESIZE_EXCEEDED)
        return sc_fail_answer_too_large(transfer->options.max_bytes, error);
    if (transfer->refusal) {
        g_propagate_error(error, g_steal_pointer(&transfer->refusal));
        return false;
    }
    return fail_for_result(result, transfer->detail, transfer->url, transfer->sent, error);
}

/* An event stream need never end, so it is ended here once it has gone quiet or had its time. One
 * that has sent no event yet is waited for like any other answer. */
static bool end_event_stream(Transfer *transfer, ScDeadline deadline)
{
    const ScStreamTimer *timer = &transfer->stream_timer;

    if (!timer->has_event || !(sc_stream_timer_is_over(timer) || sc_deadline_passed(deadline)))
        return false;
    transfer->response->unfinished = !sc_stream_timer_is_quiet(timer);
    return true;
}

static bool run(CURLM *multi, Transfer *transfer, GError **error)
{
    transfer->deadline = sc_deadline_after(transfer->options.timeout_ms);
    while (sc_context_check(transfer->options.context, error)) {
        int count;
        CURLMcode status = curl_multi_perform(multi, &count);
        ScDeadline deadline = transfer->deadline;
        const CURLMsg *finished = curl_multi_info_read(multi, &count);

        if (status != CURLM_OK)
            return sc_fail(error, SC_ERROR_FAILED, "libcurl: %s", curl_multi_strerror(status));
        if (finished)
            return check_result(transfer, finished->data.result, error);
        if (end_event_stream(transfer, deadline))
            return true;
        if (sc_deadline_passed(deadline))
            return sc_fail(error, SC_ERROR_TIMEOUT, "%s did not %s within %" G_GINT64_FORMAT " ms",
                           transfer->url->origin,
                           transfer->header_bytes ? "finish its answer" : "answer",
                           transfer->options.timeout_ms);
        curl_multi_poll(multi, NULL, 0, MIN(sc_deadline_remaining_ms(deadline), CANCEL_CHECK_MS),
                        NULL);
    }
    return false;
}

static bool perform(ScHttp *http, Transfer *transfer, GError **error)
{
    long status = 0, version = 0;

    configure(http->easy, transfer);
    set_trust(http->easy, http->needs_bundle);
    curl_multi_add_handle(http->multi, http->easy);

    bool answered = run(http->multi, transfer, error);

    curl_easy_getinfo(http->easy, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(http->easy, CURLINFO_HTTP_VERSION, &version);
    curl_multi_remove_handle(http->multi, http->easy);
    curl_easy_reset(http->easy);

    transfer->response->status = (int)status;
    g_bytes_unref(transfer->response->body);
    transfer->response->body = g_string_free_to_bytes(g_steal_pointer(&transfer->body));
    return answered &&
           (transfer->options.sink ||
            sc_response_decompress(transfer->response, transfer->options.max_bytes,
                                   transfer->is_event_stream, error)) &&
           sc_response_check_whole(transfer->response, transfer->request,
                                   version >= CURL_HTTP_VERSION_2_0, error) &&
           (!transfer->is_streamed ||
            sc_sink_end(transfer->options.sink, &transfer->response->streamed, error));
}

/* A root may be in the system's bundle and not in its folder. */
static bool can_try_bundle(const ScHttp *http)
{
    return !http->needs_bundle && !sc_trust_find(false).bundle && sc_trust_find(true).bundle;
}

ScResponse *sc_http_send(ScHttp *http, const ScRequest *request, const ScHttpOptions *options,
                         bool *sent, GError **error)
{
    g_auto(Transfer) transfer = {.request = request, .options = *options};
    bool answered = prepare(&transfer, error) && perform(http, &transfer, error);

    if (transfer.is_untrusted && can_try_bundle(http)) {
        g_clear_error(error);
        http->needs_bundle = true;
        return sc_http_send(http, request, options, sent, error);
    }
    if (sent && transfer.sent)
        *sent = true;
    return answered ? g_steal_pointer(&transfer.response) : NULL;
}
