#include "action/pool.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "action/lines.h"
#include "action/worker.h"
#include "base/clock.h"
#include "base/deadline.h"
#include "base/platform.h"
#include "base/text.h"

/* A worker that is idle for this long exits, unless it is the only idle one. */
#define IDLE_WORKER_MS SC_MINUTE_MS
/* A task that ends this soon hardly waited for its site, and nor did one whose worker was mostly
 * awake. While such tasks keep ending, the queue is short of processors, and one more worker would
 * only cost memory. */
#define QUICK_TASK_MS 10
#define GROWTH_PAUSE_MS 200

typedef struct {
    GPid pid;
    int socket;
    int lifeline; /* -1 once the worker has been told to stop */
    ScLines *lines;
    ScTask *task; /* NULL while idle */
    ScDeadline idle_until;
    ScDeadline quick_until;  /* its task is a quick one if it ends before this */
    gint64 awake, looked_at; /* its time awake, and when that was last read; in microseconds */
    bool ready;              /* the process has finished starting */
} Worker;

struct ScTask {
    ScJson *request;
    const ScTaskHandlers *handlers;
    void *user_data;
    Worker *worker; /* NULL while queued */
    bool cancelled;
};

struct ScPool {
    const ScRuntime *runtime;
    GPtrArray *workers; /* oldest first */
    GQueue queued;      /* of ScTask */
    guint usual_size;   /* this many workers start with no questions asked */
    ScDeadline grows_from;
};

static void task_free(void *data)
{
    ScTask *task = data;

    sc_json_unref(task->request);
    g_free(task);
}

static void task_finish(ScTask *task, const ScJson *result, const GError *error)
{
    task->handlers->done(result, error, task->worker != NULL, task->user_data);
    task_free(task);
}

static void worker_stop(Worker *worker)
{
    if (worker->lifeline < 0)
        return;
    close(worker->lifeline);
    worker->lifeline = -1;
    shutdown(worker->socket, SHUT_WR);
}

/* Stops the worker, waits for it to exit and frees it. Returns its wait status. */
static int worker_reap(Worker *worker)
{
    int status = 0;

    worker_stop(worker);
    close(worker->socket);
    while (waitpid(worker->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    sc_lines_free(worker->lines);
    g_free(worker);
    return status;
}

static bool open_channels(int sockets[2], int lifeline[2], GError **error)
{
    if (!sc_platform_socket_pair(sockets))
        return sc_fail(error, SC_ERROR_FAILED, "%s", g_strerror(errno));
    if (g_unix_open_pipe(lifeline, FD_CLOEXEC, error))
        return true;
    close(sockets[0]);
    close(sockets[1]);
    return false;
}

static Worker *worker_start(const ScRuntime *runtime, GError **error)
{
    int sockets[2] = {-1, -1};
    int lifeline[2] = {-1, -1};
    GPid pid = 0;

    if (!open_channels(sockets, lifeline, error))
        return NULL;

    const char *const command[] = {runtime->program, SC_WORKER_ARGUMENT, NULL};
    const int sources[] = {sockets[1], lifeline[0]};
    const int targets[] = {SC_WORKER_SOCKET, SC_WORKER_LIFELINE};
    bool started = g_spawn_async_with_pipes_and_fds(
        NULL, command, NULL, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, -1,
        -1, -1, sources, targets, G_N_ELEMENTS(sources), &pid, NULL, NULL, NULL, error);

    close(sockets[1]);
    close(lifeline[0]);
    if (!started) {
        close(sockets[0]);
        close(lifeline[1]);
        return NULL;
    }

    Worker *worker = g_new(Worker, 1);
    g_autoptr(ScJson) settings = sc_worker_settings(runtime);

    *worker = (Worker){pid, sockets[0], lifeline[1], sc_lines_new(sockets[0], G_MAXSSIZE)};
    worker->looked_at = g_get_monotonic_time();
    sc_worker_send(worker->socket, settings);
    return worker;
}

ScPool *sc_pool_new(const ScRuntime *runtime)
{
    ScPool *pool = g_new(ScPool, 1);

    *pool = (ScPool){runtime, g_ptr_array_new(), G_QUEUE_INIT, g_get_num_processors() + 1};
    return pool;
}

void sc_pool_free(ScPool *pool)
{
    /* All are told first, so that they stop side by side. */
    for (guint i = 0; i < pool->workers->len; i++)
        worker_stop(pool->workers->pdata[i]);
    for (guint i = 0; i < pool->workers->len; i++) {
        Worker *worker = pool->workers->pdata[i];

        g_clear_pointer(&worker->task, task_free);
        worker_reap(worker);
    }
    g_ptr_array_unref(pool->workers);
    g_queue_clear_full(&pool->queued, task_free);
    g_free(pool);
}

ScTask *sc_pool_submit(ScPool *pool, const ScAction *action, const ScJson *arguments,
                       const ScTaskHandlers *handlers, void *user_data)
{
    ScTask *task = g_new(ScTask, 1);

    *task = (ScTask){sc_json_new_object(), handlers, user_data};
    sc_json_set_string(task->request, "action", action->name);
    sc_json_set(task->request, "arguments", arguments);
    if (handlers->rows)
        sc_json_set_boolean(task->request, "stream", true);
    sc_task_set_caller(task, pool->runtime->caller, pool->runtime->only_sites);
    g_queue_push_tail(&pool->queued, task);
    return task;
}

void sc_task_set_caller(ScTask *task, const char *caller, char **sites)
{
    sc_json_set_string(task->request, "caller", caller);
    if (sites)
        sc_json_set_strv(task->request, "sites", (const char *const *)sites);
}

guint sc_pool_worker_count(const ScPool *pool)
{
    return pool->workers->len;
}

void sc_task_cancel(ScTask *task)
{
    task->cancelled = true;
    if (task->worker)
        worker_stop(task->worker);
}

static bool is_idle(const Worker *worker)
{
    return !worker->task && worker->lifeline >= 0;
}

/* The oldest idle worker has the warmest connections, and using it lets the others retire. One
 * that has died meanwhile fails the send, and the task goes to the next. */
static bool give_to_idle_worker(ScPool *pool, ScTask *task)
{
    for (guint i = 0; i < pool->workers->len; i++) {
        Worker *worker = pool->workers->pdata[i];

        if (is_idle(worker) && sc_worker_send(worker->socket, task->request)) {
            worker->task = task;
            worker->quick_until = sc_deadline_after(QUICK_TASK_MS);
            task->worker = worker;
            return true;
        }
    }
    return false;
}

/* Past its usual size the pool grows by one worker at a time, and only while tasks are slow. */
static bool may_grow(const ScPool *pool)
{
    if (pool->workers->len >= SC_MAX_WORKERS)
        return false;
    if (pool->workers->len < pool->usual_size)
        return true;
    for (guint i = 0; i < pool->workers->len; i++) {
        if (!((const Worker *)pool->workers->pdata[i])->ready)
            return false;
    }
    return sc_deadline_passed(pool->grows_from);
}

/* Gives the task to a worker. Returns false with no error if it has to wait for one. */
static bool start_task(ScPool *pool, ScTask *task, GError **error)
{
    if (task->cancelled)
        return sc_fail(error, SC_ERROR_CANCELLED, "cancelled before it began");
    if (give_to_idle_worker(pool, task))
        return true;
    if (!may_grow(pool))
        return false;

    Worker *worker = worker_start(pool->runtime, error);

    if (!worker) {
        g_prefix_error(error, "cannot start a worker process: ");
        return false;
    }
    g_ptr_array_add(pool->workers, worker);
    return give_to_idle_worker(pool, task) ||
           sc_fail(error, SC_ERROR_FAILED, "a worker process ended as it started");
}

/* Starts as many queued tasks as there are workers for. Returns true if one failed to start, and so
 * has finished. */
static bool start_queued(ScPool *pool)
{
    bool ended = false;

    while (!g_queue_is_empty(&pool->queued)) {
        ScTask *task = g_queue_peek_head(&pool->queued);
        g_autoptr(GError) error = NULL;

        if (!start_task(pool, task, &error) && !error)
            break;
        g_queue_pop_head(&pool->queued);
        if (error) {
            task_finish(task, NULL, error);
            ended = true;
        }
    }
    return ended;
}

/* Stops the workers that have been idle too long. Returns `timeout_ms`, shortened to when the next
 * one will have been. */
static int retire_idle(ScPool *pool, int timeout_ms)
{
    bool kept_one = false;

    for (guint i = 0; i < pool->workers->len; i++) {
        Worker *worker = pool->workers->pdata[i];
        int remaining = sc_deadline_remaining_ms(worker->idle_until);

        if (!is_idle(worker))
            continue;
        if (kept_one && remaining == 0)
            worker_stop(worker);
        else if (kept_one && (timeout_ms < 0 || remaining < timeout_ms))
            timeout_ms = remaining;
        kept_one = true;
    }
    return timeout_ms;
}

static bool was_mostly_awake(Worker *worker)
{
    const Worker before = *worker;

    worker->awake = sc_platform_awake_microseconds(worker->pid);
    worker->looked_at = g_get_monotonic_time();
    return worker->awake - before.awake > (worker->looked_at - before.looked_at) / 2;
}

/* `message` is NULL if it could not be read. */
static void take_result(ScPool *pool, Worker *worker, const ScJson *message)
{
    ScTask *task = g_steal_pointer(&worker->task);
    g_autoptr(GError) error = NULL;

    if (!message)
        sc_fail(&error, SC_ERROR_LIMIT, "the worker's result is cut off or nested too deeply");
    if (!sc_deadline_passed(worker->quick_until) ||
        (!g_queue_is_empty(&pool->queued) && was_mostly_awake(worker)))
        pool->grows_from = sc_deadline_after(GROWTH_PAUSE_MS);
    worker->idle_until = sc_deadline_after(IDLE_WORKER_MS);
    /* After a message that was lost, the rest of that task's must not pass for the next one's. */
    if (!message)
        worker_stop(worker);
    task_finish(task, sc_json_get(message, "result"), error);
}

static void take_report(const ScTask *task, const char *kind, const ScJson *value)
{
    const ScTaskHandlers *handlers = task->handlers;

    if (sc_text_equal(kind, "progress") && handlers->progress) {
        handlers->progress(sc_json_string(value), task->user_data);
    } else if (sc_text_equal(kind, "rows")) {
        handlers->rows(value, task->user_data);
    } else if (sc_text_equal(kind, "columns") && handlers->columns) {
        g_auto(GStrv) names = sc_json_to_strv(value);

        handlers->columns((const char *const *)names, task->user_data);
    }
}

static void take_message(ScPool *pool, Worker *worker, GBytes *line)
{
    g_autoptr(ScJson) message = sc_json_parse_bytes(line, NULL);
    const char *kind = message ? sc_json_key_at(message, 0) : "result";
    const ScJson *value = sc_json_get(message, kind);

    if (sc_text_equal(kind, "ready"))
        worker->ready = true;
    else if (sc_text_equal(kind, "trace"))
        sc_context_trace(pool->runtime->context, "%s", sc_json_string(value));
    else if (worker->task && sc_text_equal(kind, "result"))
        take_result(pool, worker, message);
    else if (worker->task)
        take_report(worker->task, kind, value);
}

/* Removes a worker whose process has ended, and fails the task that it had. */
static void remove_worker(ScPool *pool, Worker *worker)
{
    ScTask *task = worker->task;
    g_autoptr(GError) error = NULL;

    g_ptr_array_remove(pool->workers, worker);

    int status = worker_reap(worker);

    if (!task)
        return;
    if (task->cancelled)
        sc_fail(&error, SC_ERROR_CANCELLED, "cancelled");
    else
        sc_fail(&error, SC_ERROR_FAILED, "the worker process ended before it answered (%s)",
                WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "it exited");
    task_finish(task, NULL, error);
}

static void read_worker(ScPool *pool, Worker *worker)
{
    bool alive = sc_lines_fill(worker->lines);

    for (GBytes *line; sc_lines_next(worker->lines, &line); g_bytes_unref(line))
        take_message(pool, worker, line);
    if (!alive)
        remove_worker(pool, worker);
}

bool sc_pool_wait(ScPool *pool, int descriptor, int timeout_ms)
{
    struct pollfd watched[SC_MAX_WORKERS + 1];
    int wait_ms = start_queued(pool) ? 0 : retire_idle(pool, timeout_ms);
    guint count = pool->workers->len;

    if (!g_queue_is_empty(&pool->queued) && (wait_ms < 0 || wait_ms > GROWTH_PAUSE_MS))
        wait_ms = GROWTH_PAUSE_MS;
    for (guint i = 0; i < count; i++)
        watched[i] = (struct pollfd){((Worker *)pool->workers->pdata[i])->socket, POLLIN};
    watched[count] = (struct pollfd){descriptor, POLLIN};
    if (poll(watched, count + 1, wait_ms) <= 0)
        return false;

    /* Backwards, because a worker that has ended is removed. */
    for (guint i = count; i-- > 0;) {
        if (watched[i].revents)
            read_worker(pool, pool->workers->pdata[i]);
    }
    return watched[count].revents != 0;
}
