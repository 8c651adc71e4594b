#include "learn/teaching.h"

#include "base/clock.h"
#include "base/names.h"
#include "learn/captured.h"
#include "proof/hold_out.h"
#include "json/rows.h"

void sc_reading_free(ScReading *reading)
{
    if (!reading)
        return;

    for (guint i = 0; i < SC_MAX_RUNS; i++) {
        sc_json_unref(reading->data[i]);
        sc_answer_free(reading->answers[i]);
    }
    sc_learned_free(reading->learned);
    sc_recipe_free(reading->recipe);
    g_free(reading);
}

guint sc_reading_fullest_run(const ScReading *reading)
{
    return !sc_rows_count(reading->data[0]) && sc_rows_count(reading->data[1]) ? 1 : 0;
}

void sc_teaching_adopt(ScTeaching *teaching, ScReading *reading)
{
    sc_reading_free(teaching->reading);
    teaching->reading = reading;
    teaching->op = reading->learned->operation;
}

bool sc_reading_echoes(const ScReading *reading, const char *param)
{
    guint run = sc_reading_fullest_run(reading);

    return sc_rows_echo(reading->data[run],
                        sc_json_get_string(reading->lesson.runs[run].examples, param));
}

static ScLesson make_lesson(const ScTeaching *teaching, const ScRecipe *recipe,
                            const int requests[SC_MAX_RUNS])
{
    const ScPlan *plan = teaching->plan;
    bool has_cursor_example =
        plan->paging && sc_json_get(plan->runs[0].examples, plan->paging->param);
    ScLesson lesson = {
        .name = plan->name,
        .trigger = plan->trigger,
        .match = plan->match,
        .recipe = recipe,
        .paging = has_cursor_example ? plan->paging : NULL,
        .write = plan->write,
        .overrides = (const char *const *)plan->overrides,
        .previous = teaching->previous,
        .now = sc_clock_now(),
    };

    for (guint i = 0; i < MIN(teaching->run_count, SC_MAX_RUNS); i++) {
        lesson.runs[i].capture = teaching->captures[i];
        lesson.runs[i].examples = plan->runs[i].examples;
        lesson.runs[i].picked = requests[i];
    }
    return lesson;
}

static bool check_answer_kept(const ScCapture *capture, const ScExchange *request, GError **error)
{
    const ScExchange *last = sc_capture_last_hop(capture, request);
    bool is_import = sc_capture_is_import(capture);
    g_autofree char *line = sc_request_line(request->request);

    if (is_import || last->response)
        return true;
    return sc_fail(error, SC_ERROR_NETWORK, "the page's request %s got no answer: %s", line,
                   last->failure ? last->failure : "it was still open when the page went quiet");
}

/* Applies the recipe to a run's answer. It must fit the first run's, but the site may have no data
 * for the second example. */
static bool read_run(ScReading *reading, guint index, GError **error)
{
    const ScRecipe *recipe = reading->learned->operation->recipe;
    const ScCapture *capture = reading->lesson.runs[index].capture;
    const ScExchange *request = reading->learned->requests[index];

    if (!request)
        return true;
    if (!sc_capture_check_answered(capture, request, error) ||
        !check_answer_kept(capture, request, error))
        return false;

    ScAnswer *answer = recipe->rendered ? sc_capture_drawn_page(capture)
                                        : sc_capture_answer(capture, recipe->follows_refresh
                                                                         ? sc_capture_page(capture)
                                                                         : request);

    reading->answers[index] = answer;
    if (!answer)
        return true;

    reading->data[index] =
        sc_extract_data(recipe, answer, reading->lesson.runs[index].examples, index ? NULL : error);
    return index || reading->data[index];
}

static void explain_empty_reading(const ScTeaching *teaching, const ScReading *reading,
                                  GError **error)
{
    const ScExchange *request = reading->learned->requests[0];
    g_autofree char *line = sc_request_line(request->request);

    if (!error || !g_error_matches(*error, SC_ERROR, SC_ERROR_DRIFT))
        return;

    /* `save` reports no rows as `fetch` does. */
    if (!teaching->plan->page_recipe)
        (*error)->code = SC_ERROR_INPUT;
    g_prefix_error(error, "the recipe does not fit the answer to %s: ", line);
    sc_advise(error,
              "run `sitecall inspect %s %d --outline` to see the answer, or name a value that "
              "the page shows with --want name=value in place of the recipe",
              teaching->plan->runs[0].capture, request->id);
}

ScReading *sc_reading_new(const ScTeaching *teaching, const ScRecipe *recipe,
                          const int requests[SC_MAX_RUNS], GError **error)
{
    const ScPlan *plan = teaching->plan;
    g_autoptr(ScReading) reading = g_new0(ScReading, 1);

    reading->recipe = sc_recipe_copy(recipe);
    if (plan->where) {
        if (!reading->recipe)
            reading->recipe = sc_recipe_new();
        /* The user's filters take the place of one that was found by an argument. */
        if (reading->recipe->where && strchr(*reading->recipe->where, '{'))
            g_clear_pointer(&reading->recipe->where, g_strfreev);
        for (char **filter = plan->where; *filter; filter++)
            sc_strv_add(&reading->recipe->where, *filter);
    }
    reading->lesson = make_lesson(teaching, reading->recipe, requests);
    reading->learned = sc_learn(&reading->lesson, error);
    if (!reading->learned)
        return NULL;

    for (guint i = 0; i < teaching->run_count && !plan->write; i++) {
        if (!read_run(reading, i, error)) {
            explain_empty_reading(teaching, reading, error);
            return NULL;
        }
    }
    return g_steal_pointer(&reading);
}

bool sc_teaching_adopt_recipe(ScTeaching *teaching, const ScRecipe *recipe, int request,
                              GError **error)
{
    const int requests[SC_MAX_RUNS] = {request};
    ScReading *reading = NULL;

    if (!request && teaching->earlier_requests[0])
        reading = sc_reading_new(teaching, recipe, teaching->earlier_requests, NULL);
    if (!reading)
        reading = sc_reading_new(teaching, recipe, requests, error);
    if (reading)
        sc_teaching_adopt(teaching, reading);
    return reading != NULL;
}

void sc_teaching_offer_credentials(ScTeaching *teaching, const ScReading *reading)
{
    g_autoptr(ScCredentials) held = sc_credentials_copy(teaching->client->credentials);

    sc_credentials_merge(teaching->client->credentials, reading->learned->credentials);
    sc_credentials_merge(teaching->client->credentials, held);
}

ScTrial *sc_teaching_try(const ScTeaching *teaching, const ScJson *arguments, GError **error)
{
    return sc_trial_run(teaching->client, teaching->op, teaching->op->min_tier, arguments, error);
}

ScTrial *sc_teaching_try_value(const ScTeaching *teaching, const char *param, const char *value)
{
    g_autoptr(ScJson) arguments = sc_plan_example_with(teaching->plan, param, value);

    return sc_teaching_try(teaching, arguments, NULL);
}

void sc_teaching_keep_trial(ScTeaching *teaching, ScTrial *trial)
{
    if (!teaching->trials)
        teaching->trials = g_ptr_array_new_with_free_func((GDestroyNotify)sc_trial_free);
    g_ptr_array_add(teaching->trials, trial);
}

void sc_teaching_mark_unproven(ScTeaching *teaching, const char *param)
{
    ScOperation *op = teaching->op;

    if (!sc_strv_add(&op->unproven_params, param))
        return;
    if (!op->unproven_reason)
        op->unproven_reason = g_strdup("another value was answered with the first example's data");
    sc_json_append_printf(teaching->warnings,
                          "\"%s\" is unproven: another value gave the first example's data, so the "
                          "site may ignore it; learn again with a second example that leaves out "
                          "something the first one returns",
                          param);
}
