#include "mcp/server.h"

#include "action/lines.h"
#include "base/clock.h"
#include "base/deadline.h"
#include "base/limits.h"
#include "mcp/session.h"

/* This leaves room for the largest arguments, with their escapes and the message around them. */
#define MAX_LINE_MIB 8
/* Requests piped in ahead of the end of the input are still answered, for as long as answers keep
 * coming at most this far apart. */
#define LAST_ANSWERS_MS (2 * SC_SECOND_MS)
/* Waits are bounded, because a signal that arrives just before one does not end it. */
#define LONGEST_WAIT_MS 1000

typedef struct {
    const ScServerOptions *options;
    ScMcpSession session;
    bool closed; /* a write has failed */
} Server;

static void send_line(const ScJson *message, void *data)
{
    Server *server = data;
    g_autoptr(GString) line = g_string_new(NULL);

    sc_json_write(line, message);
    g_string_append_c(line, '\n');
    server->closed |= !server->options->write(line->str, line->len);
}

static void take_line(Server *server, GBytes *line)
{
    if (line)
        sc_mcp_take(&server->session, line);
    else
        sc_mcp_refuse(&server->session, SC_RPC_INVALID_REQUEST,
                      "the line is longer than the limit of " G_STRINGIFY(MAX_LINE_MIB) " MiB");
}

static void serve_input(Server *server, const ScContext *context)
{
    int input = server->options->input;
    g_autoptr(ScLines) lines = sc_lines_new(input, MAX_LINE_MIB * SC_MIB);
    bool open = true;

    while (open && !server->closed && !sc_context_cancelled(context)) {
        if (!sc_jobs_wait(server->session.jobs, input, LONGEST_WAIT_MS))
            continue;
        open = sc_lines_fill(lines);
        for (GBytes *line; sc_lines_next(lines, &line); g_bytes_unref(line))
            take_line(server, line);
    }
}

static void send_last_answers(const Server *server, const ScContext *context)
{
    ScJobs *jobs = server->session.jobs;
    ScDeadline deadline = sc_deadline_after(LAST_ANSWERS_MS);

    for (guint waiting; (waiting = sc_jobs_waiting(jobs)) && !server->closed;) {
        if (sc_deadline_passed(deadline) || sc_context_cancelled(context))
            break;
        sc_jobs_wait(jobs, -1, sc_deadline_remaining_ms(deadline));
        if (sc_jobs_waiting(jobs) < waiting)
            deadline = sc_deadline_after(LAST_ANSWERS_MS);
    }
    /* Cancelled calls are still answered, since a client must learn what became of a write. */
    sc_jobs_cancel_all(jobs);
    while (sc_jobs_waiting(jobs) > 0 && !server->closed)
        sc_jobs_wait(jobs, -1, LONGEST_WAIT_MS);
}

bool sc_mcp_serve(ScRuntime *runtime, const ScServerOptions *options, GError **error)
{
    g_autoptr(ScToolbox) toolbox = sc_toolbox_new(runtime, &options->tools, error);

    if (!toolbox)
        return false;

    Server server = {options};
    ScPeer peer = {.send = send_line, .data = &server, .grant = options->tools.grant};
    ScJobs *jobs = sc_jobs_new(runtime, &(ScJobOptions){options->job_after_ms});

    server.session = (ScMcpSession){&peer, toolbox, jobs, SC_REVISION_2025_11_25};
    serve_input(&server, runtime->context);
    send_last_answers(&server, runtime->context);
    sc_jobs_free(jobs);
    return true;
}
