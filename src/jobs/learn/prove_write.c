/* The stages of learning that only a write has. */
#include <string.h>

#include "base/text.h"
#include "browser/guard.h"
#include "classify/success.h"
#include "infer/rehearsal.h"
#include "learn/captured.h"
#include "learn/observe.h"
#include "learn/teaching.h"
#include "store/captures.h"
#include "template/fill.h"
#include "template/rpc.h"
#include "transport/attempt.h"

/* A run with values that the write was not learned from. */
typedef struct {
    ScCapture *capture;
    ScJson *arguments;
} HeldOut;

static void held_out_clear(HeldOut *run)
{
    g_clear_pointer(&run->capture, sc_capture_free);
    g_clear_pointer(&run->arguments, sc_json_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HeldOut, held_out_clear)

static void note_unsafe_requests(ScTeaching *teaching, const ScCapture *capture)
{
    for (guint i = 0;
         capture && capture->source == SC_CAPTURE_BROWSER && i < capture->exchanges->len; i++) {
        const ScExchange *exchange = capture->exchanges->pdata[i];

        if (exchange->stopped || sc_request_is_read(exchange->request))
            continue;

        g_autofree char *line = sc_request_line(exchange->request);
        g_auto(GStrv) noted = sc_json_to_strv(teaching->sent);

        if (!teaching->sent)
            teaching->sent = sc_json_new_array();
        if (!g_strv_contains((const char *const *)noted, line))
            sc_json_append_string(teaching->sent, line);
    }
}

/* Returns why the template cannot be relied on, going by the runs that it was learned from. */
static char *find_doubt(const ScTeaching *teaching)
{
    const GPtrArray *nonces = teaching->reading->learned->nonces;
    bool is_import = teaching->captures[0]->source != SC_CAPTURE_BROWSER;

    /* A header that changes by itself, such as a trace's id, changes no record. */
    for (guint i = 0; i < nonces->len; i++) {
        if (!is_import || !g_str_has_prefix(nonces->pdata[i], "header:"))
            return g_strdup_printf("%s holds what the page computes or the site keeps, which a "
                                   "replay would send out of date",
                                   (const char *)nonces->pdata[i]);
    }
    for (guint i = 0; i < teaching->run_count && !is_import; i++) {
        g_autoptr(GError) mismatch = NULL;

        if (!sc_rehearse(teaching->op, teaching->captures[i], teaching->plan->runs[i].examples,
                         &mismatch))
            return g_strdup(mismatch->message);
    }
    return NULL;
}

static bool leave_to_the_page(ScTeaching *teaching, const char *doubt, GError **error)
{
    if (teaching->captures[0]->source != SC_CAPTURE_BROWSER ||
        teaching->runtime->max_tier < SC_TIER_TRIGGER) {
        sc_fail(error, SC_ERROR_INPUT, "nothing was saved, because %s", doubt);
        return sc_advise(error,
                         "learn it with --trigger and --steps and no --max-tier, so that the "
                         "page builds each request; or make that value a param, or fix it "
                         "with --slot PLACE=constant");
    }
    teaching->op->min_tier = SC_TIER_TRIGGER;
    sc_json_append_printf(teaching->warnings,
                          "each call has the page build the request, because %s", doubt);
    return true;
}

static bool made_the_write(const ScTeaching *teaching, const ScCapture *capture)
{
    const ScExchange *learned = teaching->reading->learned->requests[0];

    for (guint i = 0; i < capture->exchanges->len; i++) {
        const ScExchange *exchange = capture->exchanges->pdata[i];

        if (exchange->stopped && exchange->step >= learned->step &&
            exchange->kind == learned->kind && !exchange->background &&
            sc_text_equal(exchange->request->method, learned->request->method) &&
            sc_url_same_origin(exchange->request->url, learned->request->url))
            return true;
    }
    return false;
}

/* Leaves `run` without a capture if the page or the template turns the values down, since a call
 * with such values would send nothing either. */
static bool try_values(ScTeaching *teaching, ScHeldOutText kind, HeldOut *run, GError **error)
{
    const ScPlan *plan = teaching->plan;
    const ScJson *examples = plan->runs[teaching->run_count - 1].examples;
    g_autoptr(ScJson) arguments = sc_held_out_arguments(plan->trigger, examples, kind);
    g_autoptr(ScFilled) filled = sc_template_fill(teaching->op, &(ScValues){arguments}, NULL);
    g_autoptr(GError) failure = NULL;

    if (!filled || sc_json_equal(arguments, examples) || sc_json_equal(arguments, run->arguments))
        return true;
    held_out_clear(run);
    run->arguments = sc_json_ref(arguments);
    sc_context_progress(teaching->runtime->context, "proving the write with other values");

    ScWatch watch = {
        .trigger = plan->trigger, .examples = arguments, .match = plan->match, .write = true};

    run->capture = sc_observe(teaching->client, &watch, &failure);
    if (failure && sc_error_class(failure) != SC_CLASS_INPUT) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    note_unsafe_requests(teaching, run->capture);
    if (run->capture && !made_the_write(teaching, run->capture))
        g_clear_pointer(&run->capture, sc_capture_free);
    return true;
}

/* Makes the held-out run the second example, and holds out the one that was. What plain examples
 * hid, such as an escape or a change of case, can then be learned. */
static bool learn_from_held_out(ScTeaching *teaching, HeldOut *run)
{
    ScPlannedRun *second = &teaching->plan->runs[1];
    HeldOut earlier = {teaching->captures[1], second->examples};

    teaching->captures[1] = run->capture;
    second->examples = run->arguments;
    second->request = 0;
    teaching->run_count = SC_MAX_RUNS;
    *run = earlier;
    g_free(second->capture);
    second->capture = sc_captures_save(teaching->store, teaching->captures[1], NULL);
    return sc_teaching_adopt_recipe(teaching, teaching->plan->recipe,
                                    teaching->reading->learned->requests[0]->id, NULL);
}

static bool prove_on_held_out(ScTeaching *teaching, GError **error)
{
    g_auto(HeldOut) run = {0};
    g_autoptr(GError) mismatch = NULL;

    if (!try_values(teaching, SC_HELD_OUT_MARKS, &run, error) ||
        (run.capture && sc_page_left_marks_bare(run.capture) &&
         !try_values(teaching, SC_HELD_OUT_LETTERS, &run, error)) ||
        (!run.capture && !try_values(teaching, SC_HELD_OUT_ALIKE, &run, error)))
        return false;
    if (run.arguments && !run.capture)
        sc_json_append_string(teaching->warnings, "the page took no made-up values, so only the "
                                                  "examples have proved the write");
    if (!run.capture || sc_rehearse(teaching->op, run.capture, run.arguments, &mismatch))
        return true;

    g_autofree char *values = sc_json_to_string(run.arguments);

    if (learn_from_held_out(teaching, &run)) {
        g_autofree char *doubt = find_doubt(teaching);

        if (doubt)
            return leave_to_the_page(teaching, doubt, error);
        if (!run.capture || sc_rehearse(teaching->op, run.capture, run.arguments, NULL))
            return true;
    }
    sc_fail(error, SC_ERROR_INPUT, "nothing was saved: with the values %s, %s", values,
            mismatch->message);
    return sc_advise(error,
                     "the page rewrites what is typed in a way that a template cannot; learn "
                     "the write from a page that sends the text as it is");
}

/* A wait after the write names what the site shows on success. Only a form's answer is that page,
 * and an element that the page had before the write shows nothing. */
static void take_success_from_wait(ScTeaching *teaching)
{
    const GPtrArray *steps = teaching->op->trigger->steps;
    g_autoptr(ScAnswer) before = sc_capture_drawn_page(teaching->captures[0]);

    if (teaching->plan->success || !before ||
        teaching->reading->learned->requests[0]->kind != SC_RESOURCE_DOCUMENT)
        return;
    for (int i = (int)steps->len - 1; i > sc_steps_last_action(steps); i--) {
        const ScStep *wait = steps->pdata[i];
        g_autofree char *condition = wait->optional ? NULL : sc_success_of_selector(wait->selector);

        if (condition && !sc_success_met(condition, before, NULL)) {
            g_free(teaching->op->success);
            teaching->op->success = g_steal_pointer(&condition);
            return;
        }
    }
}

bool sc_teaching_prove_write(ScTeaching *teaching, GError **error)
{
    g_autofree char *doubt = find_doubt(teaching);

    for (guint i = 0; i < teaching->run_count && teaching->ran_page; i++)
        note_unsafe_requests(teaching, teaching->captures[i]);
    if (doubt ? !leave_to_the_page(teaching, doubt, error)
              : teaching->ran_page && !prove_on_held_out(teaching, error))
        return false;
    take_success_from_wait(teaching);
    return true;
}

void sc_teaching_explain_write_failure(ScTeaching *teaching, GError **error)
{
    const ScCapture *capture = teaching->ran_page ? teaching->captures[0] : NULL;

    if (!capture || !error || !teaching->plan->trigger)
        return;
    if (!teaching->reading && sc_error_class(*error) == SC_CLASS_INPUT)
        sc_advise_on_held(capture, teaching->plan->trigger->steps, G_MAXINT, error);
    for (guint i = 0; i < teaching->run_count; i++)
        note_unsafe_requests(teaching, teaching->captures[i]);
    if (!teaching->sent)
        return;

    g_autofree char *problem = (*error)->message;
    g_autofree char *sent = sc_json_join(teaching->sent, ", ");

    (*error)->message = g_strdup_printf("%s; really sent: %s", problem, sent);
}
