/* Runs of a page written as data, and operations written as one line, for the learner's tests. */
#pragma once

#include "infer/infer.h"

#define TEST_SITE "http://site.test"
#define TEST_NOW ((gint64)1790000000000) /* 2026-09-21T14:13:20Z */

/* `script` is a JSON array in which ' stands for ", a backquote for a quote inside a string, and $1
 * to $9 for the |-separated `values`. An item is an exchange:
 *
 *     {page | fetch | script | socket: "[METHOD ]URL", headers, body, status, gives (headers),
 * answer, stopped, step, after (the id of the hop before)}
 *
 * or else {drawn: HTML}, {cookie: "name=value"} or {storage: [key, value]}. */
ScCapture *test_run(const char *script, const char *values, gint64 started_at);

/* One lesson, and what must come of it. */
typedef struct {
    const char *name;
    const char *script;
    const char *values[SC_MAX_RUNS];
    const char *examples; /* a JSON object, with $1 to $9 as above */
    const char *expected; /* the summary, or "error: " and a part of the message or the advice */
    const char *trigger;
    const char *recipe;
    const char *override;
    int picked;
    bool write;
    ScCaptureSource source;
} TestLesson;

typedef struct {
    ScCapture *captures[SC_MAX_RUNS];
    ScLearned *learned;
    GError *error;
} TestOutcome;

TestOutcome test_learn(const TestLesson *given);
void test_outcome_clear(TestOutcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TestOutcome, test_outcome_clear)

/* METHOD /path[place=source, ...], a lookup's request in the same form within its slot. */
char *test_summary(const ScOperation *operation);

/* Adds a test for each lesson. */
void test_add_lessons(const char *folder, const TestLesson *lessons, size_t count);
