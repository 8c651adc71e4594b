/* Follows one run from the side of its requests: applies the guard to each, answers confirm()
 * dialogs, and keeps track of the requests that the run is waiting for. */
#pragma once

#include "browser/tab.h"

typedef struct {
    const ScRun *run;
    ScTab *tab; /* borrowed; the owner sets it as soon as the tab is open */

    bool acting;         /* a step that could change something has started */
    bool asked_for_data; /* the page has made a fetch since the last action began */
    bool sent_argument;  /* a step has caused a request that holds one of the arguments */
    GPtrArray *confirms; /* an ScConfirm for each dialog that was accepted */

    /* Private to judge.c. */
    bool going;         /* the next navigation loads the trigger, or a page before the form */
    int own_load;       /* the id of the latest such navigation */
    GHashTable *loaded; /* address -> the requests for it that came before the first action */
    int held_at;        /* the step that was running when a possible write was last held */
    bool opening;       /* the latest action was a step marked `opens` */
    char *typed;        /* as in ScGuard */
    bool holds_unsafe;  /* a step has sent an unsafe request with an argument */
    GPtrArray *targets; /* the exchanges that the run is about, borrowed */
    GHashTable *walls;  /* ScExchange -> whether its answer is a wall */
    const ScExchange *shown_page;
    const ScExchange *touched_page; /* the page on which the latest action was done */
} ScJudge;

ScJudge *sc_judge_new(const ScRun *run);
void sc_judge_free(ScJudge *judge);

/* The two callbacks of ScTabOptions. Their user data is the ScJudge. */
ScRuling sc_judge_request(ScExchange *exchange, void *user_data);
bool sc_judge_confirm(const char *question, const char *url, void *user_data);

/* Call these around each step, since what may leave depends on the step that is running. */
void sc_judge_begin_step(ScJudge *judge, const ScStep *step);
void sc_judge_end_step(ScJudge *judge);

/* Whether the step is a wait for what the site shows after a write, which is never sent from here.
 */
bool sc_judge_awaits_answer(const ScJudge *judge, guint step);

/* Whether the run is a write's, and the page is free to load only until the next action. */
bool sc_judge_is_about_to_close(const ScJudge *judge);

/* Whether something that could be the write has been held since the last action began. */
bool sc_judge_holds_write(const ScJudge *judge);

/* Whether the exchange, which may be NULL, has been answered in full with a bot wall. */
bool sc_judge_is_wall(ScJudge *judge, const ScExchange *exchange);

/* Returns the latest request for the page's own document that was not stopped, or NULL. */
const ScExchange *sc_judge_shown_page(ScJudge *judge);

/* Returns the request that best serves as the run's target, or NULL if the page has made none. */
const ScExchange *sc_judge_best_target(ScJudge *judge);

/* Whether the run has what it came for: a write's request, or a good answer to a read's. */
bool sc_judge_has_target(ScJudge *judge);
