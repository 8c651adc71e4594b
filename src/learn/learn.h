/* Turns one or two runs of a page into an operation. */
#pragma once

#include "learn/candidates.h"

#define SC_MAX_RUNS 2

typedef struct {
    const ScCapture *capture; /* NULL for a second run that was not made */
    const ScJson *examples;   /* an object; may be empty */
    int picked;               /* the id of the request to learn, or 0 to choose */
} ScLessonRun;

/* Everything is borrowed. Only `name` and the first run are required. */
typedef struct {
    const char *name;
    ScLessonRun runs[SC_MAX_RUNS];
    const ScTrigger *trigger; /* with its holes; NULL to derive one from the first run's address */
    const ScMatch *match;     /* --match: pins the request, and is stored */
    const ScRecipe *recipe;   /* helps to choose the request, and is stored */
    const ScPaging *paging;   /* a cursor param becomes optional, and its example is dropped */
    bool write;
    const char *const *overrides; /* --slot PLACE=SOURCE, each in place of a guess */
    const ScOperation *previous;  /* learned again: its constraints, checks, links and so on stay */
    bool heals;                   /* ... and so do its slots, which one run cannot show */
    gint64 now;
} ScLesson;

typedef struct {
    /* Has the lesson's recipe; without one, a bare recipe of the answer's format, or the list and
     * `where` of a page that filters its rows itself. Shape, `unproven`, `minTier` and
     * `learnedLoggedIn` are for whoever sends the probes. */
    ScOperation *operation;
    /* The last run's cookies and storage, and the values of the `session:` references. */
    ScCredentials *credentials;
    const ScExchange *requests[SC_MAX_RUNS]; /* what was learned from, borrowed from the runs */
    const ScExchange *answers[SC_MAX_RUNS];  /* the last hop of each */
    /* Of char *: places that changed though no argument did. They keep one run's text, so the
     * operation needs tier 3 unless a replay works with the arguments of the other: `replay_run`.
     */
    GPtrArray *nonces;
    guint replay_run;
    GPtrArray *guesses;  /* of char *: each guess, with the flag that sets it otherwise */
    GPtrArray *warnings; /* of char * */
} ScLearned;

/* Fails with SC_ERROR_INPUT, a reason and advice when the runs do not show a request that can be
 * replayed with other arguments. Whether the captured answer is a wall is not judged here. */
ScLearned *sc_learn(const ScLesson *lesson, GError **error);
void sc_learned_free(ScLearned *learned);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScLearned, sc_learned_free)
