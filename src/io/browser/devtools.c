#include "browser/devtools.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/limits.h"

#define READ_BYTES (256 * SC_KIB)
/* The largest body, with every byte escaped. */
#define MAX_MESSAGE_BYTES (6 * SC_MAX_ANSWER_BYTES)
#define PUMP_MS 15

typedef struct {
    ScReplyHandler handler;
    void *user_data;
} Question;

struct ScDevtools {
    int socket;
    const ScContext *context;
    GString *partial; /* the start of a message that has not ended yet */
    GQueue inbox;     /* whole messages, parsed but not yet handled */
    int last_id;
    GHashTable *questions; /* id -> Question */
    int awaited_id;
    ScJson *awaited_reply;
    ScEventHandler listener;
    void *listener_data;
};

ScDevtools *sc_devtools_new(int socket, const ScContext *context)
{
    ScDevtools *devtools = g_new0(ScDevtools, 1);

    devtools->socket = socket;
    devtools->context = context;
    devtools->partial = g_string_new(NULL);
    devtools->questions = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return devtools;
}

void sc_devtools_free(ScDevtools *devtools)
{
    if (!devtools)
        return;
    close(devtools->socket);
    g_string_free(devtools->partial, TRUE);
    g_queue_clear_full(&devtools->inbox, (GDestroyNotify)sc_json_unref);
    g_hash_table_unref(devtools->questions);
    g_free(devtools);
}

void sc_devtools_listen(ScDevtools *devtools, ScEventHandler handler, void *user_data)
{
    devtools->listener = handler;
    devtools->listener_data = user_data;
    g_hash_table_remove_all(devtools->questions);
}

static void write_value(GString *message, char conversion, va_list *values)
{
    g_autoptr(ScJson) value = NULL;

    if (conversion == 's') {
        const char *text = va_arg(*values, const char *);

        value = sc_json_new_string(text ? text : "");
    } else if (conversion == 'd') {
        value = sc_json_new_integer(va_arg(*values, int));
    } else if (conversion == 'f') {
        value = sc_json_new_double(va_arg(*values, double));
    } else {
        value = sc_json_ref(va_arg(*values, const ScJson *));
    }
    sc_json_write(message, value);
}

/* A failed write needs no report of its own: the next read finds the browser gone. */
static void write_all(int socket, const char *data, size_t length)
{
    while (length > 0) {
        ssize_t written = send(socket, data, length, MSG_NOSIGNAL);

        if (written < 0 && errno == EINTR)
            continue;
        if (written < 0)
            return;
        data += written;
        length -= (size_t)written;
    }
}

static int send_command(ScDevtools *devtools, const char *session, const char *method,
                        const char *format, va_list *values)
{
    g_autoptr(GString) message = g_string_new(NULL);

    g_string_printf(message, "{\"id\":%d,\"method\":\"%s\",", ++devtools->last_id, method);
    if (session)
        g_string_append_printf(message, "\"sessionId\":\"%s\",", session);
    g_string_append(message, "\"params\":");
    for (const char *at = format; *at; at++) {
        if (*at == '%')
            write_value(message, *++at, values);
        else
            g_string_append_c(message, *at == '\'' ? '"' : *at);
    }
    g_string_append_c(message, '}');
    write_all(devtools->socket, message->str, message->len + 1);
    return devtools->last_id;
}

void sc_devtools_post(ScDevtools *devtools, const char *session, const char *method,
                      const char *format, ...)
{
    va_list values;

    va_start(values, format);
    send_command(devtools, session, method, format, &values);
    va_end(values);
}

void sc_devtools_ask(ScDevtools *devtools, const char *session, ScReplyHandler handler,
                     void *user_data, const char *method, const char *format, ...)
{
    Question question = {handler, user_data};
    va_list values;

    va_start(values, format);
    g_hash_table_insert(devtools->questions,
                        GINT_TO_POINTER(send_command(devtools, session, method, format, &values)),
                        g_memdup2(&question, sizeof question));
    va_end(values);
}

static void queue_message(ScDevtools *devtools)
{
    g_autoptr(GBytes) text = g_string_free_to_bytes(devtools->partial);
    ScJson *message = sc_json_parse_bytes(text, NULL);

    devtools->partial = g_string_new(NULL);
    if (message)
        g_queue_push_tail(&devtools->inbox, message);
}

static bool receive(ScDevtools *devtools, GError **error)
{
    struct pollfd readable = {.fd = devtools->socket, .events = POLLIN};

    if (poll(&readable, 1, PUMP_MS) <= 0)
        return true;

    g_autofree char *chunk = g_malloc(READ_BYTES);
    ssize_t length = read(devtools->socket, chunk, READ_BYTES);

    if (length < 0 && errno == EINTR)
        return true;
    if (length <= 0) {
        sc_fail(error, SC_ERROR_BROWSER, "the browser closed unexpectedly");
        return sc_advise(error, "try again; if it keeps happening, run `sitecall doctor`");
    }
    for (const char *at = chunk, *end = chunk + length; at < end; at++) {
        size_t piece = strnlen(at, (size_t)(end - at));

        g_string_append_len(devtools->partial, at, (gssize)piece);
        at += piece;
        if (at < end)
            queue_message(devtools);
    }
    if (devtools->partial->len > MAX_MESSAGE_BYTES)
        return sc_fail(error, SC_ERROR_LIMIT, "the page holds more than %zu MB of data",
                       MAX_MESSAGE_BYTES / SC_MIB);
    return true;
}

static void handle_reply(ScDevtools *devtools, int id, const ScJson *reply)
{
    g_autofree Question *question = NULL;

    if (id == devtools->awaited_id)
        devtools->awaited_reply = sc_json_ref(reply);
    else if (g_hash_table_steal_extended(devtools->questions, GINT_TO_POINTER(id), NULL,
                                         (void **)&question))
        question->handler(sc_json_get(reply, "result"), question->user_data);
}

static bool handle(ScDevtools *devtools, const ScJson *message, GError **error)
{
    ScEvent event = {
        .method = sc_json_get_string(message, "method"),
        .session = sc_json_get_string(message, "sessionId"),
        .params = sc_json_get(message, "params"),
    };

    if (event.method)
        return !devtools->listener || devtools->listener(&event, devtools->listener_data, error);
    handle_reply(devtools, (int)sc_json_get_integer(message, "id", -1), message);
    return true;
}

bool sc_devtools_pump(ScDevtools *devtools, GError **error)
{
    if (!sc_context_check(devtools->context, error))
        return false;
    if (g_queue_is_empty(&devtools->inbox) && !receive(devtools, error))
        return false;
    while (!g_queue_is_empty(&devtools->inbox)) {
        g_autoptr(ScJson) message = g_queue_pop_head(&devtools->inbox);

        if (!handle(devtools, message, error))
            return false;
    }
    return true;
}

static ScJson *await_result(ScDevtools *devtools, int id, const char *method, ScDeadline deadline,
                            GError **error)
{
    bool healthy = true;

    devtools->awaited_id = id;
    while (healthy && !devtools->awaited_reply) {
        healthy = sc_devtools_pump(devtools, error);
        if (healthy && !devtools->awaited_reply && sc_deadline_passed(deadline))
            healthy = sc_fail(error, SC_ERROR_TIMEOUT, "the page stopped responding");
    }

    g_autoptr(ScJson) reply = g_steal_pointer(&devtools->awaited_reply);
    const char *refusal = sc_json_get_string(sc_json_get(reply, "error"), "message");

    devtools->awaited_id = 0;
    if (healthy && refusal)
        healthy = sc_fail(error, SC_ERROR_FAILED, "the browser refused %s: %s", method, refusal);
    return healthy ? sc_json_ref(sc_json_get(reply, "result")) : NULL;
}

ScJson *sc_devtools_call(ScDevtools *devtools, const char *session, ScDeadline deadline,
                         GError **error, const char *method, const char *format, ...)
{
    va_list values;

    va_start(values, format);
    int id = send_command(devtools, session, method, format, &values);
    va_end(values);
    return await_result(devtools, id, method, deadline, error);
}

bool sc_devtools_do(ScDevtools *devtools, const char *session, ScDeadline deadline, GError **error,
                    const char *method, const char *format, ...)
{
    va_list values;

    va_start(values, format);
    int id = send_command(devtools, session, method, format, &values);
    va_end(values);

    g_autoptr(ScJson) result = await_result(devtools, id, method, deadline, error);

    return result != NULL;
}
