/* Input: the bytes that a client sends to `serve`, here one on loopback that is started for them.
 * Neither its home nor the program for its workers exists, so no tool ever runs. */
#include <arpa/inet.h>
#include <poll.h>
#include <unistd.h>

#include "base/clock.h"
#include "fuzz.h"
#include "serve/server.h"

#define TOKEN "secret"
#define PATIENCE_MS 10

typedef struct {
    ScServeOptions options;
    const uint8_t *request;
    size_t size;
    GThread *thread;
} Client;

/* The server would wait for the rest of an unfinished request. Only a reset surely wakes it, and
 * that also leaves no closed connection to use up a port. */
static void *hang_up(void *data)
{
    int connection = ((Client *)data)->options.lifeline;

    poll(&(struct pollfd){connection, POLLIN}, 1, PATIENCE_MS);
    g_assert_no_errno(connect(connection, &(struct sockaddr){AF_UNSPEC}, sizeof(struct sockaddr)));
    return NULL;
}

/* The client's socket is the server's lifeline, so that the first answer stops it. */
static void send_request(const char *url, void *data)
{
    Client *client = data;
    struct sockaddr_in address = {
        .sin_family = AF_INET,
        .sin_port = htons(g_ascii_strtoull(strrchr(url, ':') + 1, NULL, 10)),
        .sin_addr.s_addr = htonl(INADDR_LOOPBACK),
    };
    int connection = client->options.lifeline = socket(AF_INET, SOCK_STREAM, 0);

    g_assert_no_errno(connect(connection, (struct sockaddr *)&address, sizeof address));
    g_assert_no_errno(write(connection, client->request, client->size));
    client->thread = g_thread_new(NULL, hang_up, client);
}

static void check_log(const char *lines, void *data)
{
    const Client *client = data;

    g_assert_true(g_utf8_validate(lines, -1, NULL));
    g_assert_null(strstr(lines, TOKEN));
    if (!memmem(client->request, client->size, TOKEN, strlen(TOKEN)))
        g_assert_false(g_regex_match_simple("\"POST\".*\"status\":20[02]", lines, 0, 0));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static char cors_origin[] = "https://a.test";
    g_autoptr(ScRuntime) runtime = sc_runtime_new("/dev/null/home");
    g_autoptr(GError) error = NULL;
    Client client = {
        .options = {.host = SC_DEFAULT_HOST,
                    .cors_origins = (char *[]){cors_origin, NULL},
                    .token = TOKEN,
                    .grant = {.writes = true, .learns = true},
                    .job_after_ms = SC_SECOND_MS,
                    .listening = send_request,
                    .log = check_log,
                    .user_data = &client},
        .request = data,
        .size = size,
    };

    runtime->program = g_strdup("/dev/null/sitecall");
    sc_serve(runtime, &client.options, &error);
    g_assert_no_error(error);
    g_thread_join(client.thread);
    close(client.options.lifeline);
    return 0;
}
