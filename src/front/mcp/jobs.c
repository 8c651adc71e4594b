#include "mcp/jobs.h"

#include "action/arguments.h"
#include "action/run.h"
#include "action/view.h"
#include "base/clock.h"
#include "base/deadline.h"
#include "base/text.h"
#include "view/failure.h"

#define FINISHED_JOB_LIFETIME_MS (15 * SC_MINUTE_MS)
#define MAX_FINISHED_JOBS 256
#define RETRY_WHEN_FULL_MS SC_SECOND_MS

typedef struct {
    ScJobs *jobs;
    const ScTool *tool;
    ScJson *arguments;
    char *owner;
    char *key;        /* equal for identical calls; NULL if none may join */
    char *id;         /* NULL until a client has been told of the job */
    char *progress;   /* the latest progress message */
    ScTask *task;     /* NULL once finished */
    GQueue waiters;   /* of Waiter */
    ScJson *result;   /* once finished */
    ScDeadline until; /* when a finished job is forgotten */
} Job;

typedef struct {
    ScAsker asker;
    Job *job;
    ScDeadline until;
} Waiter;

struct ScJobs {
    ScPool *pool;
    ScJobOptions options;
    GHashTable *running;  /* the set of unfinished jobs, which it owns */
    GHashTable *joinable; /* the running jobs that an identical call may join, by key */
    GQueue finished;      /* of Job, oldest first */
    GQueue waiters;       /* of every job, oldest first */
};

static void job_free(void *data)
{
    Job *job = data;

    g_clear_pointer(&job->result, sc_json_unref);
    sc_json_unref(job->arguments);
    g_free(job->owner);
    g_free(job->key);
    g_free(job->id);
    g_free(job->progress);
    g_free(job);
}

/* Frees the waiter and returns its asker, which is still owed an answer. */
static ScAsker stop_waiting(Waiter *waiter)
{
    ScAsker asker = waiter->asker;

    g_queue_remove(&waiter->job->jobs->waiters, waiter);
    g_queue_remove(&waiter->job->waiters, waiter);
    g_free(waiter);
    return asker;
}

static void drop(Waiter *waiter)
{
    ScAsker asker = stop_waiting(waiter);

    if (asker.handlers->drop)
        asker.handlers->drop(asker.data);
}

static void answer(ScAsker asker, const ScOutcome *outcome)
{
    asker.handlers->answer(outcome, asker.data);
}

static ScOutcome outcome_of(const Job *job)
{
    return (ScOutcome){job->result, job->tool, job->arguments};
}

ScJobs *sc_jobs_new(const ScRuntime *runtime, const ScJobOptions *options)
{
    ScJobs *jobs = g_new(ScJobs, 1);

    *jobs = (ScJobs){
        .pool = sc_pool_new(runtime),
        .options = *options,
        .running = g_hash_table_new_full(NULL, NULL, job_free, NULL),
        .joinable = g_hash_table_new(g_str_hash, g_str_equal),
    };
    return jobs;
}

void sc_jobs_free(ScJobs *jobs)
{
    sc_pool_free(jobs->pool);
    while (!g_queue_is_empty(&jobs->waiters))
        drop(g_queue_peek_head(&jobs->waiters));
    g_hash_table_unref(jobs->joinable);
    g_hash_table_unref(jobs->running);
    g_queue_clear_full(&jobs->finished, job_free);
    g_free(jobs);
}

static void end_joining(Job *job)
{
    if (job->key && g_hash_table_lookup(job->jobs->joinable, job->key) == job)
        g_hash_table_remove(job->jobs->joinable, job->key);
}

static gboolean only_reads(void *key G_GNUC_UNUSED, void *job, void *unused G_GNUC_UNUSED)
{
    return ((const Job *)job)->tool->effect <= SC_TOOL_READS;
}

static void on_progress(const char *text, void *data)
{
    Job *job = data;

    g_free(job->progress);
    job->progress = g_strdup(text);
    for (GList *link = job->waiters.head; link; link = link->next) {
        const ScAsker *asker = &((const Waiter *)link->data)->asker;

        if (asker->handlers->progress)
            asker->handlers->progress(text, asker->data);
    }
}

/* A job that streams has one asker, until that is dropped. */
static void on_rows(const ScJson *rows, void *data)
{
    const Waiter *waiter = g_queue_peek_head(&((Job *)data)->waiters);

    if (waiter)
        waiter->asker.handlers->rows(rows, waiter->asker.data);
}

static void on_columns(const char *const *names, void *data)
{
    const Waiter *waiter = g_queue_peek_head(&((Job *)data)->waiters);

    if (waiter)
        waiter->asker.handlers->columns(names, waiter->asker.data);
}

/* Returns the result of a job whose worker gave none. A write that a worker had may have been
 * sent. */
static ScJson *failure_without_result(const Job *job, const GError *error, bool began)
{
    if (job->tool->effect != SC_TOOL_WRITES)
        return sc_action_failure(&job->tool->action, error);

    ScFailure details = {
        .site = sc_json_get_string(job->arguments, "site"),
        .operation = sc_json_get_string(job->arguments, "op"),
        .write = true,
        .may_have_run = began,
    };
    ScJson *result = sc_failure_new(error, &details);

    sc_json_set_string(result, "write", began ? "may_have_applied" : "not_sent");
    return result;
}

static void on_done(const ScJson *result, const GError *error, bool began, void *data)
{
    Job *job = data;
    ScJobs *jobs = job->jobs;

    job->task = NULL;
    job->result = result ? sc_json_ref(result) : failure_without_result(job, error, began);
    job->until = sc_deadline_after(FINISHED_JOB_LIFETIME_MS);
    end_joining(job);
    /* A read that began before this change may be out of date, so later calls must not join it. */
    if (job->tool->effect > SC_TOOL_READS)
        g_hash_table_foreach_remove(jobs->joinable, only_reads, NULL);

    ScOutcome outcome = outcome_of(job);

    if (jobs->options.observe)
        jobs->options.observe(&outcome, jobs->options.observer);
    while (!g_queue_is_empty(&job->waiters))
        answer(stop_waiting(g_queue_peek_head(&job->waiters)), &outcome);

    g_hash_table_steal(jobs->running, job);
    if (job->id)
        g_queue_push_tail(&jobs->finished, job);
    else
        job_free(job);
}

static void wait_for(Job *job, ScAsker asker)
{
    Waiter *waiter = g_new(Waiter, 1);

    *waiter = (Waiter){asker, job, sc_deadline_after(job->jobs->options.patience_ms)};
    g_queue_push_tail(&job->waiters, waiter);
    g_queue_push_tail(&job->jobs->waiters, waiter);
}

static char *call_key(const ScGrant *grant, const ScTool *tool, const ScJson *arguments)
{
    /* Two sign-ins to one site count as the same call, whichever mode they ask for. */
    g_autofree char *identity = tool == &sc_tool_login
                                    ? g_ascii_strdown(sc_json_get_string(arguments, "site"), -1)
                                    : sc_json_to_canonical(arguments);

    return g_strconcat(tool->action.name, " ", identity, " ", grant->owner, NULL);
}

static bool check_room(const ScJobs *jobs, GError **error)
{
    guint most = jobs->options.max_running;

    if (most == 0 || sc_jobs_running(jobs) < most)
        return true;
    sc_fail(error, SC_ERROR_RATE, "the server is full, with %u calls in progress", most);
    return sc_advise(error, "nothing was sent; try again in a moment");
}

static Job *start_or_join(ScJobs *jobs, ScAsker asker, const ScGrant *grant, const ScTool *tool,
                          const ScJson *arguments, GError **error)
{
    static const ScTaskHandlers whole = {on_progress, on_done};
    static const ScTaskHandlers streamed = {on_progress, on_done, on_rows, on_columns};
    g_autofree char *key = asker.handlers->joins ? call_key(grant, tool, arguments) : NULL;
    Job *job = key ? g_hash_table_lookup(jobs->joinable, key) : NULL;

    if (job || !check_room(jobs, error))
        return job;
    job = g_new(Job, 1);
    *job = (Job){jobs, tool, sc_json_ref(arguments), g_strdup(grant->owner), g_steal_pointer(&key)};
    job->task = sc_pool_submit(jobs->pool, &tool->action, arguments,
                               asker.handlers->rows ? &streamed : &whole, job);
    sc_task_set_caller(job->task, grant->owner, grant->sites);
    g_hash_table_add(jobs->running, job);
    if (job->key)
        g_hash_table_insert(jobs->joinable, job->key, job);
    return job;
}

static gboolean has_id(void *job, void *unused G_GNUC_UNUSED, void *id)
{
    return sc_text_equal(((const Job *)job)->id, id);
}

static Job *find_job(ScJobs *jobs, const ScGrant *grant, const char *id, GError **error)
{
    Job *job = g_hash_table_find(jobs->running, has_id, (void *)id);

    for (GList *link = jobs->finished.head; link && !job; link = link->next)
        job = has_id(link->data, NULL, (void *)id) ? link->data : NULL;
    if (job && g_strcmp0(job->owner, grant->owner) != 0)
        job = NULL;
    if (!job) {
        sc_fail(error, SC_ERROR_UNKNOWN,
                "there is no such job: one is kept for 15 minutes, and ends with its server");
        sc_advise(error, "repeat the call if it was a read; after a write, check the site first");
    }
    return job;
}

static void refuse(ScAsker asker, const ScTool *tool, const GError *error)
{
    g_autoptr(ScJson) failure = sc_action_failure(&tool->action, error);

    sc_json_set_string(failure, "write", tool->effect == SC_TOOL_WRITES ? "not_sent" : NULL);
    if (sc_error_code(error) == SC_ERROR_RATE)
        sc_json_set_integer(failure, "retryAfterMs", RETRY_WHEN_FULL_MS);
    answer(asker, &(ScOutcome){failure, .refusal = error});
}

void sc_jobs_call(ScJobs *jobs, ScAsker asker, const ScGrant *grant, const ScTool *tool,
                  const ScJson *arguments)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(ScJson) checked =
        sc_arguments_check(tool->action.arguments, arguments, SC_SPELL_AS_KEY, &error);
    Job *job = NULL;

    if (checked && tool->action.viewed)
        sc_view_cap_by_default(checked);
    if (checked && sc_grant_check(grant, tool, checked, &error))
        job = tool == &sc_tool_get_job
                  ? find_job(jobs, grant, sc_json_get_string(checked, "job"), &error)
                  : start_or_join(jobs, asker, grant, tool, checked, &error);
    if (!job) {
        refuse(asker, tool, error);
    } else if (job->result) {
        ScOutcome outcome = outcome_of(job);

        answer(asker, &outcome);
    } else {
        wait_for(job, asker);
    }
}

static void cancel_job(Job *job)
{
    end_joining(job);
    sc_task_cancel(job->task);
}

void sc_jobs_drop(ScJobs *jobs, bool (*matches)(const ScAsker *asker, const void *key),
                  const void *key, ScToolEffect stops)
{
    for (GList *link = jobs->waiters.head; link;) {
        Waiter *waiter = link->data;
        Job *job = waiter->job;

        link = link->next;
        if (!matches(&waiter->asker, key))
            continue;
        drop(waiter);
        if (!job->id && g_queue_is_empty(&job->waiters) && job->tool->effect <= stops)
            cancel_job(job);
    }
}

void sc_jobs_cancel_all(ScJobs *jobs)
{
    GHashTableIter running;

    g_hash_table_iter_init(&running, jobs->running);
    for (void *job; g_hash_table_iter_next(&running, &job, NULL);)
        cancel_job(job);
}

guint sc_jobs_waiting(const ScJobs *jobs)
{
    return jobs->waiters.length;
}

guint sc_jobs_running(const ScJobs *jobs)
{
    return g_hash_table_size(jobs->running);
}

guint sc_jobs_workers(const ScJobs *jobs)
{
    return sc_pool_worker_count(jobs->pool);
}

static void answer_pending(Waiter *waiter)
{
    Job *job = waiter->job;
    g_autoptr(ScJson) result = sc_json_new_object();

    /* The id is random, so that one from an earlier server cannot name another job. */
    if (!job->id)
        job->id = g_strdup_printf("j%08x%04x", g_random_int(), g_random_int() & G_MAXUINT16);
    sc_json_set_boolean(result, "ok", false);
    sc_json_set_string(result, "class", "pending");
    sc_json_set_string(result, "job", job->id);
    sc_json_set_string(result, "progress", job->progress);
    sc_json_set_string(result, "next", "it is still running: call get_job with this job");

    ScJson *next_call = sc_json_set_object(result, "nextCall");

    sc_json_set_string(next_call, "tool", sc_tool_get_job.action.name);
    sc_json_set_string(sc_json_set_object(next_call, "args"), "job", job->id);
    answer(stop_waiting(waiter), &(ScOutcome){result});
}

static void end_patience(Waiter *waiter)
{
    Job *job = waiter->job;

    if (waiter->asker.handlers->rows)
        wait_for(job, stop_waiting(waiter));
    else
        answer_pending(waiter);
}

static void forget_old_jobs(ScJobs *jobs)
{
    for (Job *oldest; (oldest = g_queue_peek_head(&jobs->finished));) {
        if (jobs->finished.length <= MAX_FINISHED_JOBS && !sc_deadline_passed(oldest->until))
            return;
        job_free(g_queue_pop_head(&jobs->finished));
    }
}

bool sc_jobs_wait(ScJobs *jobs, int descriptor, int timeout_ms)
{
    Waiter *oldest = g_queue_peek_head(&jobs->waiters);
    int due_ms = oldest ? sc_deadline_remaining_ms(oldest->until) : timeout_ms;
    bool readable = sc_pool_wait(jobs->pool, descriptor, MIN(due_ms, timeout_ms));

    while ((oldest = g_queue_peek_head(&jobs->waiters)) && sc_deadline_passed(oldest->until))
        end_patience(oldest);
    forget_old_jobs(jobs);
    return readable;
}
