#include "action/batch.h"

#include "action/arguments.h"
#include "action/extras.h"
#include "action/pool.h"
#include "action/run.h"
#include "action/view.h"
#include "base/text.h"
#include "bulk/progress.h"
#include "call/call.h"
#include "spec/site.h"
#include "view/failure.h"

/* How soon a cancellation that comes with no signal is noticed. */
#define CANCEL_CHECK_MS 100

const ScArgument sc_batch_item_arguments[] = {
    {"id", SC_ARGUMENT_TEXT},
    {"site", SC_ARGUMENT_TEXT, .required = true},
    {"op", SC_ARGUMENT_TEXT, .required = true},
    {"args", SC_ARGUMENT_PAIRS},
    {0},
};

typedef struct {
    const ScJson *given;
    ScJson *arguments; /* for sc_batch_read; NULL for a bad item */
    ScTask *task;      /* while a worker has it */
    ScJson *result;
} Item;

typedef struct {
    ScRuntime *runtime;
    Item *items;
    size_t count;
    size_t delivered;
    ScJson *results; /* NULL when they go to the context's callback */
    bool all_ok;
    bool stopped;
} Batch;

static bool is_write(ScRuntime *runtime, const char *site_name, const char *operation_name)
{
    g_autoptr(ScSite) site = sc_runtime_load_site(runtime, site_name, NULL);
    const ScOperation *operation = site ? sc_site_find_operation(site, operation_name, NULL) : NULL;

    return operation && !operation->read_only;
}

static ScJson *run_read(ScRuntime *runtime, const ScJson *arguments, GError **error)
{
    ScFailure details = {sc_json_get_string(arguments, "site"),
                         sc_json_get_string(arguments, "op")};
    g_autoptr(ScJson) result = sc_extras_call(runtime, arguments, sc_json_get(arguments, "args"),
                                              &(ScCallOptions){0}, error);
    g_autoptr(GError) refusal = NULL;

    /* The call did not allow writes, so a write has failed without being sent. The spec is loaded
     * only then, which spares every successful read that cost. */
    if (!result || sc_json_get_boolean(result, "ok") ||
        !is_write(runtime, details.site, details.operation))
        return g_steal_pointer(&result);

    sc_fail(&refusal, SC_ERROR_INPUT, "writes are not batched");
    sc_advise(&refusal, "make this write in a call of its own");

    ScJson *refused = sc_failure_new(refusal, &details);

    sc_json_set_string(refused, "write", "not_sent");
    sc_json_set(refused, "ms", sc_json_get(result, "ms"));
    return refused;
}

const ScAction sc_batch_read = {
    .name = "batch read",
    .arguments = (const ScArgument[]){{.group = sc_batch_item_arguments},
                                      {.group = sc_extras_arguments},
                                      {.group = sc_view_arguments},
                                      {0}},
    .handler = run_read,
    .rows_key = "data",
    .viewed = true,
};

static bool is_id(const ScJson *value)
{
    return sc_json_is(value, SC_JSON_STRING) || sc_json_is(value, SC_JSON_NUMBER);
}

/* An item may hold secrets, so these messages do not quote it. */
static ScJson *check_item(const ScJson *given, GError **error)
{
    const ScJson *id = sc_json_get(given, "id");

    if (!sc_json_is(given, SC_JSON_OBJECT))
        sc_fail(error, SC_ERROR_INPUT,
                "the item is not a JSON object, whole and strict, on one line");
    else if (sc_json_type(id) != SC_JSON_NULL && !is_id(id))
        sc_fail(error, SC_ERROR_INPUT, "id must be a string or a number");
    else
        return sc_arguments_check(sc_batch_item_arguments, given, SC_SPELL_AS_KEY, error);
    return NULL;
}

static void prepare_item(Item *item, const ScJson *options)
{
    g_autoptr(GError) error = NULL;

    item->arguments = check_item(item->given, &error);
    if (item->arguments) {
        sc_json_set(item->arguments, "fields", sc_json_get(options, "fields"));
        sc_json_set(item->arguments, "maxChars", sc_json_get(options, "maxChars"));
        sc_extras_copy(item->arguments, options);
    } else {
        sc_advise(&error, "write each item as {\"site\":\"...\",\"op\":\"...\",\"args\":{...}}");
        item->result = sc_action_failure(NULL, error);
    }
}

/* Returns the item's result with its id, site and op in front. The default id is its
 * position. */
static ScJson *label_result(const Item *item, size_t position)
{
    const ScJson *id =
        sc_json_is(item->given, SC_JSON_NUMBER) ? item->given : sc_json_get(item->given, "id");
    ScJson *labelled = sc_json_new_object();

    if (is_id(id))
        sc_json_set(labelled, "id", id);
    else
        sc_json_set_integer(labelled, "id", (gint64)position + 1);
    sc_json_set_string(labelled, "site", sc_json_get_string(item->given, "site"));
    sc_json_set_string(labelled, "op", sc_json_get_string(item->given, "op"));
    sc_json_merge(labelled, item->result);
    return labelled;
}

/* Hands on the results that are ready, stopping at the first item that has none yet. */
static void deliver_finished(Batch *batch)
{
    const ScContext *context = batch->runtime->context;

    while (!batch->stopped && batch->delivered < batch->count &&
           batch->items[batch->delivered].result) {
        Item *item = &batch->items[batch->delivered];
        g_autoptr(ScJson) result = label_result(item, batch->delivered++);

        g_clear_pointer(&item->result, sc_json_unref);
        batch->all_ok &= sc_json_get_boolean(result, "ok");
        batch->stopped = !sc_row_hand_on(context, batch->results, result, NULL);
    }
}

/* Delivers what is ready, and returns whether there are more reads to make. */
static bool goes_on(Batch *batch)
{
    const ScContext *context = batch->runtime->context;

    deliver_finished(batch);
    return !batch->stopped && batch->delivered < batch->count && !sc_context_cancelled(context);
}

static void run_in_turn(Batch *batch)
{
    const ScContext *outer = batch->runtime->context;
    ScContext inner = outer ? *outer : (ScContext){0};

    /* The context's rows are the batch's results, not the rows of one read. */
    inner.rows = NULL;
    while (goes_on(batch)) {
        Item *item = &batch->items[batch->delivered];

        sc_context_progress(outer, "read %zu of %zu", batch->delivered + 1, batch->count);
        batch->runtime->context = &inner;
        item->result = sc_action_run(&sc_batch_read, batch->runtime, item->arguments);
        batch->runtime->context = outer;
    }
}

static void on_read_done(const ScJson *result, const GError *error, bool began G_GNUC_UNUSED,
                         void *data)
{
    Item *item = data;

    item->task = NULL;
    item->result = result ? sc_json_ref(result) : sc_action_failure(NULL, error);
}

/* Whether an earlier item for the same site has yet to finish. */
static bool waits_for_its_site(const Batch *batch, size_t position)
{
    const char *site = sc_json_get_string(batch->items[position].arguments, "site");

    for (size_t i = batch->delivered; i < position; i++) {
        const Item *earlier = &batch->items[i];

        if (!earlier->result &&
            sc_text_equal_ascii_case(sc_json_get_string(earlier->arguments, "site"), site))
            return true;
    }
    return false;
}

static gint64 count_running(const Batch *batch)
{
    gint64 running = 0;

    for (size_t i = batch->delivered; i < batch->count; i++)
        running += batch->items[i].task != NULL;
    return running;
}

static void run_side_by_side(Batch *batch, gint64 concurrency)
{
    static const ScTaskHandlers handlers = {.done = on_read_done};
    const ScContext *context = batch->runtime->context;
    g_autoptr(ScPool) pool = sc_pool_new(batch->runtime);

    while (goes_on(batch)) {
        gint64 room = concurrency - count_running(batch);

        for (size_t i = batch->delivered; room > 0 && i < batch->count; i++) {
            Item *item = &batch->items[i];

            if (item->result || item->task || waits_for_its_site(batch, i))
                continue;
            item->task = sc_pool_submit(pool, &sc_batch_read, item->arguments, &handlers, item);
            sc_context_progress(context, "read %zu of %zu", i + 1, batch->count);
            room--;
        }
        sc_pool_wait(pool, -1, CANCEL_CHECK_MS);
    }
    /* The callback may have stopped the batch; the reads that are under way still finish. */
    while (count_running(batch) > 0 && !sc_context_cancelled(context))
        sc_pool_wait(pool, -1, CANCEL_CHECK_MS);
}

static void batch_clear(Batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        g_clear_pointer(&batch->items[i].arguments, sc_json_unref);
        g_clear_pointer(&batch->items[i].result, sc_json_unref);
    }
    g_free(batch->items);
    g_clear_pointer(&batch->results, sc_json_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Batch, batch_clear)

ScJson *sc_batch_run(ScRuntime *runtime, const ScJson *items, size_t max_items,
                     const ScJson *options, GError **error)
{
    if (sc_json_length(items) > max_items) {
        sc_fail(error, SC_ERROR_INPUT, "the batch has more than %zu items", max_items);
        sc_advise(error, "split it into smaller batches; nothing was called");
        return NULL;
    }

    gint64 concurrency = sc_json_get_integer(options, "concurrency", 1);
    g_auto(Batch) batch = {runtime, g_new0(Item, sc_json_length(items)), sc_json_length(items),
                           .all_ok = true};

    if (!sc_view_check(options, error))
        return NULL;
    if (!runtime->context || !runtime->context->rows)
        batch.results = sc_json_new_array();
    for (size_t i = 0; i < batch.count; i++) {
        batch.items[i].given = sc_json_at(items, i);
        prepare_item(&batch.items[i], options);
    }
    if (concurrency > 1 && batch.count > 1 && runtime->program)
        run_side_by_side(&batch, concurrency);
    else
        run_in_turn(&batch);
    if (batch.delivered < batch.count && !sc_context_check(runtime->context, error))
        return NULL;

    ScJson *result = sc_json_new_object();

    sc_json_set_boolean(result, "ok", batch.all_ok);
    sc_json_set(result, "results", batch.results);
    return result;
}
