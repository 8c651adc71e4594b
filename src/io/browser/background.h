/* Tells the requests that a page sends by itself from those that a step causes. It stands before
 * the judge, who alone decides what may leave. */
#pragma once

#include "browser/judge.h"

typedef struct {
    ScJudge *judge;           /* borrowed */
    const ScTrigger *trigger; /* borrowed; the run's, with its holes filled */

    /* Private to background.c. */
    GHashTable *parked; /* the exchanges that are neither sent nor refused */
    bool has_acted;
    bool is_typing;    /* the latest action filled a field, or pressed a key after that */
    bool has_searched; /* the latest typing has sent a read, and no click has come since */
    bool has_fetched;  /* the latest action has sent a request that was let out */
} ScBackground;

ScBackground *sc_background_new(ScJudge *judge, const ScTrigger *trigger);
void sc_background_free(ScBackground *background);

/* Call this before each step. */
void sc_background_begin_step(ScBackground *background, const ScStep *step);

/* The two callbacks of ScTabOptions, whose user data is the ScBackground. The first sets the
 * exchange's `background` before the judge sees it, and how long the exchange is waited for. */
ScRuling sc_background_request(ScExchange *exchange, void *user_data);
bool sc_background_confirm(const char *question, const char *url, void *user_data);
