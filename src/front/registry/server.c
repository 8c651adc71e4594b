#include "registry/server.h"

#include <errno.h>
#include <microhttpd.h>
#include <netdb.h>
#include <string.h>

#include "base/bytes.h"
#include "base/clock.h"
#include "base/text.h"
#include "share/rules.h"

#define MAX_CONNECTIONS 900 /* within the usual limit on open files */
#define MAX_CONNECTIONS_PER_ADDRESS 100
#define IDLE_SECONDS 15
#define WAKE_MS 500

/* A client that is cut off while it sends may never read why, so a body that is only somewhat too
 * large is read to its end first. */
#define MAX_DRAINED_BYTES (32 * SC_MIB)

struct ScServer {
    ScRegistry *registry;
    const char *client_header;
    struct MHD_Daemon *daemon;
};

typedef struct {
    char *target;
    GString *body; /* NULL until the headers have been seen */
    size_t received;
} Incoming;

/* Keeps the request's target. This is the only callback that sees it as it was sent and signed. */
static void *begin_request(G_GNUC_UNUSED void *unused, const char *target,
                           G_GNUC_UNUSED struct MHD_Connection *connection)
{
    Incoming *incoming = g_new0(Incoming, 1);

    incoming->target = g_strdup(target ? target : "");
    return incoming;
}

static void end_request(G_GNUC_UNUSED void *unused, G_GNUC_UNUSED struct MHD_Connection *connection,
                        void **state, G_GNUC_UNUSED enum MHD_RequestTerminationCode code)
{
    g_autofree Incoming *incoming = g_steal_pointer(state);

    if (!incoming)
        return;
    g_free(incoming->target);
    if (incoming->body)
        g_string_free(incoming->body, TRUE);
}

static enum MHD_Result add_header(void *headers, G_GNUC_UNUSED enum MHD_ValueKind kind,
                                  const char *name, const char *value)
{
    sc_headers_add(headers, name, value ? value : "");
    return MHD_YES;
}

/* The proxy appends the last address in its header; a client can forge the earlier ones. */
static char *client_address(const ScServer *server, struct MHD_Connection *connection,
                            const ScHeaders *headers)
{
    for (guint i = headers->len; server->client_header && i-- > 0;) {
        const ScHeader *header = headers->pdata[i];
        const char *comma = strrchr(header->value, ',');

        if (sc_text_equal_ascii_case(header->name, server->client_header))
            return g_strstrip(g_strdup(comma ? comma + 1 : header->value));
    }

    const struct sockaddr *peer =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    socklen_t size =
        peer->sa_family == AF_INET6 ? sizeof(struct sockaddr_in6) : sizeof(struct sockaddr_in);
    char host[NI_MAXHOST] = "";

    getnameinfo(peer, size, host, sizeof host, NULL, 0, NI_NUMERICHOST);
    return g_strdup(host);
}

static enum MHD_Result send_response(struct MHD_Connection *connection, ScResponse *taken)
{
    g_autoptr(ScResponse) response = taken;
    size_t length = 0;
    const char *body = sc_bytes_data(response->body, &length);
    struct MHD_Response *reply =
        MHD_create_response_from_buffer(length, (void *)body, MHD_RESPMEM_MUST_COPY);

    if (!reply)
        return MHD_NO;
    for (guint i = 0; i < response->headers->len; i++) {
        const ScHeader *header = response->headers->pdata[i];

        MHD_add_response_header(reply, header->name, header->value);
    }

    enum MHD_Result result = MHD_queue_response(connection, (unsigned)response->status, reply);

    MHD_destroy_response(reply);
    return result;
}

static ScResponse *answer(const ScServer *server, struct MHD_Connection *connection,
                          const char *method, const Incoming *incoming)
{
    if (incoming->received > SC_MAX_SHARED_BYTES)
        return sc_registry_refuse_body();

    g_autoptr(ScRequest) request = sc_request_new(method, incoming->target);

    MHD_get_connection_values(connection, MHD_HEADER_KIND, add_header, request->headers);
    request->body = g_bytes_new(incoming->body->str, incoming->body->len);

    g_autofree char *address = client_address(server, connection, request->headers);

    return sc_registry_answer(server->registry, request, address, sc_clock_now());
}

/* Called once for the headers, once for each piece of the body, and once at its end. */
static enum MHD_Result handle(void *server, struct MHD_Connection *connection,
                              G_GNUC_UNUSED const char *path, const char *method,
                              G_GNUC_UNUSED const char *version, const char *piece, size_t *size,
                              void **state)
{
    Incoming *incoming = *state;

    if (!incoming->body) {
        const char *length = MHD_lookup_connection_value(connection, MHD_HEADER_KIND,
                                                         MHD_HTTP_HEADER_CONTENT_LENGTH);

        incoming->body = g_string_new(NULL);
        return length && g_ascii_strtoull(length, NULL, 10) > MAX_DRAINED_BYTES
                   ? send_response(connection, sc_registry_refuse_body())
                   : MHD_YES;
    }
    if (*size == 0)
        return send_response(connection, answer(server, connection, method, incoming));
    incoming->received += *size;
    if (incoming->received <= SC_MAX_SHARED_BYTES)
        g_string_append_len(incoming->body, piece, (gssize)*size);
    *size = 0;
    return incoming->received > MAX_DRAINED_BYTES ? MHD_NO : MHD_YES;
}

typedef struct addrinfo AddressInfo;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AddressInfo, freeaddrinfo)

ScServer *sc_server_new(ScRegistry *registry, const char *host, int port, const char *client_header,
                        GError **error)
{
    g_autofree char *service = g_strdup_printf("%d", port);
    g_autoptr(AddressInfo) address = NULL;
    g_autoptr(ScServer) server = g_new0(ScServer, 1);
    int status = getaddrinfo(host, service, &(AddressInfo){.ai_socktype = SOCK_STREAM}, &address);

    *server = (ScServer){registry, client_header};
    if (status == 0)
        server->daemon = MHD_start_daemon(
            MHD_USE_AUTO | (address->ai_family == AF_INET6 ? MHD_USE_DUAL_STACK : 0), (guint16)port,
            NULL, NULL, handle, server, MHD_OPTION_SOCK_ADDR, address->ai_addr,
            MHD_OPTION_URI_LOG_CALLBACK, begin_request, NULL, MHD_OPTION_NOTIFY_COMPLETED,
            end_request, NULL, MHD_OPTION_CONNECTION_LIMIT, MAX_CONNECTIONS,
            MHD_OPTION_PER_IP_CONNECTION_LIMIT, client_header ? 0 : MAX_CONNECTIONS_PER_ADDRESS,
            MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS, MHD_OPTION_END);
    if (server->daemon)
        return g_steal_pointer(&server);
    sc_fail(error, SC_ERROR_NETWORK, "cannot listen on %s port %d: %s", host, port,
            status ? gai_strerror(status) : g_strerror(errno));
    sc_advise(error, "give --listen an address of this machine and a free port");
    return NULL;
}

void sc_server_free(ScServer *server)
{
    if (server && server->daemon)
        MHD_stop_daemon(server->daemon);
    g_free(server);
}

int sc_server_port(const ScServer *server)
{
    return MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_BIND_PORT)->port;
}

void sc_server_run(ScServer *server, const volatile sig_atomic_t *stop)
{
    while (!*stop)
        MHD_run_wait(server->daemon, WAKE_MS);
}
