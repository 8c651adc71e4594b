#include "cli/work.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "action/batch.h"
#include "action/lines.h"
#include "action/run.h"
#include "action/worker.h"
#include "base/text.h"
#include "mcp/toolbox.h"
#include "serve/server.h"

/* Work that is told to stop has this long to close its browser and report; then SIGALRM ends it. */
#define STOP_GRACE_SECONDS 4
#define IDLE_BROWSER_MS 30000

static volatile sig_atomic_t stopping;

static void stop(int signal_number G_GNUC_UNUSED)
{
    if (!stopping)
        alarm(STOP_GRACE_SECONDS);
    stopping = true;
}

/* Arranges for stop() to run when the lifeline closes, which raises SIGIO, or on Ctrl-C and its
 * like. The descriptors are also kept from any browser that the work starts. */
static void watch_lifeline(void)
{
    static const int signals[] = {SIGIO, SIGINT, SIGTERM, SIGHUP};
    struct pollfd lifeline = {.fd = SC_WORKER_LIFELINE, .events = POLLIN};

    signal(SIGPIPE, SIG_IGN);
    signal(SIGALRM, SIG_DFL);
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        sigaction(signals[i], &(struct sigaction){.sa_handler = stop}, NULL);
    fcntl(SC_WORKER_SOCKET, F_SETFD, FD_CLOEXEC);
    fcntl(SC_WORKER_LIFELINE, F_SETFD, FD_CLOEXEC);
    fcntl(SC_WORKER_LIFELINE, F_SETOWN, getpid());
    fcntl(SC_WORKER_LIFELINE, F_SETFL, O_ASYNC);
    /* The lifeline may have closed before the signal was set up. */
    if (poll(&lifeline, 1, 0) > 0)
        stop(SIGIO);
}

static void report(const char *kind, const ScJson *value)
{
    g_autoptr(ScJson) message = sc_json_new_object();

    sc_json_set(message, kind, value);
    sc_worker_send(SC_WORKER_SOCKET, message);
}

static void report_progress(const char *text, void *user_data G_GNUC_UNUSED)
{
    g_autoptr(ScJson) value = sc_json_new_string(text);

    report("progress", value);
}

static void report_trace(const char *text, void *user_data G_GNUC_UNUSED)
{
    g_autoptr(ScJson) value = sc_json_new_string(text);

    report("trace", value);
}

static bool report_rows(const ScJson *rows, void *user_data G_GNUC_UNUSED)
{
    report("rows", rows);
    return !stopping;
}

static void report_columns(const char *const *names, void *user_data G_GNUC_UNUSED)
{
    g_autoptr(ScJson) message = sc_json_new_object();

    sc_json_set_strv(message, "columns", names);
    sc_worker_send(SC_WORKER_SOCKET, message);
}

static void tend_idle_browser(ScRuntime *runtime)
{
    struct pollfd pool = {.fd = SC_WORKER_SOCKET, .events = POLLIN};

    if (!sc_runtime_has_browser(runtime) || stopping || poll(&pool, 1, 0) != 0)
        return;
    sc_runtime_prepare_browser(runtime);
    if (!stopping && poll(&pool, 1, IDLE_BROWSER_MS) == 0)
        sc_runtime_close_browser(runtime);
}

/* Waits for the pool's next message. Returns NULL once there will be no more. */
static ScJson *receive(ScLines *lines)
{
    g_autoptr(GBytes) line = NULL;

    while (!sc_lines_next(lines, &line)) {
        if (stopping || !sc_lines_fill(lines))
            return NULL;
    }
    return sc_json_parse_bytes(line, NULL);
}

static const ScAction *find_action(const char *name)
{
    const ScAction *tool = sc_toolbox_find_action(name);

    if (sc_text_equal(name, sc_batch_read.name))
        return &sc_batch_read;
    return tool ? tool : sc_serve_find_action(name);
}

static void report_ready(void)
{
    g_autoptr(ScJson) value = sc_json_new_boolean(true);

    report("ready", value);
}

static void run_task(const ScAction *action, ScRuntime *runtime, ScContext *context,
                     const ScJson *task)
{
    const ScJson *sites = sc_json_get(task, "sites");
    bool streams = sc_json_get_boolean(task, "stream");

    context->rows = streams ? report_rows : NULL;
    context->columns = streams ? report_columns : NULL;
    g_free(runtime->caller);
    runtime->caller = g_strdup(sc_json_get_string(task, "caller"));
    g_strfreev(runtime->only_sites);
    runtime->only_sites = sites ? sc_json_to_strv(sites) : NULL;

    g_autoptr(ScJson) result = sc_action_run(action, runtime, sc_json_get(task, "arguments"));

    report("result", result);
}

int sc_work(void)
{
    watch_lifeline();

    g_autoptr(ScLines) lines = sc_lines_new(SC_WORKER_SOCKET, G_MAXSSIZE);
    g_autoptr(ScJson) settings = receive(lines);

    if (!settings)
        return EXIT_FAILURE;

    g_autoptr(ScRuntime) runtime = sc_worker_runtime(settings);
    ScContext context = {
        .cancel = &stopping,
        .progress = report_progress,
        .trace = sc_json_get_boolean(settings, "trace") ? report_trace : NULL,
    };

    runtime->context = &context;
    runtime->keeps_browser = true;
    report_ready();
    for (;;) {
        g_autoptr(ScJson) task = receive(lines);
        const ScAction *action = task ? find_action(sc_json_get_string(task, "action")) : NULL;

        if (!action || stopping)
            return EXIT_SUCCESS;

        run_task(action, runtime, &context, task);
        tend_idle_browser(runtime);
    }
}
