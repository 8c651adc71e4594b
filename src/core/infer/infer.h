/* Turns one or two runs of a page into an operation. */
#pragma once

#include "infer/candidates.h"
#include "infer/lesson.h"

typedef struct {
    /* It has the lesson's recipe or else a bare one of the answer's format, and a `where` if the
     * page filters its rows itself. The caller sets its shape, `unproven`, `minTier` and
     * `learnedLoggedIn` after the replay. */
    ScOperation *operation;
    /* The last run's cookies and storage, and the values of the `session:` references. */
    ScCredentials *credentials;
    const ScExchange *requests[SC_MAX_RUNS]; /* what was learned from, borrowed from the runs */
    const ScExchange *answers[SC_MAX_RUNS];  /* the last hop of each */
    /* The places (char *) that changed between the runs with no explanation. They keep one run's
     * text, so the operation needs tier 3 unless a replay works with the other run's arguments. A
     * write's also has those that repeat server state which no lookup reads again. */
    GPtrArray *nonces;
    guint replay_run;    /* the run whose arguments that replay should use */
    GPtrArray *guesses;  /* of char *: each guess, with the flag that sets it otherwise */
    GPtrArray *warnings; /* of char * */
} ScLearned;

/* Returns what was learned. Fails with SC_ERROR_INPUT and advice when the runs do not show a
 * request that can be replayed with other arguments, and with SC_ERROR_REFUSED for a read that
 * may be a write. Whether the captured answer is a wall is not judged here. */
ScLearned *sc_learn(const ScLesson *lesson, GError **error);
void sc_learned_free(ScLearned *learned);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScLearned, sc_learned_free)
