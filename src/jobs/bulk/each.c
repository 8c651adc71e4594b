#include "bulk/each.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/text.h"
#include "bulk/progress.h"
#include "call/call.h"
#include "call/files.h"
#include "dataset/inputs.h"
#include "spec/site.h"
#include "store/kept.h"
#include "store/spool.h"
#include "view/failure.h"
#include "view/flat.h"

#define BLOCK_BYTES (64 * SC_KIB)
#define MAX_WARNINGS 10

typedef struct {
    ScRuntime *runtime;
    ScGather *gather;
    const ScEachPlan *plan;
    ScSpool *inputs; /* of {row, args, failure} */
    GChecksum *digest;
    ScJournal *journal;
    ScJson *witness;  /* arguments with which the site has answered */
    ScJson *rows;     /* unless the context takes them */
    ScJson *warnings; /* as the keys of an object */
    ScJson *stop;     /* the failed result that ended the run early */
    ScProgress progress;
    GError *error;
} Each;

static void each_clear(Each *each)
{
    sc_spool_free(each->inputs);
    g_checksum_free(each->digest);
    sc_journal_close(each->journal);
    sc_json_unref(each->witness);
    sc_json_unref(each->rows);
    sc_json_unref(each->warnings);
    sc_json_unref(each->stop);
    sc_progress_clear(&each->progress);
    g_clear_error(&each->error);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Each, each_clear)

static void keep_input(const ScInput *input, void *data)
{
    Each *each = data;
    g_autoptr(ScJson) entry = sc_json_new_object();
    g_autoptr(ScJson) failure = input->fault ? sc_failure_new(input->fault, NULL) : NULL;

    sc_json_set(entry, "row", input->row);
    sc_json_set(entry, "args", input->arguments);
    sc_json_set(entry, "failure", failure);
    if (!each->error)
        sc_spool_add(each->inputs, entry, &each->error);
}

/* Fills the block unless the file ends, so that the first has the header even from a slow pipe. */
static ssize_t read_block(int descriptor, char *block)
{
    size_t length = 0;
    ssize_t count = 0;

    while (length < BLOCK_BYTES &&
           (count = read(descriptor, block + length, BLOCK_BYTES - length)) > 0)
        length += (size_t)count;
    return count < 0 ? -1 : (ssize_t)length;
}

static bool read_inputs(Each *each, GError **error)
{
    bool is_piped = sc_text_equal(each->plan->path, "-");
    int descriptor = is_piped ? STDIN_FILENO : open(each->plan->path, O_RDONLY | O_CLOEXEC);
    g_autoptr(ScInputs) inputs = sc_inputs_new(sc_gather_operation(each->gather)->params,
                                               each->plan->fixed, keep_input, each);
    g_autofree char *block = g_malloc(BLOCK_BYTES);
    ssize_t length = descriptor < 0 ? -1 : read_block(descriptor, block);
    bool is_empty = length == 0 && !is_piped; /* as a failed export leaves it */

    for (; length > 0 && sc_inputs_feed(inputs, block, (size_t)length, error);
         length = read_block(descriptor, block))
        g_checksum_update(each->digest, (const guchar *)block, length);
    if (length < 0) {
        sc_fail(error, SC_ERROR_INPUT, "%s", g_strerror(errno));
        sc_advise(error, "check the file's path and permissions");
    }
    if (descriptor >= 0 && !is_piped)
        close(descriptor);
    if (is_empty)
        sc_fail(error, SC_ERROR_INPUT, "the file is empty, without even a header");
    else if (length == 0 && sc_inputs_finish(inputs, error))
        return true;
    g_prefix_error(error, "%s: ", is_piped ? "standard input" : each->plan->path);
    return false;
}

static bool open_journal(Each *each, GError **error)
{
    g_autofree char *viewpoint = sc_gather_viewpoint(each->gather, error);

    if (!viewpoint)
        return false;

    ScStore *store = sc_runtime_store(each->runtime, NULL);
    const char *site = sc_gather_site(each->gather)->name;
    g_autofree char *name = g_strconcat("each ", viewpoint, g_checksum_get_string(each->digest),
                                        each->plan->identity, NULL);

    sc_kept_prune(store, site);
    each->journal =
        sc_journal_open(store, &(ScKeptName){site, sc_gather_operation(each->gather)->name, name},
                        each->plan->restarts, error);
    return each->journal;
}

/* A failure is the row's own if the site still answers what it answered before. Otherwise all the
 * rows to come would fail too, and are better left for later. */
static bool is_own_failure(const Each *each, const ScJson *result)
{
    const char *class = sc_json_get_string(result, "class");
    const ScOperation *op = sc_gather_operation(each->gather);

    if (sc_text_equal(class, "input") || sc_text_equal(class, "refused"))
        return true;
    if (sc_text_equal(class, "rate"))
        return false;

    g_autoptr(ScJson) examples = sc_operation_examples(op);
    g_autoptr(ScJson) probe =
        sc_call(each->runtime, sc_gather_site(each->gather)->name, op->name,
                each->witness ? each->witness : examples, &(ScCallOptions){.patient = true});

    return sc_json_get_boolean(probe, "ok") ||
           sc_text_equal(sc_json_get_string(probe, "class"), "input");
}

static bool add_row(const ScGathered *gathered, void *record, G_GNUC_UNUSED GError **error)
{
    sc_json_append(sc_json_get(record, "rows"), gathered->row);
    return true;
}

static void note_remark(Each *each, const char *text)
{
    if (text && sc_json_length(each->warnings) < MAX_WARNINGS)
        sc_json_set_null(each->warnings, text);
}

/* What a single call would have said beside its rows is said once, at the end. */
static void note_remarks(Each *each, const ScJson *result)
{
    const ScJson *warnings = sc_json_get(result, "warnings");

    for (size_t i = 0; i < sc_json_length(warnings); i++)
        note_remark(each, sc_json_string(sc_json_at(warnings, i)));
    if (sc_json_get_boolean(result, "ok"))
        note_remark(each, sc_json_get_string(result, "reason"));
    if (sc_json_get_boolean(result, "hasMore"))
        note_remark(each, "some inputs have more pages; --all follows them");
}

/* Returns the record of one input, {rows, failure, isRead}, or NULL if the run must stop. */
static ScJson *ask(Each *each, const ScJson *input)
{
    g_autoptr(ScJson) arguments = sc_json_copy(each->plan->fixed);
    g_autoptr(ScJson) record = sc_json_new_object();
    ScGatherOutcome outcome = {0};

    sc_json_merge(arguments, sc_json_get(input, "args"));
    sc_json_set_array(record, "rows");

    g_autoptr(ScJson) result =
        sc_json_get(input, "failure")
            ? sc_json_ref(sc_json_get(input, "failure"))
            : sc_gather_run(each->gather, arguments, add_row, record, &outcome);
    bool is_cut = sc_json_get_boolean(result, "ok") && !outcome.is_whole && each->plan->wants_all;
    g_autoptr(ScJson) failure =
        sc_json_get_boolean(result, "ok") && !is_cut ? NULL : sc_row_failure(result);
    bool goes_on = outcome.is_read || is_own_failure(each, result);

    if (!sc_context_check(each->runtime->context, &each->error))
        return NULL;
    if (!goes_on) {
        each->stop = g_steal_pointer(&result);
        return NULL;
    }
    if (outcome.is_read) {
        sc_json_unref(each->witness);
        each->witness = g_steal_pointer(&arguments);
    }
    note_remarks(each, result);
    if (is_cut)
        sc_json_set_string(failure, "class", sc_class_name(SC_CLASS_ERROR));
    sc_json_set(record, "failure", failure);
    sc_json_set_boolean(record, "isRead", outcome.is_read && !is_cut);
    return g_steal_pointer(&record);
}

static ScJson *append_row(ScJson *rows, const ScJson *input)
{
    ScJson *row = sc_json_append_object(rows);

    sc_json_set(row, SC_INPUT_MEMBER, sc_json_get(input, "row"));
    return row;
}

/* An input that found nothing still has a row, so that none goes missing from the output. */
static bool hand_on(Each *each, const ScJson *input, const ScJson *record)
{
    const ScContext *context = each->runtime->context;
    const ScJson *found = sc_json_get(record, "rows");
    bool streams = context && context->rows;
    g_autoptr(ScJson) rows = streams ? sc_json_new_array() : sc_json_ref(each->rows);

    for (size_t i = 0; i < sc_json_length(found); i++) {
        ScJson *row = append_row(rows, input);

        if (sc_json_is(sc_json_at(found, i), SC_JSON_OBJECT))
            sc_json_merge(row, sc_json_at(found, i));
        else
            sc_json_set(row, "value", sc_json_at(found, i));
    }
    if (!sc_json_get_boolean(record, "isRead") || sc_json_length(found) == 0)
        sc_json_set(append_row(rows, input), SC_ERROR_MEMBER, sc_json_get(record, "failure"));
    return !streams || context->rows(rows, context->user_data);
}

/* Returns whether there may be more to do. */
static bool take_next(Each *each)
{
    g_autoptr(ScJson) input = sc_spool_next(each->inputs);
    g_autoptr(ScJson) record = input ? sc_journal_next(each->journal) : NULL;

    if (!input) {
        if (sc_spool_check(each->inputs, &each->error))
            sc_journal_discard(each->journal);
        return false;
    }
    each->progress.replayed += record != NULL;
    if (!record &&
        !((record = ask(each, input)) && sc_journal_add(each->journal, record, &each->error)))
        return false;
    if (!hand_on(each, input, record))
        return sc_fail(&each->error, SC_ERROR_CANCELLED, "the rows' reader has gone");
    sc_progress_count(&each->progress, each->runtime->context, sc_json_get(record, "failure"));
    return sc_context_check(each->runtime->context, &each->error);
}

static void report_stop(const Each *each, ScJson *result)
{
    g_autoptr(ScJson) cause =
        each->stop ? sc_json_ref(each->stop) : sc_failure_new(each->error, NULL);
    g_autoptr(ScJson) failure = sc_row_failure(cause);
    bool is_interrupted = each->error && sc_error_code(each->error) == SC_ERROR_CANCELLED;

    sc_json_set_boolean(result, "ok", false);
    sc_json_merge(result, failure);
    sc_json_set_printf(result, "reason", "stopped after %zu of %zu inputs: %s", each->progress.done,
                       each->progress.total, sc_json_get_string(cause, "reason"));
    sc_json_set_printf(result, "next", "%s%sthe same command goes on from there%s",
                       is_interrupted ? "" : sc_json_get_string(cause, "next"),
                       is_interrupted ? "" : "; ",
                       sc_text_equal(sc_json_get_string(cause, "class"), "auth")
                           ? ", or begins again if the login may be another account's"
                           : "");
    sc_json_set_boolean(result, "resumable", true);
}

static ScJson *report(const Each *each)
{
    g_auto(GStrv) warnings = sc_json_keys(each->warnings);
    ScJson *result = sc_json_new_object();

    sc_json_set_boolean(result, "ok", true);
    sc_json_set_string(result, "class", sc_class_name(SC_CLASS_OK));
    sc_json_set(result, "data", each->rows);
    sc_json_set_integer(result, "count", (gint64)each->progress.done);
    if (each->progress.replayed)
        sc_json_set_integer(result, "resumed", (gint64)each->progress.replayed);
    if (each->stop || each->error)
        report_stop(each, result);
    sc_progress_report(&each->progress, "inputs", result);
    if (*warnings)
        sc_json_set_strv(result, "warnings", (const char *const *)warnings);
    return result;
}

ScJson *sc_each_run(ScRuntime *runtime, ScGather *gather, const ScEachPlan *plan, GError **error)
{
    g_auto(Each) each = {runtime,
                         gather,
                         plan,
                         sc_spool_new(),
                         g_checksum_new(G_CHECKSUM_SHA256),
                         .rows = sc_json_new_array(),
                         .warnings = sc_json_new_object()};

    if (!sc_files_check_local(runtime, "each", error) || !read_inputs(&each, error) ||
        !open_journal(&each, error))
        return NULL;
    each.progress.total = sc_spool_count(each.inputs);
    while (!each.error && take_next(&each))
        continue;
    return report(&each);
}
