/* Private to this folder: the state of one sc_teach(), and its stages. */
#pragma once

#include "infer/probes.h"
#include "learn/draft.h"
#include "learn/plan.h"
#include "learn/trial.h"

/* A request learned together with a way to read its answer. */
typedef struct {
    ScLesson lesson;  /* what it was learned from; borrows from the teaching */
    ScRecipe *recipe; /* the lesson's; the operation has its own copy */
    ScLearned *learned;
    ScAnswer *answers[SC_MAX_RUNS]; /* as captured; NULL for a write */
    ScJson *data[SC_MAX_RUNS];      /* what the recipe reads in each; NULL where it finds nothing */
} ScReading;

typedef struct {
    ScRuntime *runtime;
    ScStore *store;
    ScPlan *plan;
    ScSite *site;
    const ScOperation *previous; /* the site's operation of the same name, or NULL */
    ScClient *client;
    ScDraftRead *draft; /* if not NULL, the operation goes here and is not saved */

    guint run_count;
    ScCapture *captures[SC_MAX_RUNS];  /* the plan's runs have their ids and examples */
    int earlier_requests[SC_MAX_RUNS]; /* what `previous` was learned from in these captures */

    ScCapture *turned; /* a load whose last step left the wanted rows for another page; or NULL */
    bool ran_page;     /* the captures were made now, from the plan's trigger */

    ScReading *reading;
    ScOperation *op;   /* borrowed from the reading */
    const char *proof; /* "browser" or "markup"; NULL for a write */
    char *why_drawn;   /* what kept the rows from being read in an answer; or NULL */
    ScJson *choices;   /* if learning ended in a question; or NULL */
    ScJson *held_out;  /* [{arguments, rows}]: what the page got for held-out values; or NULL */
    const ScCapture *nonsense; /* while the rows are chosen; or NULL */
    char *nonsense_capture;    /* its id, if it is kept */
    bool proposed_recipe;      /* the user wrote none */
    bool saw_single_results;   /* we read a page as one record, where it may have had one result */
    bool is_live;              /* a replay gave other rows than its run did */
    bool nonsense_found_nothing;
    GPtrArray *trials;  /* the ScTrial that the contract is recorded from; or NULL */
    ScJson *profile;    /* what a repair finds the rows again by; or NULL */
    ScJson *memory;     /* see contract/memory.h; or NULL */
    bool found_paging;  /* it has paging that the user did not ask for */
    ScJson *first_page; /* an example's first rows, where its run has later ones; or NULL */

    /* These three are arrays, for the report. */
    ScJson *alternatives;
    ScJson *guesses;
    ScJson *warnings;
    ScJson *sent; /* the unsafe requests that left while a write was learned, or NULL */
    ScJson *test; /* {tier, data, nextPage, hasMore}, or NULL */
} ScTeaching;

/* The stages, in their order. */

/* Loads the kept captures that the plan names, and completes the plan from them. */
bool sc_teaching_recall(ScTeaching *teaching, GError **error);

/* Loads the page for each run that has no capture yet. */
bool sc_teaching_run(ScTeaching *teaching, GError **error);

/* Fails if the drawn page may be showing the rows from before the steps: it sent the example, a
 * later request was held back, and nothing shows that its rows follow the example. */
bool sc_teaching_check_page_heard(const ScTeaching *teaching, GError **error);

/* Sends the adopted reading's request, and puts the answer into a run's capture, which lacks it. */
bool sc_teaching_supply_answer(ScTeaching *teaching, guint run, GError **error);

/* Chooses the request and the recipe, and sets `reading` and `op`. */
bool sc_teaching_choose(ScTeaching *teaching, GError **error);

/* Does that for a plan with no recipe: from the wanted values, or else from the likeliest rows. */
bool sc_teaching_find_rows(ScTeaching *teaching, GError **error);

/* Chooses as sc_teaching_choose() does. If the wanted row is gone because the last step has turned
 * the page, it loads the page without that step and chooses there. */
bool sc_teaching_choose_on_first_page(ScTeaching *teaching, GError **error);

/* Proves the adopted write without sending it, and may adopt a better one on the way. A write that
 * only its page can build gets tier 3. Fails if it cannot be made right. */
bool sc_teaching_prove_write(ScTeaching *teaching, GError **error);

/* Adds to the failure of a write's learning what the guard held back, and what it let out. */
void sc_teaching_explain_write_failure(ScTeaching *teaching, GError **error);

/* If the chosen request proves to be for a later page of a list, learns from the first page's. */
void sc_teaching_page(ScTeaching *teaching);

/* Replays a read to find its tier, the params that the site ignores, and how the site says "no
 * results". Fails if no tier that is allowed gives the page's rows. */
bool sc_teaching_prove(ScTeaching *teaching, GError **error);

/* Learns what it can from the answer to a nonsense value: how the site says "no results", that it
 * ignores the param, or that it shows a list of other rows, for which it returns true. */
bool sc_teaching_judge_nonsense(ScTeaching *teaching, const ScProbe *probe, const ScTrial *trial);

/* Gives a proved read the paging that it still lacks, if that leads to new rows. Fails if paging
 * that the user asked for does not. */
bool sc_teaching_find_paging(ScTeaching *teaching, GError **error);

/* Checks that a page recipe's query and page change its rows, and records the evidence. */
bool sc_teaching_check_inputs(ScTeaching *teaching, GError **error);

/* Gives the proved read its required fields, shape and contract, and sets `memory` and `profile`.
 */
void sc_teaching_record_rows(ScTeaching *teaching);

/* Calls the operation with the plan's test arguments, and sets `test`. Fails if the call does. */
bool sc_teaching_test(ScTeaching *teaching, GError **error);

/* Makes a boolean param of each of the plan's boxes, or warns that it stays as it was set. */
bool sc_teaching_add_boxes(ScTeaching *teaching, GError **error);

/* Returns the value of SC_FACT_LEARNING, from which a later sc_teaching_recall() restores the
 * runs. */
ScJson *sc_teaching_record(const ScTeaching *teaching);

/* Returns the report that sc_teach() describes. */
ScJson *sc_teaching_report(const ScTeaching *teaching, const ScRedactor *redactor);

/* What the stages share. It calls none of them. */

/* Learns from the requests with those ids (0 to let the learner choose), and applies `recipe`,
 * which may be NULL, to the captured answers. Fails if either cannot be done. */
ScReading *sc_reading_new(const ScTeaching *teaching, const ScRecipe *recipe,
                          const int requests[SC_MAX_RUNS], GError **error);
void sc_reading_free(ScReading *reading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScReading, sc_reading_free)

/* Makes `reading` the teaching's, which becomes its owner. */
void sc_teaching_adopt(ScTeaching *teaching, ScReading *reading);

/* Makes a reading of the request with that id, and adopts it. For 0 it takes the request that was
 * learned before, or else the best one. */
bool sc_teaching_adopt_recipe(ScTeaching *teaching, const ScRecipe *recipe, int request,
                              GError **error);

/* Gives the client those of the reading's credentials that it has no value for. */
void sc_teaching_offer_credentials(ScTeaching *teaching, const ScReading *reading);

/* Returns whether the rows show the param's examples, as a search's results do. */
bool sc_reading_echoes(const ScReading *reading, const char *param);

/* Returns the first run that has rows, or 0 if none has. */
guint sc_reading_fullest_run(const ScReading *reading);

/* Calls the operation as it now stands, at its own tier. Fails only when no answer comes. */
ScTrial *sc_teaching_try(const ScTeaching *teaching, const ScJson *arguments, GError **error);

/* Calls it with the first example, but `value` for `param`. Returns NULL if no answer comes. */
ScTrial *sc_teaching_try_value(const ScTeaching *teaching, const char *param, const char *value);

/* Takes a trial, for the contract. */
void sc_teaching_keep_trial(ScTeaching *teaching, ScTrial *trial);

/* Adds the param to the operation's `unproven`, and warns that the site may ignore it. */
void sc_teaching_mark_unproven(ScTeaching *teaching, const char *param);
