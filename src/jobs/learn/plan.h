/* What the user asks to be learned. `add`, `learn` and `save` each make one of these. */
#pragma once

#include "infer/infer.h"

/* One run of the page. A plan owns every member, and any may be NULL. */
typedef struct {
    ScJson *examples; /* an object */
    char *capture;    /* the id of a kept capture that stands for the run */
    int request;      /* the id, in that capture, of the request to learn; 0 to choose */
} ScPlannedRun;

typedef struct {
    char *site;
    char *name;
    char *description;
    ScTrigger *trigger; /* with its holes; needed for each run that has no capture */
    ScPlannedRun runs[SC_MAX_RUNS];
    ScMatch *match;
    char **overrides; /* each PLACE=SOURCE */

    /* With neither a recipe nor wanted values, the best candidate is taken. */
    ScRecipe *recipe;
    ScJson *wants; /* an object: field name -> a value seen in one row */
    int choice;    /* which of the choices to take, from 1; or 0 */
    char **where;
    ScPaging *paging;
    char *success;

    /* Objects keyed by param. */
    ScJson *allowed; /* an array of texts, or one text with commas between them */
    ScJson *param_descriptions;
    ScJson *boxes; /* the selector of each checkbox that is to become a param */
    ScJson *minimum;
    ScJson *maximum;
    ScJson *test_arguments; /* what `tests` changes in the first example */

    bool write;
    bool one_record;    /* the page is about one thing */
    bool counts_either; /* `paging` may count pages or rows: the user did not say which */
    bool tests;         /* call the operation once more, and report that call's rows */
    bool page_recipe;   /* made by `save`: it obeys robots.txt, and its inputs are checked */
    bool skips_checks;  /* --skip-semantic-verification: send no probes */
} ScPlan;

ScPlan *sc_plan_new(void);
void sc_plan_free(ScPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScPlan, sc_plan_free)

/* Returns the number of runs: 1 or 2. */
guint sc_plan_run_count(const ScPlan *plan);

/* These return a copy of the first example with one other value, or with those of `changes`. */
ScJson *sc_plan_example_with(const ScPlan *plan, const char *param, const char *value);
ScJson *sc_plan_example_changed(const ScPlan *plan, const ScJson *changes);

/* Finds every fault in the plan that shows without sending a request. Fails with SC_ERROR_INPUT. */
bool sc_plan_check(const ScPlan *plan, GError **error);

/* Makes only those checks that concern the examples. */
bool sc_plan_check_examples(const ScPlan *plan, GError **error);

/* Checks that the trigger's addresses are http or https and that `examples` fill its holes. */
bool sc_trigger_check(const ScTrigger *trigger, const ScJson *examples, GError **error);

/* Gives the operation's params the plan's allowed values and bounds. Fails with SC_ERROR_INPUT if
 * an example does not fit them. */
bool sc_plan_constrain(const ScPlan *plan, ScOperation *op, GError **error);
