#include "browser/run.h"

#include <string.h>

#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"
#include "browser/ending.h"
#include "browser/guard.h"
#include "browser/intercept.h"
#include "browser/scripts.h"
#include "browser/state.h"
#include "browser/steps.h"
#include "browser/wait.h"
#include "classify/classify.h"
#include "classify/signs.h"
#include "template/rpc.h"
#include "template/trigger.h"

#define STEP_QUIET_MS 500
#define STEP_LONGEST_MS 5000
#define END_QUIET_MS 800
#define FIRST_REQUEST_MS 2000 /* more, for a page that has asked for no data yet */
#define END_LONGEST_MS 15000
#define TARGET_QUIET_MS 3000
#define AFTER_TARGET_QUIET_MS 300
#define AFTER_TARGET_LONGEST_MS 3000
#define CHALLENGE_MS 15000
#define CHALLENGE_BODY_MS 2000 /* how long a request waits to learn whether its page is one */
#define SLOW_ANSWER_MS 12000   /* for a request that carries an argument */

typedef struct {
    const ScRun *run;
    ScTrigger *trigger; /* filled */
    ScTab *tab;
    bool acting;
    bool going;
    bool opening;        /* the latest action was a step marked `opens` */
    bool asked_for_data; /* since the last step began */
    bool sent_argument;  /* in a request that a step caused */
    GPtrArray *targets;  /* of ScExchange, borrowed */
    GPtrArray *confirms; /* of ScConfirm: those accepted */
    GHashTable *walls;   /* ScExchange -> whether its answer is a wall */
    const ScExchange *shown_page;
    const ScExchange *touched_page; /* the one that the latest step acted on */
    bool time_ran_out;
} Runner;

static void runner_clear(Runner *runner)
{
    sc_tab_free(runner->tab);
    sc_trigger_free(runner->trigger);
    g_ptr_array_unref(runner->targets);
    g_ptr_array_unref(runner->confirms);
    g_hash_table_unref(runner->walls);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Runner, runner_clear)

static bool is_complete(const Runner *runner, const ScExchange *exchange)
{
    return sc_recorder_is_complete(runner->tab->recorder, exchange);
}

static bool is_wall(Runner *runner, const ScExchange *exchange)
{
    void *known;

    if (!exchange || !exchange->response || !is_complete(runner, exchange))
        return false;
    if (g_hash_table_lookup_extended(runner->walls, exchange, NULL, &known))
        return known != NULL;

    g_autoptr(ScAnswer) answer = sc_answer_new(exchange->response);
    bool wall = sc_wall_name(answer, false) != NULL;

    g_hash_table_insert(runner->walls, (void *)exchange, GINT_TO_POINTER(wall));
    return wall;
}

/* The latest of the page's documents that has come, as against one that is still asked for. */
static const ScExchange *shown_page(Runner *runner, const ScExchange *asking)
{
    const ScExchange *page = runner->tab->page;

    if (page && page != asking && !page->stopped)
        runner->shown_page = page;
    return runner->shown_page;
}

static void note_request(Runner *runner, ScExchange *exchange)
{
    ScTab *tab = runner->tab;
    bool is_data = exchange->kind == SC_RESOURCE_FETCH;
    bool carries =
        (is_data || exchange == tab->page) && sc_run_argument_is_in(runner->run, exchange->request);

    runner->asked_for_data = runner->asked_for_data || is_data;
    runner->sent_argument = runner->sent_argument || (carries && exchange->step >= 0);
    if (sc_run_targets(runner->run, exchange->request, exchange->kind)) {
        g_ptr_array_add(runner->targets, exchange);
        sc_recorder_await(tab->recorder, exchange, tab->options.timeout_ms);
    } else if (is_data && carries) {
        sc_recorder_await(tab->recorder, exchange, SLOW_ANSWER_MS);
    }
}

static ScRuling judge(ScExchange *exchange, void *user_data)
{
    Runner *runner = user_data;
    bool redirected = exchange->redirected_from != 0;
    const ScExchange *page = shown_page(runner, exchange);

    /* An ordinary form with a CAPTCHA in it also looks like a wall. */
    bool untouched = page && page != runner->touched_page;
    ScGuard guard = {
        .run = runner->run,
        .acting = runner->acting,
        .going = runner->opening || (runner->going && exchange == runner->tab->page),
        .redirected = redirected,
        .challenged = untouched && is_wall(runner, page),
    };
    bool allowed = sc_guard_allows(&guard, exchange->request, exchange->kind);

    /* A challenge may post its proof before its own text has reached us. */
    guard.challenged = true;
    if (!allowed && untouched && !is_complete(runner, page) &&
        sc_guard_allows(&guard, exchange->request, exchange->kind) &&
        sc_clock_now() - exchange->sent_at < CHALLENGE_BODY_MS)
        return SC_RULING_LATER;
    note_request(runner, exchange);
    return allowed ? SC_RULING_SEND : SC_RULING_STOP;
}

static guint count_confirms(const GPtrArray *confirms, const char *digest)
{
    guint count = 0;

    for (guint i = 0; i < confirms->len; i++)
        count += sc_text_equal(((const ScConfirm *)confirms->pdata[i])->digest, digest);
    return count;
}

static bool accepts_confirm(const char *question, const char *url, void *user_data)
{
    Runner *runner = user_data;
    const ScRun *run = runner->run;
    g_autoptr(ScConfirm) confirm = sc_confirm_new();

    confirm->step = runner->tab->step;
    confirm->digest = sc_confirm_digest(url, confirm->step, question, run->arguments);

    bool recorded = count_confirms(runner->confirms, confirm->digest) <
                    count_confirms(run->trigger->confirms, confirm->digest);

    if (run->mode != SC_RUN_LEARN_WRITE && !(run->mode == SC_RUN_BUILD_WRITE && recorded))
        return false;
    g_ptr_array_add(runner->confirms, g_steal_pointer(&confirm));
    return true;
}

static bool is_well_answered(Runner *runner, const ScExchange *target)
{
    const ScExchange *last = sc_capture_last_hop(runner->tab->capture, target);

    return last->response && is_complete(runner, last) && !last->body_missing &&
           last->response->status / 100 == 2 && !is_wall(runner, last);
}

/* A refusal may be followed by a retry, as in a handshake or a challenge, so a later answer beats
 * an earlier one unless that was good. */
static const ScExchange *best_target(Runner *runner)
{
    const ScExchange *best = NULL;

    for (guint i = 0; i < runner->targets->len; i++) {
        const ScExchange *target = runner->targets->pdata[i];

        if (sc_run_guards_writes(runner->run) || is_well_answered(runner, target))
            return target;
        if (!best || sc_capture_last_hop(runner->tab->capture, target)->response)
            best = target;
    }
    return best;
}

static bool has_target(void *user_data)
{
    Runner *runner = user_data;
    const ScExchange *best = best_target(runner);

    return best && (sc_run_guards_writes(runner->run) || is_well_answered(runner, best));
}

static bool is_page_known(void *user_data)
{
    Runner *runner = user_data;

    return !runner->tab->page || is_complete(runner, runner->tab->page);
}

static bool is_past_wall(void *user_data)
{
    Runner *runner = user_data;

    return is_page_known(runner) && runner->tab->parsed && !is_wall(runner, runner->tab->page);
}

static bool wait_for(Runner *runner, gint64 quiet_ms, gint64 longest_ms, bool (*is_done)(void *),
                     GError **error)
{
    ScWait wait = {quiet_ms, longest_ms, is_done, runner};
    ScWaitEnd end = sc_wait(runner->tab, &wait, error);

    runner->time_ran_out = end == SC_WAIT_TIME_UP;
    return end != SC_WAIT_FAILED;
}

static bool wait_out_challenge(Runner *runner, GError **error)
{
    if (!wait_for(runner, STEP_QUIET_MS, STEP_LONGEST_MS, is_page_known, error))
        return false;
    return !is_wall(runner, runner->tab->page) ||
           wait_for(runner, CHALLENGE_MS, CHALLENGE_MS, is_past_wall, error);
}

static bool settle(Runner *runner, GError **error)
{
    return wait_for(runner, STEP_QUIET_MS, STEP_LONGEST_MS, NULL, error) &&
           wait_out_challenge(runner, error);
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

static bool stopped_a_load(const ScCapture *capture)
{
    for (guint i = 0; i < capture->exchanges->len; i++) {
        const ScExchange *exchange = capture->exchanges->pdata[i];

        if (exchange->stopped && exchange->step >= 0 && exchange->kind != SC_RESOURCE_ASSET &&
            sc_request_is_read(exchange->request))
            return true;
    }
    return false;
}

/* An element is often missing because the page is not the expected one at all. */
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
    if (mode == SC_RUN_LEARN_WRITE && stopped_a_load(runner->tab->capture))
        sc_advise(error, "a write's steps load nothing, since a link can act; if an earlier step "
                         "only opens the form, add \"opens\":true to it, which sends its GETs");
}

/* Even a sign-in's steps are stored, so a password has to come from an argument. */
static bool may_type_secret(const Runner *runner, guint index)
{
    const ScStep *stored = runner->run->trigger->steps->pdata[index];
    const ScStep *filled = runner->trigger->steps->pdata[index];

    return runner->run->mode == SC_RUN_SIGN_IN && !sc_text_equal(stored->value, filled->value);
}

static bool run_step(Runner *runner, guint index, GError **error)
{
    const GPtrArray *steps = runner->trigger->steps;
    const ScStep *step = steps->pdata[index];
    bool is_last = index + 1 == steps->len;
    g_autoptr(GError) failure = NULL;

    sc_context_progress(runner->tab->browser->context, "step %u of %u: %s", index + 1, steps->len,
                        sc_step_action_name(step->action));
    runner->tab->step = (int)index;
    runner->going = step->action == SC_STEP_GOTO && !(is_last && sc_run_guards_writes(runner->run));
    if (step->action != SC_STEP_WAIT) {
        runner->acting = runner->acting || !runner->going;
        runner->opening = step->opens;
        runner->asked_for_data = false;
        runner->touched_page = shown_page(runner, NULL);
    }
    sc_recorder_restart_quiet_time(runner->tab->recorder);

    bool done = sc_step_run(runner->tab, step, may_type_secret(runner, index), &failure);

    runner->going = false;
    sc_recorder_restart_quiet_time(runner->tab->recorder);
    if (done || (runner->tab->gone && is_last))
        return true;
    g_prefix_error(&failure, "step %u (%s): ", index + 1, sc_step_action_name(step->action));
    if (sc_error_code(failure) == SC_ERROR_DRIFT)
        explain_step_failure(runner, &failure);
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
}

static bool run_steps(Runner *runner, GError **error)
{
    const GPtrArray *steps = runner->trigger->steps;

    for (guint i = 0; i < steps->len; i++) {
        /* The guard closes at the first action, so the page must have finished its own loading. */
        if (((const ScStep *)steps->pdata[i])->action != SC_STEP_WAIT && !settle(runner, error))
            return false;
        if (!run_step(runner, i, error))
            return false;
    }
    return true;
}

static bool has_asked_for_data(void *user_data)
{
    return ((const Runner *)user_data)->asked_for_data;
}

static bool has_sent_argument(void *user_data)
{
    return ((const Runner *)user_data)->sent_argument;
}

/* A search box may wait a second after the last key, while other requests come and go. */
static bool wait_for_typed_value(Runner *runner, GError **error)
{
    bool may_come = runner->run->mode == SC_RUN_LEARN_READ && runner->acting &&
                    sc_json_length(runner->run->arguments) > 0;

    return !may_come ||
           wait_for(runner, FIRST_REQUEST_MS, STEP_LONGEST_MS, has_sent_argument, error);
}

static bool wait_for_end(Runner *runner, GError **error)
{
    const ScRun *run = runner->run;

    if (!wait_for_typed_value(runner, error))
        return false;
    if (!run->match) {
        if (!wait_for(runner, END_QUIET_MS + FIRST_REQUEST_MS, END_LONGEST_MS, has_asked_for_data,
                      error))
            return false;
        if (runner->asked_for_data && !wait_for(runner, END_QUIET_MS, END_LONGEST_MS, NULL, error))
            return false;
        return runner->time_ran_out || wait_out_challenge(runner, error);
    }
    if (!wait_for(runner, TARGET_QUIET_MS, G_MAXINT, has_target, error))
        return false;
    if (!has_target(runner) || run->mode == SC_RUN_READ)
        return true;
    return wait_for(runner, AFTER_TARGET_QUIET_MS, AFTER_TARGET_LONGEST_MS, NULL, error);
}

static bool take_snapshot(ScTab *tab, GError **error)
{
    g_autoptr(ScJson) question = sc_json_new_object();

    sc_json_set_integer(question, "limit", SC_MAX_PAGE_BYTES);

    g_autoptr(ScJson) html = sc_tab_call(tab, sc_script_snapshot, question, error);
    g_autofree char *origin = tab->url ? sc_url_origin(tab->url) : NULL;
    size_t length;
    const char *text = sc_json_string_with_length(html, &length);

    if (text && origin)
        tab->capture->rendered_html = g_bytes_new(text, length);
    return html != NULL;
}

static ScAsksFor field_showing(ScTab *tab)
{
    if (sc_step_sees(
            tab, "input[autocomplete~=one-time-code], input[name*=otp i], input[name*='2fa' i]"))
        return SC_ASKS_FOR_CODE;
    return sc_step_sees(tab, "input[type=password]") ? SC_ASKS_FOR_PASSWORD : SC_ASKS_FOR_NOTHING;
}

/* The browser draws what it got of a page that broke off, which would pass for all the rows. A
 * page whose loading was stopped on purpose is as its own scripts want it. */
static bool check_page_whole(Runner *runner, GError **error)
{
    const ScExchange *page = shown_page(runner, NULL);
    ScRunMode mode = runner->run->mode;

    if ((mode != SC_RUN_READ && mode != SC_RUN_LEARN_READ) || has_target(runner) || !page ||
        !page->response || page->response->status != 200 || !page->failure ||
        strstr(page->failure, "ERR_ABORTED"))
        return true;
    return sc_fail(error, SC_ERROR_SERVER, "the page did not arrive whole (%s)", page->failure);
}

static ScRunResult *collect(Runner *runner, GError **error)
{
    ScTab *tab = runner->tab;
    ScCapture *capture = tab->capture;
    g_autoptr(ScRunResult) result = g_new0(ScRunResult, 1);

    result->ending = sc_ending_describe(tab, runner->time_ran_out);
    result->confirms = g_ptr_array_ref(runner->confirms);
    if (runner->time_ran_out)
        sc_devtools_post(tab->devtools, tab->session, "Page.stopLoading", "{}");
    if (runner->run->mode == SC_RUN_SIGN_IN)
        result->asks_for = field_showing(tab);
    if (runner->run->credentials)
        sc_credentials_merge(capture->credentials, runner->run->credentials);
    if (!take_snapshot(tab, error) || !sc_state_read_all(tab, capture->credentials, error) ||
        !sc_recorder_finish(tab->recorder, error) || !check_page_whole(runner, error))
        return NULL;
    sc_intercept_review(tab);
    sc_intercept_hide_basic(tab);
    sc_json_merge(capture->examples, runner->run->arguments);
    capture->trigger = sc_trigger_to_json(runner->run->trigger);
    capture->duration_ms = sc_clock_now() - capture->started_at;
    result->target = best_target(runner);
    result->page = shown_page(runner, NULL);
    if (runner->run->mode == SC_RUN_BUILD_WRITE && result->target &&
        !sc_recorder_has_whole_request(tab->recorder, result->target)) {
        sc_fail(error, SC_ERROR_FAILED,
                "the page's request uploads a file, which cannot be sent for it");
        return NULL;
    }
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
        .refuses_sockets = sc_run_guards_writes(run),
        .judge = judge,
        .accepts_confirm = accepts_confirm,
        .user_data = runner,
    };

    runner->tab = sc_tab_open(browser, &options, runner->trigger->url, error);
    return runner->tab && sc_state_seed(runner->tab, error);
}

ScRunResult *sc_browser_run(ScBrowser *browser, const ScRun *run, GError **error)
{
    g_auto(Runner) runner = {
        .run = run,
        .trigger = sc_template_fill_trigger(run->trigger, run->operation, run->arguments, error),
        .targets = g_ptr_array_new(),
        .confirms = g_ptr_array_new_with_free_func((GDestroyNotify)sc_confirm_free),
        .walls = g_hash_table_new(NULL, NULL),
    };

    if (!runner.trigger || !sc_steps_check(runner.trigger->steps, error))
        return NULL;
    sc_context_progress(browser->context, "loading the page");
    if (!open_tab(&runner, browser, error) || !open_page(&runner, error))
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
    g_free(result);
}
