/* Tool calls in progress. A call that outlasts the client's patience goes on as a job, whose result
 * is collected later; the same call made meanwhile joins it. Every request given here is answered,
 * or dropped if it is cancelled. */
#pragma once

#include "action/pool.h"
#include "mcp/request.h"
#include "mcp/tools.h"

typedef struct ScJobs ScJobs;

/* A request waits `patience_ms` before it is told that its job is pending. */
ScJobs *sc_jobs_new(const ScRuntime *runtime, gint64 patience_ms, bool writes_allowed);

/* Stops what still runs, and waits for the workers to exit. */
void sc_jobs_free(ScJobs *jobs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScJobs, sc_jobs_free)

/* Takes over the request, and answers it now or from sc_jobs_wait(). The tool runs in a worker,
 * unless the same call is running already or the tool is get_job. */
void sc_jobs_call(ScJobs *jobs, ScRpcRequest *request, const ScTool *tool, const ScJson *arguments);

/* Drops the request with that id, unanswered. Its work stops too, unless another request waits for
 * it or a client has been given its job id. */
void sc_jobs_cancel_request(ScJobs *jobs, const ScJson *request_id);

/* Asks all work to stop; the requests get their answers as it does. */
void sc_jobs_cancel_all(ScJobs *jobs);

/* Returns the number of requests that are still owed an answer. */
guint sc_jobs_waiting(const ScJobs *jobs);

/* Waits as sc_pool_wait() does, then sends the answers that have become due. */
bool sc_jobs_wait(ScJobs *jobs, int descriptor, int timeout_ms);
