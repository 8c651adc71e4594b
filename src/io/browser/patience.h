/* How long each of a page's requests is worth waiting for. The first answer from an endpoint may be
 * slow. A repeat that stays open is a long poll, and repeats that change nothing are a routine. */
#pragma once

#include "browser/habits.h"
#include "browser/recorder.h"

#define SC_SLOW_ANSWER_MS 12000 /* for an answer that is plainly still needed */

typedef struct ScPatience ScPatience;

/* How the page looks, as timers.js reports it. */
typedef struct {
    bool sparse;      /* it shows next to no text */
    bool busy;        /* it shows that it is working, as by a spinner */
    bool echoes;      /* it shows an argument several times, as rows do */
    bool before_step; /* a step comes next, and will wait for its element anyway */
    bool has_answer;  /* the one request that the run is for has been answered */
} ScLook;

/* The arguments must outlive it. `url` is the page's, which tells other sites from its own. */
ScPatience *sc_patience_new(ScRecorder *recorder, ScHabits *habits, const char *url);
void sc_patience_free(ScPatience *patience);

/* Sets the wait for a request that the page has just made, other than for its own document. The
 * wait for one that `is_needed`, as the run's target is, stays as it was set. */
void sc_patience_add(ScPatience *patience, const ScExchange *exchange, bool carries_argument,
                     bool is_needed);

/* The same for a message that the page has sent on the WebSocket with this network id. */
void sc_patience_add_message(ScPatience *patience, const char *socket, const char *text,
                             bool carries_argument);

/* Sets the waits for the open requests anew, by how the page looks now. */
void sc_patience_review(ScPatience *patience, const ScLook *look);

/* The page's text has changed, so its repeats may be bringing rows. */
void sc_patience_note_change(ScPatience *patience);

/* A step or a new page makes every request a first one again. */
void sc_patience_forget(ScPatience *patience, bool for_step);

/* Whether a repeat is on its way that may yet be answered as fast as the one before. */
bool sc_patience_expects_repeat(const ScPatience *patience);

/* Returns how many milliseconds ago an argument was last sent in a request that the page may go on
 * to poll, or 0 if there is none. */
gint64 sc_patience_argument_age(const ScPatience *patience);

/* Adds what this load has shown to the habits. */
void sc_patience_conclude(const ScPatience *patience);
