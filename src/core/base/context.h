/* What a front end lends to running work: a way to stop it, and ways to hear from it. */
#pragma once

#include <signal.h>

#include "base/error.h"

typedef struct ScJson ScJson;

/* Any member may be NULL, and so may the context given to the functions below. */
typedef struct {
    const volatile sig_atomic_t *cancel;
    /* Takes a few words on what slow work is doing now. */
    void (*progress)(const char *text, void *user_data);
    /* Takes one line of -v output. Whoever calls it has redacted the text. */
    void (*trace)(const char *text, void *user_data);
    /* Takes an array of rows as soon as a page yields it; false stops the run. When set, rows
     * given to it are left out of the result. */
    bool (*rows)(const ScJson *rows, void *user_data);
    /* Takes the names of the rows' fields before any row, where they are known. */
    void (*columns)(const char *const *names, void *user_data);
    void *user_data;
    const char *output; /* the value of -o, for a command that is suggested */
} ScContext;

bool sc_context_cancelled(const ScContext *context);

/* Returns false, with SC_ERROR_CANCELLED, once the work should stop. */
bool sc_context_check(const ScContext *context, GError **error);

/* Sleeps, but wakes and fails as sc_context_check() does if the work is cancelled. */
bool sc_context_sleep(const ScContext *context, gint64 milliseconds, GError **error);

void sc_context_progress(const ScContext *context, const char *format, ...) G_GNUC_PRINTF(2, 3);
void sc_context_trace(const ScContext *context, const char *format, ...) G_GNUC_PRINTF(2, 3);
