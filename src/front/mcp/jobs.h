/* Tool calls in progress. A call that outlasts the client's patience goes on as a job, whose result
 * is collected later. Every asker given here is answered once, or dropped. */
#pragma once

#include "action/pool.h"
#include "mcp/grant.h"

typedef struct ScJobs ScJobs;

typedef struct {
    const ScJson *result;
    /* What was called; NULL if the call was refused or is still pending. */
    const ScTool *tool;
    const ScJson *arguments;
    const GError *refusal; /* why no work was begun, or NULL */
} ScOutcome;

/* Only `answer` is required. */
typedef struct {
    void (*answer)(const ScOutcome *outcome, void *data);
    void (*drop)(void *data);
    void (*progress)(const char *text, void *data);
    /* An asker that has these gets the rows as they come, and waits for as long as they take. */
    void (*rows)(const ScJson *rows, void *data);
    void (*columns)(const char *const *names, void *data);
    bool joins; /* it shares the work of an identical call that is running */
} ScAskerHandlers;

typedef struct {
    const ScAskerHandlers *handlers;
    void *data;
} ScAsker;

typedef struct {
    gint64 patience_ms; /* how long an asker waits before it is told that its job is pending */
    guint max_running;  /* further calls are refused with SC_ERROR_RATE; 0 for no limit */
    /* If set, it hears of each job that ends, whether or not anyone waits for it. */
    void (*observe)(const ScOutcome *outcome, void *data);
    void *observer;
} ScJobOptions;

ScJobs *sc_jobs_new(const ScRuntime *runtime, const ScJobOptions *options);

/* Stops what still runs, and waits for the workers to exit. */
void sc_jobs_free(ScJobs *jobs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScJobs, sc_jobs_free)

/* Answers the asker, now or from sc_jobs_wait(). The tool runs in a worker, held to the grant,
 * unless it is get_job. */
void sc_jobs_call(ScJobs *jobs, ScAsker asker, const ScGrant *grant, const ScTool *tool,
                  const ScJson *arguments);

/* Drops the askers that `matches` picks. Their work stops too if its effect is at most `stops`,
 * unless another asker waits for it or a client has been given its job id. */
void sc_jobs_drop(ScJobs *jobs, bool (*matches)(const ScAsker *asker, const void *key),
                  const void *key, ScToolEffect stops);

/* Asks all work to stop; the askers get their answers as it does. */
void sc_jobs_cancel_all(ScJobs *jobs);

/* The numbers of askers that are owed an answer, of unfinished jobs, and of worker processes. */
guint sc_jobs_waiting(const ScJobs *jobs);
guint sc_jobs_running(const ScJobs *jobs);
guint sc_jobs_workers(const ScJobs *jobs);

/* Waits as sc_pool_wait() does, then gives the answers that have become due. */
bool sc_jobs_wait(ScJobs *jobs, int descriptor, int timeout_ms);
