/* What the loads of one piece of work have shown of a site's pages: the requests that they send by
 * themselves, and the waits that brought nothing. Later loads are spared finding it out again. */
#pragma once

#include "traffic/capture.h"

typedef struct {
    bool answers_once; /* a request with an argument was not polled for more rows */
    bool polls_for_rows;
    bool restless;           /* a page never stopped changing */
    bool seen_stepless;      /* a page has been watched without its steps */
    GPtrArray *hung_scripts; /* the addresses of other sites' scripts that held a page up */

    /* Private to habits.c. */
    GHashTable *unanswered; /* the digest of a shape -> its ScSilence */
    GHashTable *routines;
    GHashTable *stems;    /* of what a page has fetched by itself -> its fewest counters */
    GHashTable *outlines; /* of what a page has fetched by itself -> whether it stayed open */
} ScHabits;

ScHabits *sc_habits_new(void);
void sc_habits_free(ScHabits *habits);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScHabits, sc_habits_free)

/* What a request has in common with its repeats: all but its numbers, times and ids. A counter is a
 * parameter that is nothing else, such as the cursor that a poll adds from its second turn on. */
typedef struct {
    char *stem; /* without the counters */
    char
        *key; /* with the names of those in the body, which may be all that tells two calls apart */
    char *shape; /* with the names of all */
    int counters;
    GPtrArray *numbers;
} ScEndpoint;

ScEndpoint *sc_endpoint_new(const ScRequest *request);
void sc_endpoint_free(ScEndpoint *endpoint);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScEndpoint, sc_endpoint_free)

/* When a first request to an endpoint was waited for in vain. */
typedef enum {
    SC_SILENCE_NONE,
    SC_SILENCE_AT_LEARNING,
    SC_SILENCE_JUST_NOW
} ScSilence;

ScSilence sc_habits_silence(const ScHabits *habits, const ScEndpoint *endpoint);
void sc_habits_set_silent(ScHabits *habits, const ScEndpoint *endpoint, bool is_silent);

/* The silent endpoints as a list of digests, which carries them from learning to later calls. */
ScJson *sc_habits_save_silent(const ScHabits *habits);
void sc_habits_recall_silent(ScHabits *habits, const ScJson *digests);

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

/* Whether the request is one that the page sent by itself, with a counter more. A click for the
 * next page looks the same. */
bool sc_habits_continued(const ScHabits *habits, const ScRequest *request);
