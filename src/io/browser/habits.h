/* What the loads of one piece of work have shown of a site's pages: the requests that they send by
 * themselves, and the waits that brought nothing. Later loads are spared finding it out again. */
#pragma once

#include "traffic/capture.h"

typedef struct {
    bool answers_once; /* a request with an argument was not polled for more rows */
    bool polls_for_rows;
    bool restless;           /* a page never stopped changing */
    bool seen_stepless;      /* a page has been watched without its steps */
    GHashTable *unanswered;  /* a set of the endpoints that were waited for in vain */
    GPtrArray *hung_scripts; /* the addresses of other sites' scripts that held a page up */

    /* Private to habits.c. */
    GHashTable *routines;
    GHashTable *outlines; /* of what a page has fetched by itself -> whether it stayed open */
} ScHabits;

ScHabits *sc_habits_new(void);
void sc_habits_free(ScHabits *habits);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScHabits, sc_habits_free)

/* Returns what a request has in common with its repeats: all but its counters, times and ids. */
char *sc_request_endpoint(const ScRequest *request);

/* Learns from a capture in progress, in which no step has acted yet. */
void sc_habits_watch(ScHabits *habits, const ScCapture *capture);

/* Learns from a load without steps. What it sent more often than `stepped` had before its steps is
 * the page's own as well, although it came only once. */
void sc_habits_compare(ScHabits *habits, const ScCapture *stepless, const ScCapture *stepped);

/* Whether the request is one that the page repeats with no steps. */
bool sc_habits_explain(const ScHabits *habits, const ScRequest *request);

/* Whether the request is one of the page's own, taken up again with other values: a long poll, or,
 * if the step `has_fetched` something else, what the page sends after it has fetched. */
bool sc_habits_resumed(const ScHabits *habits, const ScRequest *request, bool has_fetched);
