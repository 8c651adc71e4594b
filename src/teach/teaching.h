/* The state of one sc_teach(), and its stages in their order. Private to this folder. */
#pragma once

#include "learn/probes.h"
#include "teach/plan.h"
#include "teach/propose.h"
#include "teach/trial.h"

/* A request learned together with a way to read its answer. */
typedef struct {
    ScLesson lesson;  /* what it was learned from; borrows from the teaching, and `recipe` */
    ScRecipe *recipe; /* the lesson's; the operation has a copy that grows */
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

    guint run_count;
    ScCapture *captures[SC_MAX_RUNS];  /* their ids and examples are in the plan's runs */
    int earlier_requests[SC_MAX_RUNS]; /* what `previous` was learned from in these captures */

    ScReading *reading;
    ScOperation *op;  /* the reading's */
    bool rows_unsure; /* we chose the rows, from a search's page that lists few or one */
    bool nonsense_found_nothing;
    bool has_stand_ins; /* its search answers nonsense with rows */
    bool found_paging;
    bool paged_in_runs; /* the runs' requests are for a second page */

    ScJson *alternatives; /* each an array */
    ScJson *guesses;
    ScJson *warnings;
    ScJson *test; /* {tier, data, nextPage, hasMore}, or NULL */
} ScTeaching;

/* Loads the kept captures that the plan names, and completes the plan from them. */
bool sc_teaching_recall(ScTeaching *teaching, GError **error);

/* Makes the runs that have no capture yet. */
bool sc_teaching_run(ScTeaching *teaching, GError **error);

/* Sends the adopted reading's request, and puts the answer in a run's capture that lacks it. */
bool sc_teaching_supply_answer(ScTeaching *teaching, guint run, GError **error);

/* Sets `reading` and `op`. */
bool sc_teaching_choose(ScTeaching *teaching, GError **error);

/* The same with no recipe to go by: from the wanted values, or else the likeliest rows. */
bool sc_teaching_find_rows(ScTeaching *teaching, GError **error);

/* Where paging is wanted and the runs loaded a second page, learns from that page's request. */
void sc_teaching_page(ScTeaching *teaching);

/* Replays a read to find its tier, the params that the site ignores and how it says "no results".
 */
bool sc_teaching_prove(ScTeaching *teaching, GError **error);

/* Gives a proved read the paging that it still lacks, if that leads to new rows. */
bool sc_teaching_find_paging(ScTeaching *teaching, GError **error);

/* Checks that a page recipe's query and page change its rows, and records the evidence. */
bool sc_teaching_check_inputs(ScTeaching *teaching, GError **error);

/* Sets `test`. */
bool sc_teaching_test(ScTeaching *teaching, GError **error);

/* Where every example of a search had one result, asks for more, which the recipe must read. */
bool sc_teaching_check_single_results(ScTeaching *teaching, GError **error);

/* What a later sc_teaching_recall() needs: the value of SC_FACT_LEARNING. */
ScJson *sc_teaching_record(const ScTeaching *teaching);

ScJson *sc_teaching_report(const ScTeaching *teaching, const ScRedactor *redactor);

/* What the stages share. */

/* Those of the first run. */
ScSources *sc_teaching_sources(const ScTeaching *teaching);

/* Learns from the requests with those ids (0 to choose) and reads the captured answers. `recipe`
 * may be NULL. */
ScReading *sc_reading_new(const ScTeaching *teaching, const ScRecipe *recipe,
                          const int requests[SC_MAX_RUNS], GError **error);
ScReading *sc_reading_of_proposal(const ScTeaching *teaching, const ScProposal *proposal,
                                  GError **error);
void sc_reading_free(ScReading *reading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScReading, sc_reading_free)

/* Makes `reading`, which it takes, the teaching's. */
void sc_teaching_adopt(ScTeaching *teaching, ScReading *reading);

/* Adopts a new reading of the request with that id: for 0, the one learned before, or the best. */
bool sc_teaching_adopt_recipe(ScTeaching *teaching, const ScRecipe *recipe, int request,
                              GError **error);

/* Whether a param, or the key that it is sent under, is named like a search's words. */
bool sc_reading_is_search(const ScReading *reading);

/* Whether the reading takes its rows, unfiltered, from the HTML that the server sent as the page.
 */
bool sc_reading_reads_sent_page(const ScReading *reading);

/* Whether we chose the rows of a search ourselves, from pages that had one result at most. */
bool sc_teaching_saw_single_results(const ScTeaching *teaching);

/* Whether the steps changed the rows that an HTML recipe reads in the first run's page, as a tab or
 * a sort order does. The server's HTML then no longer stands for what the user saw. */
bool sc_teaching_steps_changed_rows(const ScTeaching *teaching, const ScRecipe *recipe);

/* The first run that has rows, or else 0. */
guint sc_reading_fullest_run(const ScReading *reading);

/* Calls the operation as it now stands, at its own tier. Fails only when no answer comes. */
ScTrial *sc_teaching_try(const ScTeaching *teaching, const ScJson *arguments, GError **error);

/* Calls it with the first example, but `value` for `param`. Returns NULL if no answer comes. */
ScTrial *sc_teaching_try_value(const ScTeaching *teaching, const char *param, const char *value);

/* Adds to the operation's `unproven` params, and warns. */
void sc_teaching_mark_unproven(ScTeaching *teaching, const char *param);

/* Marks the params in which `arguments` differ from the first example, if `data` does not. */
void sc_teaching_doubt_same_rows(ScTeaching *teaching, const ScJson *arguments, const ScJson *data);

void sc_teaching_judge_nonsense(ScTeaching *teaching, const ScProbe *probe, const ScTrial *trial);
