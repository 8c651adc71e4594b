/* A run loads the trigger's page, does its steps, waits for the end, and collects the result.
 * Between those it waits for the page to go quiet, and lets a challenge solve itself. What the page
 * may send meanwhile is decided in judge.c. */
#include "browser/run.h"

#include <string.h>

#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"
#include "browser/background.h"
#include "browser/consent.h"
#include "browser/ending.h"
#include "browser/guard.h"
#include "browser/intercept.h"
#include "browser/judge.h"
#include "browser/scripts.h"
#include "browser/see.h"
#include "browser/state.h"
#include "browser/steps.h"
#include "browser/wait.h"
#include "classify/classify.h"
#include "template/trigger.h"

/* A QUIET time is how far ahead the page's timers are waited for, and a LONGEST time ends the wait
 * anyway. A RESTLESS time ends it for a page whose text keeps changing. */
#define STEP_QUIET_MS 500
#define STEP_LONGEST_MS 5000
#define STEP_RESTLESS_MS 1000
#define END_RESTLESS_MS 7000
#define KNOWN_RESTLESS_MS 1000
#define END_QUIET_MS 800
#define END_LONGEST_MS 15000
#define TARGET_QUIET_MS 3000
#define AFTER_TARGET_QUIET_MS 300
#define AFTER_TARGET_LONGEST_MS 3000
#define FIRST_REQUEST_MS 2000 /* extra quiet time for a page that has asked for no data yet */
#define CHALLENGE_MS 15000

typedef struct {
    const ScRun *run;
    ScTrigger *trigger; /* the run's, with its holes filled */
    ScJudge *judge;
    ScTab *tab;
    ScBackground *background;
    bool time_ran_out; /* in the latest wait */
    bool declined;     /* a consent banner has been answered */
    bool gave_up;      /* a `wait` step outlasted the run's patience */
} Runner;

static void runner_clear(Runner *runner)
{
    sc_tab_free(runner->tab);
    sc_judge_free(runner->judge);
    sc_trigger_free(runner->trigger);
    sc_background_free(runner->background);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Runner, runner_clear)

static bool has_target(void *user_data)
{
    return sc_judge_has_target(((Runner *)user_data)->judge);
}

static bool shows_wall(Runner *runner)
{
    return sc_judge_is_wall(runner->judge, runner->tab->page);
}

static bool is_page_known(void *user_data)
{
    const ScTab *tab = ((Runner *)user_data)->tab;

    return !tab->page || sc_recorder_is_complete(tab->recorder, tab->page);
}

static bool is_past_wall(void *user_data)
{
    Runner *runner = user_data;

    return is_page_known(runner) && runner->tab->parsed && !shows_wall(runner);
}

static bool wait_for(Runner *runner, ScWait wait, GError **error)
{
    wait.user_data = runner;
    wait.is_untouched = runner->tab->step < 0 && !runner->declined && !runner->trigger->soft_from;
    runner->tab->closing = (ScDeadline){0};

    ScWaitEnd end = sc_wait(runner->tab, &wait, error);

    runner->time_ran_out = end == SC_WAIT_TIME_UP || end == SC_WAIT_RESTLESS;
    return end != SC_WAIT_FAILED;
}

static bool wait_out_challenge(Runner *runner, GError **error)
{
    ScWait known = {STEP_QUIET_MS, STEP_LONGEST_MS, is_page_known, .expects = true};
    ScWait solved = {CHALLENGE_MS, CHALLENGE_MS, is_past_wall, .expects = true};

    return wait_for(runner, known, error) &&
           (!shows_wall(runner) || wait_for(runner, solved, error));
}

static bool settle(Runner *runner, GError **error)
{
    ScWait wait = {STEP_QUIET_MS, STEP_LONGEST_MS, .restless_ms = STEP_RESTLESS_MS,
                   .before_step = true};

    return wait_for(runner, wait, error) && wait_out_challenge(runner, error);
}

/* Returns whether a banner was declined just now. */
static bool decline_banner(Runner *runner)
{
    if (runner->declined || runner->judge->acting)
        return false;
    runner->declined = sc_consent_decline(runner->tab);
    if (runner->declined)
        sc_recorder_restart_quiet_time(runner->tab->recorder);
    return runner->declined;
}

static bool open_page(Runner *runner, GError **error)
{
    const ScTrigger *trigger = runner->trigger;
    bool is_soft = trigger->soft_from && runner->run->mode != SC_RUN_PASS_WALL;

    if (!sc_tab_load(runner->tab, is_soft ? trigger->soft_from : trigger->url, error) ||
        !wait_out_challenge(runner, error))
        return false;
    return !is_soft || (settle(runner, error) && sc_step_route(runner->tab, trigger->url, error));
}

/* An element is often missing because the page is a wall or a sign-in form. That cause then
 * replaces the step's error. Otherwise the error gains a description of the page. */
static void explain_step_failure(Runner *runner, GError **error)
{
    const ScExchange *page = runner->tab->page;
    ScRunMode mode = runner->run->mode;
    g_autofree char *ending = sc_ending_describe(runner->tab, false);

    if (page && page->response && mode != SC_RUN_SIGN_IN) {
        g_autoptr(ScAnswer) answer = sc_answer_new(page->response);
        g_autoptr(ScVerdict) verdict =
            sc_classify_access(answer, runner->trigger->url, sc_clock_now());

        if (verdict->error) {
            g_clear_error(error);
            sc_verdict_check(verdict, error);
            return;
        }
    }

    g_autofree char *problem = (*error)->message;

    (*error)->message = g_strdup_printf("%s; %s", problem, ending);
    if (mode != SC_RUN_READ && mode != SC_RUN_BUILD_WRITE)
        (*error)->code = SC_ERROR_INPUT;
    if (mode == SC_RUN_LEARN_WRITE)
        sc_advise_on_held(runner->tab->capture, runner->trigger->steps, runner->tab->step, error);
}

/* A sign-in's steps are stored too, so a password may be typed only if it came from an argument. */
static bool may_type_secret(const Runner *runner, guint index)
{
    const ScStep *stored = runner->run->trigger->steps->pdata[index];
    const ScStep *filled = runner->trigger->steps->pdata[index];

    return runner->run->mode == SC_RUN_SIGN_IN && !sc_text_equal(stored->value, filled->value);
}

static bool holds_write(void *user_data)
{
    return sc_judge_holds_write(((Runner *)user_data)->judge);
}

static bool run_step(Runner *runner, guint index, GError **error)
{
    const GPtrArray *steps = runner->trigger->steps;
    const ScStep *step = steps->pdata[index];
    bool is_last = index + 1 == steps->len;
    g_autoptr(GError) failure = NULL;

    if (sc_judge_awaits_answer(runner->judge, index))
        return wait_for(
            runner, (ScWait){STEP_LONGEST_MS, END_LONGEST_MS, holds_write, .expects = true}, error);
    sc_context_progress(runner->tab->browser->context, "step %u of %u: %s", index + 1, steps->len,
                        sc_step_action_name(step->action));

    /* A write's guard closes as the step begins, and the page may still be loading its element. */
    bool is_there = !sc_judge_is_about_to_close(runner->judge) ||
                    sc_step_await_element(runner->tab, step, &failure);

    sc_background_begin_step(runner->background, step);
    runner->tab->step = (int)index;
    sc_judge_begin_step(runner->judge, step);
    sc_recorder_restart_quiet_time(runner->tab->recorder);

    bool done =
        is_there && sc_step_run(runner->tab, step, may_type_secret(runner, index), &failure);

    sc_judge_end_step(runner->judge);
    sc_recorder_restart_quiet_time(runner->tab->recorder);
    if (done || (runner->tab->gone && is_last))
        return true;
    runner->gave_up = runner->run->patience_ms && step->action == SC_STEP_WAIT &&
                      sc_error_code(failure) == SC_ERROR_DRIFT;
    if (runner->gave_up)
        return true;
    g_prefix_error(&failure, "step %u (%s): ", index + 1, sc_step_action_name(step->action));
    if (sc_error_code(failure) == SC_ERROR_DRIFT)
        explain_step_failure(runner, &failure);
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
}

/* Whether the next click can be made as the page stands. It may be the user's own answer to the
 * banner, which must then stay. */
static bool has_clear_click(Runner *runner, guint from)
{
    const GPtrArray *steps = runner->trigger->steps;

    for (guint i = from; i < steps->len; i++) {
        const ScStep *step = steps->pdata[i];

        if (step->action == SC_STEP_CLICK)
            return (step->optional && i == from) || sc_step_can_click(runner->tab, step->selector);
    }
    return false;
}

static bool clear_way(Runner *runner, guint index, GError **error)
{
    if (has_clear_click(runner, index))
        return true;
    if (decline_banner(runner) && !settle(runner, error))
        return false;
    sc_consent_hide(runner->tab);
    return true;
}

static bool run_steps(Runner *runner, GError **error)
{
    const GPtrArray *steps = runner->trigger->steps;

    for (guint i = 0; i < steps->len && !runner->gave_up; i++) {
        const ScStep *step = steps->pdata[i];

        /* The guard closes at the first action, so the page must have finished its own loading. */
        if (step->action != SC_STEP_WAIT && !settle(runner, error))
            return false;
        if (!clear_way(runner, i, error) || !run_step(runner, i, error))
            return false;
    }
    return true;
}

static bool has_asked_for_data(void *user_data)
{
    return ((const Runner *)user_data)->judge->asked_for_data;
}

static bool has_sent_argument(void *user_data)
{
    return ((const Runner *)user_data)->judge->sent_argument;
}

static bool reads_page(const ScRun *run)
{
    return run->mode == SC_RUN_LEARN_READ || (run->mode == SC_RUN_READ && !run->match);
}

/* A search box may wait a second after the last key, while other requests come and go. */
static bool wait_for_typed_value(Runner *runner, GError **error)
{
    const ScRun *run = runner->run;
    bool may_come = reads_page(run) && runner->judge->acting && sc_json_length(run->arguments) > 0;
    ScWait wait = {FIRST_REQUEST_MS, STEP_LONGEST_MS, has_sent_argument,
                   .restless_ms = FIRST_REQUEST_MS};

    return !may_come || wait_for(runner, wait, error);
}

/* The last wait of a run, after which the page is taken as it stands. */
static bool wait_to_settle(Runner *runner, ScWait wait, GError **error)
{
    ScTab *tab = runner->tab;
    ScHabits *habits = tab->options.habits;

    wait.restless_ms = habits->restless ? KNOWN_RESTLESS_MS : END_RESTLESS_MS;
    wait.follows_up = sc_run_reads(runner->run);
    if (!wait_for(runner, wait, error))
        return false;
    tab->capture->unsettled = runner->time_ran_out && sc_wait_saw_change(tab);
    if (runner->time_ran_out)
        sc_tab_begin_closing(tab);
    habits->restless |= tab->capture->unsettled;
    return true;
}

static bool wait_until_quiet(Runner *runner, GError **error)
{
    ScWait first = {END_QUIET_MS + FIRST_REQUEST_MS, END_LONGEST_MS, has_asked_for_data};

    if (!wait_to_settle(runner, first, error))
        return false;
    if (has_asked_for_data(runner) &&
        !wait_to_settle(runner, (ScWait){END_QUIET_MS, END_LONGEST_MS}, error))
        return false;
    return runner->time_ran_out || wait_out_challenge(runner, error);
}

/* What follows the target is recorded too: a write's companions, or the rest of a polled search. */
static bool wait_for_target(Runner *runner, GError **error)
{
    if (!wait_for(runner, (ScWait){TARGET_QUIET_MS, G_MAXINT, has_target, .expects = true}, error))
        return false;
    if (!has_target(runner))
        return true;
    if (runner->run->mode == SC_RUN_LEARN_READ)
        return wait_to_settle(runner, (ScWait){END_QUIET_MS, END_LONGEST_MS}, error);
    if (runner->run->mode != SC_RUN_READ)
        return wait_for(runner, (ScWait){AFTER_TARGET_QUIET_MS, AFTER_TARGET_LONGEST_MS}, error);

    ScWait rest = {AFTER_TARGET_QUIET_MS, END_LONGEST_MS, .has_answer = true};

    return sc_judge_best_target(runner->judge)->kind != SC_RESOURCE_FETCH ||
           wait_to_settle(runner, rest, error);
}

static bool wait_for_page(Runner *runner, GError **error)
{
    if (runner->run->watch_ms)
        return sc_wait_fixed(runner->tab, runner->run->watch_ms, error);
    if (!wait_for_typed_value(runner, error))
        return false;
    return runner->run->match ? wait_for_target(runner, error) : wait_until_quiet(runner, error);
}

/* A page may keep its rows back until its banner has an answer. */
static bool wait_for_end(Runner *runner, GError **error)
{
    if (!wait_for_page(runner, error))
        return false;
    if (sc_run_guards_writes(runner->run) ||
        (runner->run->mode == SC_RUN_READ && has_target(runner)))
        return true;
    if (decline_banner(runner) && !wait_for_page(runner, error))
        return false;
    sc_consent_hide(runner->tab);
    return true;
}

static bool asks_for_code(ScTab *tab)
{
    return sc_step_sees(
        tab, "input[autocomplete~=one-time-code], input[name*=otp i], input[name*='2fa' i]");
}

/* The browser draws as much as it got of a page that broke off, and that could pass for all the
 * rows. A load that was aborted on purpose is not such a case. */
static bool check_page_whole(Runner *runner, GError **error)
{
    const ScExchange *page = sc_judge_shown_page(runner->judge);
    bool broke_off = page && page->response && page->response->status == 200 && page->failure &&
                     !strstr(page->failure, "ERR_ABORTED");

    if (sc_run_reads(runner->run) && broke_off && !has_target(runner))
        return sc_fail(error, SC_ERROR_SERVER, "the page did not arrive whole (%s)", page->failure);
    return true;
}

/* At tier 3 the caller sends a write's request itself, so it needs all of the body. */
static bool check_write_whole(const Runner *runner, const ScExchange *target, GError **error)
{
    if (runner->run->mode != SC_RUN_BUILD_WRITE || !target ||
        sc_recorder_has_whole_request(runner->tab->recorder, target))
        return true;
    return sc_fail(error, SC_ERROR_FAILED,
                   "the page's request uploads a file, which cannot be sent for it");
}

static bool is_same_request(const ScRequest *one, const ScRequest *other)
{
    return sc_text_equal(one->method, other->method) && sc_text_equal(one->url, other->url) &&
           (one->body && other->body ? g_bytes_equal(one->body, other->body)
                                     : one->body == other->body);
}

/* A search that fills up is whole only in the last answer to the same request. */
static const ScExchange *latest_poll(const Runner *runner, const ScExchange *target)
{
    const GPtrArray *exchanges = runner->tab->capture->exchanges;

    if (!target || runner->run->mode != SC_RUN_READ)
        return target;
    for (guint i = exchanges->len; i-- > (guint)target->id;) {
        const ScExchange *later = exchanges->pdata[i];

        if (later->response && later->response->status == 200 && !later->body_missing &&
            is_same_request(later->request, target->request))
            return later;
    }
    return target;
}

static ScRunResult *collect(Runner *runner, GError **error)
{
    ScTab *tab = runner->tab;
    ScCapture *capture = tab->capture;
    g_autoptr(ScRunResult) result = g_new0(ScRunResult, 1);

    sc_patience_conclude(tab->patience);
    result->ending = sc_ending_describe(tab, runner->time_ran_out);
    result->confirms = g_ptr_array_ref(runner->judge->confirms);
    if (runner->time_ran_out)
        sc_devtools_post(tab->devtools, tab->session, "Page.stopLoading", "{}");
    if (runner->run->mode == SC_RUN_SIGN_IN)
        result->asks_for_code = asks_for_code(tab);
    if (runner->run->lists_controls &&
        !(result->controls = sc_tab_call(tab, sc_script_controls, NULL, error)))
        return NULL;
    if (runner->run->credentials)
        sc_credentials_merge(capture->credentials, runner->run->credentials);
    if (!sc_see(tab, reads_page(runner->run) ? runner->judge : NULL, error) ||
        !sc_state_read_all(tab, capture->credentials, error) ||
        !sc_recorder_finish(tab->recorder, error) || !check_page_whole(runner, error))
        return NULL;
    sc_intercept_review(tab);
    sc_intercept_hide_basic(tab);
    sc_json_merge(capture->examples, runner->run->arguments);
    capture->trigger = sc_trigger_to_json(runner->run->trigger);
    capture->duration_ms = sc_clock_now() - capture->started_at;
    result->target = latest_poll(runner, sc_judge_best_target(runner->judge));
    result->page = sc_judge_shown_page(runner->judge);
    if (!check_write_whole(runner, result->target, error))
        return NULL;
    result->capture = sc_tab_close(tab);
    return g_steal_pointer(&result);
}

static bool open_tab(Runner *runner, ScBrowser *browser, GError **error)
{
    const ScRun *run = runner->run;
    ScTabOptions options = {
        .credentials = run->credentials,
        .veto = run->veto,
        .user_agent = run->user_agent,
        .timeout_ms = run->timeout_ms,
        .patience_ms = run->patience_ms,
        .refuses_sockets = sc_run_guards_writes(run),
        .skips_hung_scripts = sc_run_reads(run),
        .is_learning = run->mode == SC_RUN_LEARN_READ,
        .arguments = run->arguments,
        .habits = run->habits,
        .judge = sc_background_request,
        .accepts_confirm = sc_background_confirm,
        .user_data = runner->background,
    };

    runner->tab = runner->judge->tab = sc_tab_open(browser, &options, runner->trigger->url, error);
    return runner->tab && sc_state_seed(runner->tab, error);
}

ScRunResult *sc_browser_run(ScBrowser *browser, const ScRun *run, GError **error)
{
    g_auto(Runner) runner = {
        .run = run,
        .trigger = sc_template_fill_trigger(run->trigger, run->operation, run->arguments, error),
        .judge = sc_judge_new(run),
    };

    if (!runner.trigger || !sc_steps_check(runner.trigger->steps, run->match, error))
        return NULL;
    runner.background = sc_background_new(runner.judge, runner.trigger);
    sc_context_progress(browser->context, "loading the page");
    if (!open_tab(&runner, browser, error) || !open_page(&runner, error))
        return NULL;
    /* A second window must not come between the keys of a step. */
    if (run->has_sequel && runner.trigger->steps->len == 0 &&
        !sc_tab_prepare_next(runner.tab, error))
        return NULL;
    if (run->mode != SC_RUN_PASS_WALL &&
        (!run_steps(&runner, error) || !wait_for_end(&runner, error)))
        return NULL;
    return collect(&runner, error);
}

void sc_run_result_free(ScRunResult *result)
{
    if (!result)
        return;
    sc_capture_free(result->capture);
    g_ptr_array_unref(result->confirms);
    g_free(result->ending);
    sc_json_unref(result->controls);
    g_free(result);
}
