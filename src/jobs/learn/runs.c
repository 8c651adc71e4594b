/* Gets the captures to learn from: loads those that the plan names, and runs the page for the
 * others. */
#include "base/shell.h"
#include "base/text.h"
#include "browser/guard.h"
#include "infer/candidates.h"
#include "learn/captured.h"
#include "learn/observe.h"
#include "learn/teaching.h"
#include "spec/site.h"
#include "store/captures.h"
#include "store/facts.h"
#include "template/rpc.h"
#include "json/rows.h"

ScJson *sc_teaching_record(const ScTeaching *teaching)
{
    const ScPlan *plan = teaching->plan;
    const ScCapture *first = teaching->captures[0];
    ScJson *record = sc_json_new_object();
    ScJson *runs = sc_json_set_array(record, "runs");

    if (first->source == SC_CAPTURE_BROWSER)
        sc_json_set_integer(record, "browserMs", first->duration_ms);
    if (teaching->client->habits) {
        g_autoptr(ScJson) silent = sc_habits_save_silent(teaching->client->habits);

        sc_json_set(record, "silent", silent);
    }
    sc_json_set_boolean(record, "pinned", plan->match != NULL);
    if (plan->overrides)
        sc_json_set_strv(record, "slots", (const char *const *)plan->overrides);

    for (guint i = 0; i < teaching->run_count; i++) {
        const ScExchange *request = teaching->reading->learned->requests[i];
        ScJson *run = sc_json_append_object(runs);

        sc_json_set_string(run, "capture", plan->runs[i].capture);
        sc_json_set(run, "examples", plan->runs[i].examples);
        sc_json_set_integer(run, "request", request ? request->id : 0);
    }
    return record;
}

/* Returns the index of the recorded run whose capture the plan names, with no other example or
 * second run. Returns -1 if there is none. */
static int recorded_run(const ScJson *runs, const ScPlan *plan)
{
    const ScPlannedRun *first = &plan->runs[0];

    for (size_t i = 0; i < sc_json_length(runs) && sc_plan_run_count(plan) == 1; i++) {
        const ScJson *run = sc_json_at(runs, i);

        if (sc_text_equal(sc_json_get_string(run, "capture"), first->capture) &&
            (!first->examples || sc_json_equal(first->examples, sc_json_get(run, "examples"))))
            return (int)i;
    }
    return -1;
}

static void recall_run(ScTeaching *teaching, guint index, const ScJson *recorded)
{
    ScPlannedRun *run = &teaching->plan->runs[index];

    g_free(run->capture);
    run->capture = g_strdup(sc_json_get_string(recorded, "capture"));
    sc_json_unref(run->examples);
    run->examples = sc_json_copy(sc_json_get(recorded, "examples"));
    teaching->earlier_requests[index] = (int)sc_json_get_integer(recorded, "request", 0);
}

/* When a recipe is mended from one of the operation's own captures, both earlier runs are used
 * again with their flags, so that what they taught together is not lost. */
static void recall_lesson(ScTeaching *teaching, const ScJson *record)
{
    ScPlan *plan = teaching->plan;
    const ScJson *runs = sc_json_get(record, "runs");
    int named = recorded_run(runs, plan);

    if (named < 0)
        return;

    const ScJson *other = sc_json_at(runs, 1 - named);

    recall_run(teaching, 0, sc_json_at(runs, named));
    if (other) {
        teaching->captures[1] =
            sc_captures_load(teaching->store, sc_json_get_string(other, "capture"), NULL);
        if (teaching->captures[1])
            recall_run(teaching, 1, other);
    }
    if (!plan->match && !plan->runs[0].request && sc_json_get_boolean(record, "pinned"))
        plan->match = sc_match_copy(teaching->previous->match);
    if (!plan->overrides && sc_json_get(record, "slots"))
        plan->overrides = sc_json_to_strv(sc_json_get(record, "slots"));
    plan->write = plan->write || !teaching->previous->read_only;
}

static bool check_request_exists(const ScPlannedRun *run, const ScCapture *capture, GError **error)
{
    if (!run->request || sc_capture_find(capture, run->request))
        return true;

    sc_fail(error, SC_ERROR_INPUT, "capture %s has no request %d", run->capture, run->request);
    return sc_advise(error, "run `sitecall inspect %s` to list its requests", run->capture);
}

/* Loads the run's capture, if it names one. A run with no examples takes the capture's, or else
 * those of the operation that is learned again. */
static bool load_run(ScTeaching *teaching, guint index, GError **error)
{
    ScPlannedRun *run = &teaching->plan->runs[index];

    if (run->capture && !teaching->captures[index])
        teaching->captures[index] = sc_captures_load(teaching->store, run->capture, error);

    const ScCapture *capture = teaching->captures[index];

    if (run->capture && (!capture || !check_request_exists(run, capture, error)))
        return false;
    if (run->examples)
        return true;

    if (capture && sc_json_length(capture->examples))
        run->examples = sc_json_copy(capture->examples);
    else if (capture && index == 0 && teaching->previous)
        run->examples = sc_operation_examples(teaching->previous);
    else
        run->examples = sc_json_new_object();
    return true;
}

bool sc_teaching_recall(ScTeaching *teaching, GError **error)
{
    ScPlan *plan = teaching->plan;

    if (plan->runs[0].capture && teaching->previous && !teaching->ran_page) {
        g_autoptr(ScJson) record =
            sc_facts_get(teaching->store, SC_FACT_LEARNING, plan->site, plan->name, error);

        if (!record)
            return false;
        recall_lesson(teaching, record);
    }
    teaching->run_count = sc_plan_run_count(plan);
    for (guint i = 0; i < teaching->run_count; i++) {
        if (!load_run(teaching, i, error))
            return false;
    }
    return true;
}

/* A param that the second example leaves out keeps its first value. */
static void complete_second_example(ScPlan *plan)
{
    ScJson *examples = sc_plan_example_changed(plan, plan->runs[1].examples);

    sc_json_unref(plan->runs[1].examples);
    plan->runs[1].examples = examples;
}

/* Fails if the steps of a read sent a request that the guard stopped. The page then never showed
 * its result, and the user may have meant a write. */
static bool check_nothing_stopped(const ScPlan *plan, const ScCapture *capture, GError **error)
{
    const ScExchange *stopped =
        plan->write || plan->match ? NULL : sc_capture_stopped_action(capture);

    if (!stopped || (plan->runs[0].request && plan->runs[0].request != stopped->id))
        return true;

    g_autoptr(ScUrl) url = sc_url_parse(stopped->request->url, NULL);
    g_autofree char *line = sc_request_line(stopped->request);
    g_autofree char *pin =
        g_strdup_printf("method=%s,path=%s", stopped->request->method, url->path);
    g_autofree char *word = sc_shell_word(pin);

    sc_fail(error, SC_ERROR_INPUT,
            "step %d sends %s, which may change something on the site; it was "
            "stopped, and nothing was saved",
            stopped->step + 1, line);
    if (sc_request_intent(stopped->request) == SC_INTENT_WRITE)
        return sc_advise(error, "learn it with --write, which never sends it");
    return sc_advise(error,
                     "if it is an action, learn it with --write, which never sends it; "
                     "only if it changes nothing, as a search does, pin it with --match %s, "
                     "which sends it for real; if the step only closes a banner, give it "
                     "\"optional\":true",
                     word);
}

/* Fails if the page is a wall or a sign-in, unless it fetched the example's data all the same. */
static bool check_page_opened(const ScCapture *capture, const ScJson *examples, GError **error)
{
    const ScExchange *page = sc_capture_page(capture);
    g_autoptr(GPtrArray) choices = sc_learn_candidates(capture, &(ScWanted){.examples = examples});

    for (guint i = 0; i < choices->len; i++) {
        const ScChoice *choice = choices->pdata[i];

        if (choice->exchange != page && choice->carries[0] &&
            sc_capture_check_answered(capture, choice->exchange, NULL))
            return true;
    }
    return sc_capture_check_access(capture, page, error);
}

static bool make_run(ScTeaching *teaching, guint index, GError **error)
{
    ScPlan *plan = teaching->plan;
    ScPlannedRun *run = &plan->runs[index];
    ScWatch watch = {.trigger = plan->trigger,
                     .examples = run->examples,
                     .match = plan->match,
                     .write = plan->write,
                     .has_sequel = teaching->run_count > 1};
    ScCapture *capture = sc_observe(teaching->client, &watch, error);

    teaching->captures[index] = capture;
    run->capture = capture ? sc_captures_save(teaching->store, capture, error) : NULL;
    return run->capture && check_page_opened(capture, run->examples, error);
}

bool sc_teaching_run(ScTeaching *teaching, GError **error)
{
    ScPlan *plan = teaching->plan;

    if (teaching->run_count > 1)
        complete_second_example(plan);
    if (plan->trigger && !sc_trigger_check(plan->trigger, plan->runs[0].examples, error))
        return false;

    for (guint i = 0; i < teaching->run_count; i++) {
        if ((!teaching->captures[i] && !make_run(teaching, i, error)) ||
            !check_nothing_stopped(plan, teaching->captures[i], error))
            return false;
    }
    return true;
}

/* Returns the first step that sent an example to the site, or -1. */
static int step_that_asked(const ScCapture *capture, const ScJson *examples)
{
    for (guint i = 0; i < capture->exchanges->len; i++) {
        const ScExchange *each = capture->exchanges->pdata[i];

        if (each->step >= 0 && each->kind == SC_RESOURCE_FETCH && each->response &&
            sc_request_holds_argument(each->request, examples))
            return each->step;
    }
    return -1;
}

static bool rows_follow_examples(const ScTeaching *teaching)
{
    const ScJson *rows = teaching->reading->data[0], *examples = teaching->plan->runs[0].examples;

    if (teaching->run_count > 1)
        return !sc_rows_same(rows, teaching->reading->data[1]);
    for (size_t i = 0; i < sc_json_length(examples); i++) {
        const char *value = sc_json_scalar_text(sc_json_at(examples, i));

        if (value && sc_rows_mentioning(rows, value) == sc_rows_count(rows))
            return true;
    }
    return false;
}

bool sc_teaching_check_page_heard(const ScTeaching *teaching, GError **error)
{
    const ScCapture *capture = teaching->captures[0];
    int asked = step_that_asked(capture, teaching->plan->runs[0].examples);
    const ScExchange *unsent = asked < 0 ? NULL : sc_capture_unsent(capture, asked);

    if (!unsent || !teaching->op->read_only || !teaching->op->recipe->rendered ||
        rows_follow_examples(teaching))
        return true;
    sc_fail(error, SC_ERROR_INPUT,
            "nothing was saved: the page's rows do not follow what the steps give it");
    return sc_advise_on_unsent(unsent, error);
}
