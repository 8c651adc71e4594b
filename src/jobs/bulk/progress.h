/* A long job's rows: where they go, how far it is, and which have failed. */
#pragma once

#include "base/context.h"
#include "base/deadline.h"
#include "json/json.h"

typedef struct {
    size_t total, done, failed;
    size_t replayed; /* of those done: they took no time */
    gint64 started_at;
    ScDeadline quiet_until;
    ScJson *first_failure;
} ScProgress;

void sc_progress_clear(ScProgress *progress);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScProgress, sc_progress_clear)

/* Gives a row to the context if it takes rows, and otherwise appends it to `rows`. Fails with
 * SC_ERROR_CANCELLED if the reader has gone. */
bool sc_row_hand_on(const ScContext *context, ScJson *rows, const ScJson *row, GError **error);

/* Returns what a row says of a failed call's result: {class, reason, retry, next}. */
ScJson *sc_row_failure(const ScJson *result);

/* Counts a row, with such a failure or NULL, and now and then tells the context the time left. */
void sc_progress_count(ScProgress *progress, const ScContext *context, const ScJson *failure);

/* Makes an ok result a failure if any row has failed. `unit` is what was counted. */
void sc_progress_report(const ScProgress *progress, const char *unit, ScJson *result);
