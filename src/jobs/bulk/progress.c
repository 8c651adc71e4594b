#include "bulk/progress.h"

#include "base/clock.h"
#include "view/flat.h"

#define PROGRESS_PAUSE_MS 200

static const char *const failure_keys[] = {"class", "reason", "retry", "next", NULL};

void sc_progress_clear(ScProgress *progress)
{
    sc_json_unref(progress->first_failure);
}

bool sc_row_hand_on(const ScContext *context, ScJson *rows, const ScJson *row, GError **error)
{
    bool streams = context && context->rows;
    g_autoptr(ScJson) taker = streams ? sc_json_new_array() : sc_json_ref(rows);

    sc_json_append(taker, row);
    return !streams || context->rows(taker, context->user_data) ||
           sc_fail(error, SC_ERROR_CANCELLED, "the rows' reader has gone");
}

ScJson *sc_row_failure(const ScJson *result)
{
    ScJson *failure = sc_json_new_object();

    sc_json_merge_keys(failure, result, failure_keys);
    return failure;
}

static char *time_left(const ScProgress *progress)
{
    gint64 timed = (gint64)(progress->done - progress->replayed) - 1;

    if (timed < 1)
        return g_strdup("");

    gint64 left_ms = (sc_clock_now() - progress->started_at) *
                     (gint64)(progress->total - progress->done) / timed;
    bool is_long = left_ms >= 2 * SC_MINUTE_MS;

    return g_strdup_printf(", about %" G_GINT64_FORMAT " %s left",
                           left_ms / (is_long ? SC_MINUTE_MS : SC_SECOND_MS) + 1,
                           is_long ? "min" : "s");
}

void sc_progress_count(ScProgress *progress, const ScContext *context, const ScJson *failure)
{
    progress->done++;
    progress->failed += failure != NULL;
    if (failure && !progress->first_failure)
        progress->first_failure = sc_json_ref(failure);
    if (progress->done <= progress->replayed + 1)
        progress->started_at = sc_clock_now();
    if (!sc_deadline_passed(progress->quiet_until))
        return;

    g_autofree char *left = time_left(progress);
    g_autofree char *failed =
        progress->failed ? g_strdup_printf(", %zu failed", progress->failed) : NULL;

    progress->quiet_until = sc_deadline_after(PROGRESS_PAUSE_MS);
    sc_context_progress(context, "%zu of %zu%s%s", progress->done, progress->total,
                        failed ? failed : "", left);
}

void sc_progress_report(const ScProgress *progress, const char *unit, ScJson *result)
{
    if (!progress->failed)
        return;
    sc_json_set_integer(result, "failed", (gint64)progress->failed);
    if (!sc_json_get_boolean(result, "ok"))
        return;
    sc_json_set_boolean(result, "ok", false);
    sc_json_merge_keys(result, progress->first_failure, failure_keys);
    sc_json_set_printf(result, "reason",
                       "%zu of %zu %s failed, as their " SC_ERROR_MEMBER " says; the first: %s",
                       progress->failed, progress->done, unit,
                       sc_json_get_string(progress->first_failure, "reason"));
}
