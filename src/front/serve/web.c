#include "serve/web.h"

#include <errno.h>
#include <microhttpd.h>
#include <netdb.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/deadline.h"
#include "base/library.h"
#include "traffic/message.h"

/* The connections above SC_MAX_CONNECTIONS are taken only to be told so. With the workers' pipes,
 * all fit the usual limit on open files. */
#define MAX_ACCEPTED (SC_MAX_CONNECTIONS + 100)
#define CONNECTION_BYTES (32 * SC_KIB) /* bounds a request's line and headers */
#define IDLE_SECONDS 30
#define REQUEST_MS (30 * SC_SECOND_MS) /* from a request's first line to the end of its body */
#define SWEEP_MS 250
#define MAX_UNREAD_BYTES (128 * SC_MIB)
#define PIECE_BYTES (16 * SC_KIB)
/* A client that is cut off while it sends may never read why, so a refused body is read to its end
 * first, unless it is longer than this. */
#define MAX_DRAINED_BYTES (32 * SC_MIB)

/* clang-format off */
#define FUNCTIONS(F) \
    F(MHD_start_daemon) \
    F(MHD_stop_daemon) \
    F(MHD_quiesce_daemon) \
    F(MHD_run) \
    F(MHD_get_timeout) \
    F(MHD_get_daemon_info) \
    F(MHD_get_connection_info) \
    F(MHD_get_connection_values) \
    F(MHD_lookup_connection_value) \
    F(MHD_suspend_connection) \
    F(MHD_resume_connection) \
    F(MHD_create_response_from_buffer) \
    F(MHD_create_response_from_callback) \
    F(MHD_add_response_header) \
    F(MHD_queue_response) \
    F(MHD_destroy_response)
/* clang-format on */

static struct {
    FUNCTIONS(SC_LIBRARY_MEMBER)
} mhd;

struct ScWeb {
    struct MHD_Daemon *daemon;
    const ScWebHandlers *handlers;
    void *user_data;
    GQueue requests; /* of Request */
    guint connections;
    ScDeadline next_sweep;
};

typedef enum {
    NOT_STREAMED,
    STREAM_OPEN,
    STREAM_WHOLE,
    STREAM_BROKEN
} Stream;

typedef struct {
    ScWebRequest shown; /* first, so that one can be cast to the other */
    GList link;
    struct MHD_Connection *connection;
    ScDeadline read_by;
    size_t received;
    bool admitted, read, suspended, cut_off, ended;
    ScHeaders *headers;
    GString *output;
    size_t sent; /* the part of a stream's `output` that has gone out */
    Stream stream;
} Request;

static int socket_of(const Request *request)
{
    return mhd.MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CONNECTION_FD)
        ->connect_fd;
}

static void suspend(Request *request)
{
    request->suspended = true;
    mhd.MHD_suspend_connection(request->connection);
}

static void resume(Request *request)
{
    if (request->suspended && !request->ended)
        mhd.MHD_resume_connection(request->connection);
    request->suspended = false;
}

static void cut_off(Request *request)
{
    request->cut_off = true;
    shutdown(socket_of(request), SHUT_RDWR);
    resume(request);
}

static void *begin_request(void *data, const char *target G_GNUC_UNUSED,
                           struct MHD_Connection *connection)
{
    Request *request = g_new(Request, 1);

    *request = (Request){
        .shown.body = g_string_new(NULL),
        .link.data = request,
        .connection = connection,
        .read_by = sc_deadline_after(REQUEST_MS),
        .headers = sc_headers_new(),
    };
    g_queue_push_tail_link(&((ScWeb *)data)->requests, &request->link);
    return request;
}

static void end_request(void *data, struct MHD_Connection *connection G_GNUC_UNUSED, void **state,
                        enum MHD_RequestTerminationCode code G_GNUC_UNUSED)
{
    ScWeb *web = data;
    g_autofree Request *request = g_steal_pointer(state);

    if (!request)
        return;
    request->ended = true;
    if (request->admitted)
        web->handlers->ended(&request->shown, web->user_data);
    g_queue_unlink(&web->requests, &request->link);
    g_string_free(request->shown.body, true);
    g_ptr_array_unref(request->headers);
    if (request->output)
        g_string_free(request->output, true);
}

static void count_connection(void *data, struct MHD_Connection *connection G_GNUC_UNUSED,
                             void **state G_GNUC_UNUSED, enum MHD_ConnectionNotificationCode code)
{
    ((ScWeb *)data)->connections += code == MHD_CONNECTION_NOTIFY_STARTED ? 1 : -1;
}

static ssize_t read_stream(void *data, uint64_t position G_GNUC_UNUSED, char *piece, size_t room)
{
    Request *request = data;
    size_t count = MIN(room, request->output->len - request->sent);

    if (request->cut_off || (count == 0 && request->stream == STREAM_BROKEN))
        return MHD_CONTENT_READER_END_WITH_ERROR;
    if (count == 0 && request->stream == STREAM_WHOLE)
        return MHD_CONTENT_READER_END_OF_STREAM;
    if (count == 0)
        suspend(request);
    memcpy(piece, request->output->str + request->sent, count);
    request->sent += count;
    if (request->sent > request->output->len / 2) {
        g_string_erase(request->output, 0, (gssize)request->sent);
        request->sent = 0;
    }
    return (ssize_t)count;
}

static enum MHD_Result queue_answer(Request *request)
{
    struct MHD_Response *response =
        request->stream == NOT_STREAMED
            ? mhd.MHD_create_response_from_buffer(request->output->len, request->output->str,
                                                  MHD_RESPMEM_PERSISTENT)
            : mhd.MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, PIECE_BYTES, read_stream,
                                                    request, NULL);

    if (!response)
        return MHD_NO;
    for (guint i = 0; i < request->headers->len; i++) {
        const ScHeader *header = request->headers->pdata[i];

        mhd.MHD_add_response_header(response, header->name, header->value);
    }

    enum MHD_Result result =
        mhd.MHD_queue_response(request->connection, (unsigned)request->shown.status, response);

    mhd.MHD_destroy_response(response);
    return result;
}

static enum MHD_Result take_headers(const ScWeb *web, Request *request)
{
    const char *declared = sc_web_header(&request->shown, MHD_HTTP_HEADER_CONTENT_LENGTH);
    guint64 length = declared ? g_ascii_strtoull(declared, NULL, 10) : 0;

    request->admitted = true;
    request->shown.too_large = length > SC_MAX_BODY_BYTES;
    web->handlers->admit(&request->shown, web->user_data);
    if (request->shown.status &&
        (length > MAX_DRAINED_BYTES || sc_web_header(&request->shown, MHD_HTTP_HEADER_EXPECT)))
        return queue_answer(request);
    return MHD_YES;
}

static enum MHD_Result take_piece(Request *request, const char *piece, size_t *size)
{
    request->received += *size;
    request->shown.too_large |= request->received > SC_MAX_BODY_BYTES;
    if (!request->shown.too_large && !request->shown.status)
        g_string_append_len(request->shown.body, piece, (gssize)*size);
    *size = 0;
    return request->received > MAX_DRAINED_BYTES ? MHD_NO : MHD_YES;
}

/* Called for the headers, for each piece of the body, at its end, and again on being resumed. */
static enum MHD_Result handle(void *data, struct MHD_Connection *connection G_GNUC_UNUSED,
                              const char *path, const char *method,
                              const char *version G_GNUC_UNUSED, const char *piece, size_t *size,
                              void **state)
{
    const ScWeb *web = data;
    Request *request = *state;

    request->shown.method = method;
    request->shown.path = path;
    if (request->cut_off)
        return MHD_NO;
    if (!request->admitted)
        return take_headers(web, request);
    if (*size > 0)
        return take_piece(request, piece, size);
    if (!request->read && !request->shown.status)
        web->handlers->serve(&request->shown, web->user_data);
    request->read = true;
    if (request->shown.status)
        return queue_answer(request);
    suspend(request);
    return MHD_YES;
}

typedef struct addrinfo AddressInfo;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AddressInfo, freeaddrinfo)

static struct MHD_Daemon *start_daemon(ScWeb *web, const AddressInfo *address, int port)
{
    return mhd.MHD_start_daemon(
        MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME |
            (address->ai_family == AF_INET6 ? MHD_USE_DUAL_STACK : 0),
        (guint16)port, NULL, NULL, handle, web, MHD_OPTION_SOCK_ADDR, address->ai_addr,
        MHD_OPTION_URI_LOG_CALLBACK, begin_request, web, MHD_OPTION_NOTIFY_COMPLETED, end_request,
        web, MHD_OPTION_NOTIFY_CONNECTION, count_connection, web, MHD_OPTION_CONNECTION_LIMIT,
        MAX_ACCEPTED, MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_BYTES,
        MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS, MHD_OPTION_END);
}

ScWeb *sc_web_listen(const char *host, int port, const ScWebHandlers *handlers, void *user_data,
                     GError **error)
{
    static const char *const names[] = {FUNCTIONS(SC_LIBRARY_NAME) NULL};

    if (!sc_library_open(SC_LIBRARY_FILE("microhttpd", 12), names, &mhd, error))
        return NULL;

    g_autofree char *service = g_strdup_printf("%d", port);
    g_autoptr(AddressInfo) address = NULL;
    g_autofree ScWeb *web = g_new(ScWeb, 1);
    int status = getaddrinfo(host, service, &(AddressInfo){.ai_socktype = SOCK_STREAM}, &address);

    *web = (ScWeb){.handlers = handlers, .user_data = user_data};
    web->daemon = status == 0 ? start_daemon(web, address, port) : NULL;
    if (web->daemon)
        return g_steal_pointer(&web);
    sc_fail(error, SC_ERROR_INPUT, "cannot listen on %s port %d: %s", host, port,
            status ? gai_strerror(status) : g_strerror(errno));
    sc_advise(error, "give --host an address of this machine, and --port a free port or 0");
    return NULL;
}

void sc_web_free(ScWeb *web)
{
    /* The library must not be stopped while it has a suspended connection. */
    for (GList *link = web->requests.head; link; link = link->next)
        cut_off(link->data);
    mhd.MHD_run(web->daemon);
    mhd.MHD_stop_daemon(web->daemon);
    g_free(web);
}

int sc_web_port(const ScWeb *web)
{
    return mhd.MHD_get_daemon_info(web->daemon, MHD_DAEMON_INFO_BIND_PORT)->port;
}

guint sc_web_connections(const ScWeb *web)
{
    return web->connections;
}

guint sc_web_requests(const ScWeb *web)
{
    return web->requests.length;
}

int sc_web_descriptor(const ScWeb *web)
{
    return mhd.MHD_get_daemon_info(web->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
}

int sc_web_wait_ms(const ScWeb *web)
{
    MHD_UNSIGNED_LONG_LONG due = 0;

    return mhd.MHD_get_timeout(web->daemon, &due) == MHD_YES && due < SWEEP_MS ? (int)due
                                                                               : SWEEP_MS;
}

static bool has_hung_up(const Request *request)
{
    char byte = 0;
    ssize_t count = recv(socket_of(request), &byte, 1, MSG_PEEK | MSG_DONTWAIT);

    return count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR);
}

/* The library does not watch a suspended connection, and lets a request trickle in for ever. */
static void sweep(ScWeb *web)
{
    web->next_sweep = sc_deadline_after(SWEEP_MS);
    for (GList *link = web->requests.head; link; link = link->next) {
        Request *request = link->data;

        if (request->suspended ? has_hung_up(request)
                               : !request->read && sc_deadline_passed(request->read_by))
            cut_off(request);
    }
}

void sc_web_run(ScWeb *web)
{
    if (sc_deadline_passed(web->next_sweep))
        sweep(web);
    mhd.MHD_run(web->daemon);
}

void sc_web_stop_listening(ScWeb *web)
{
    close(mhd.MHD_quiesce_daemon(web->daemon));
}

const char *sc_web_header(const ScWebRequest *request, const char *name)
{
    return mhd.MHD_lookup_connection_value(((const Request *)request)->connection, MHD_HEADER_KIND,
                                           name);
}

static enum MHD_Result add_query_value(void *query, enum MHD_ValueKind kind G_GNUC_UNUSED,
                                       const char *key, const char *value)
{
    const char *earlier = sc_json_get_string(query, key);
    g_autofree char *joined = earlier ? g_strconcat(earlier, ",", value, NULL) : g_strdup(value);

    sc_json_set_string(query, key, joined ? joined : "");
    return MHD_YES;
}

ScJson *sc_web_query(const ScWebRequest *request)
{
    ScJson *query = sc_json_new_object();

    mhd.MHD_get_connection_values(((const Request *)request)->connection, MHD_GET_ARGUMENT_KIND,
                                  add_query_value, query);
    return query;
}

void sc_web_add_header(ScWebRequest *request, const char *name, const char *value)
{
    sc_headers_add(((Request *)request)->headers, name, value);
}

void sc_web_answer(ScWebRequest *request, int status, const char *type, GString *body)
{
    Request *own = (Request *)request;

    if (type)
        sc_web_add_header(request, MHD_HTTP_HEADER_CONTENT_TYPE, type);
    request->status = status;
    own->output = body;
    resume(own);
}

void sc_web_answer_json(ScWebRequest *request, int status, const ScJson *value)
{
    GString *body = g_string_new(NULL);

    sc_json_write(body, value);
    g_string_append_c(body, '\n');
    sc_web_answer(request, status, "application/json", body);
}

void sc_web_begin_stream(ScWebRequest *request, const char *type)
{
    ((Request *)request)->stream = STREAM_OPEN;
    sc_web_answer(request, MHD_HTTP_OK, type, g_string_new(NULL));
}

void sc_web_write(ScWebRequest *request, const char *text, size_t length)
{
    Request *own = (Request *)request;

    if (own->cut_off || own->ended)
        return;
    if (own->output->len - own->sent > MAX_UNREAD_BYTES)
        cut_off(own);
    else
        g_string_append_len(own->output, text, (gssize)length);
    resume(own);
}

void sc_web_end_stream(ScWebRequest *request, bool whole)
{
    Request *own = (Request *)request;

    own->stream = whole ? STREAM_WHOLE : STREAM_BROKEN;
    resume(own);
}
