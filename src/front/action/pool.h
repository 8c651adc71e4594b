/* Runs actions in worker processes, which gives concurrency, cancellation and crash isolation with
 * no threads. Workers start on demand and stay, with their connections warm. */
#pragma once

#include "action/action.h"

#define SC_MAX_WORKERS 32

typedef struct ScPool ScPool;
typedef struct ScTask ScTask;

typedef struct {
    void (*progress)(const char *text, void *user_data); /* may be NULL */
    /* Called once, from sc_pool_wait(), after which the task is freed. It gets the action's result,
     * or else an error that says why there is none. `began` is whether a worker was given the task,
     * and so may have acted on it. */
    void (*done)(const ScJson *result, const GError *error, bool began, void *user_data);
    /* A task that has these gives them its rows as they come, as a context's callbacks get them. */
    void (*rows)(const ScJson *rows, void *user_data);
    void (*columns)(const char *const *names, void *user_data);
} ScTaskHandlers;

/* Workers run the runtime's `program` with its settings. The runtime must outlive the pool. */
ScPool *sc_pool_new(const ScRuntime *runtime);

/* Stops the workers and waits for them to exit. Unfinished tasks get no call of `done`. */
void sc_pool_free(ScPool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScPool, sc_pool_free)

/* Queues a task; it starts in sc_pool_wait(). */
ScTask *sc_pool_submit(ScPool *pool, const ScAction *action, const ScJson *arguments,
                       const ScTaskHandlers *handlers, void *user_data);

/* Gives a task that has not started these in place of the runtime's `caller` and `only_sites`. */
void sc_task_set_caller(ScTask *task, const char *caller, char **sites);

/* Asks the task to stop. It still ends with a call of `done`. */
void sc_task_cancel(ScTask *task);

guint sc_pool_worker_count(const ScPool *pool);

/* Starts queued tasks, then waits for a message from a worker, for `descriptor` (-1 for none) to be
 * readable, for a signal, or for `timeout_ms` (-1 for no limit). Returns whether `descriptor` is
 * readable. */
bool sc_pool_wait(ScPool *pool, int descriptor, int timeout_ms);
