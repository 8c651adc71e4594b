#include "browser/judge.h"

#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "browser/guard.h"
#include "classify/walls.h"
#include "template/rpc.h"

#define CHALLENGE_BODY_MS 2000 /* how long a request is held until its page has been read */
#define MAX_TARGETS 100
#define MAX_LOADED_ALIKE 100 /* the requests for one address that a later one is compared with */

ScJudge *sc_judge_new(const ScRun *run)
{
    ScJudge *judge = g_new0(ScJudge, 1);

    judge->run = run;
    judge->going = true;
    judge->held_at = G_MININT;
    judge->confirms = g_ptr_array_new_with_free_func((GDestroyNotify)sc_confirm_free);
    judge->targets = g_ptr_array_new();
    judge->loaded =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    judge->walls = g_hash_table_new(NULL, NULL);
    return judge;
}

void sc_judge_free(ScJudge *judge)
{
    g_ptr_array_unref(judge->confirms);
    g_ptr_array_unref(judge->targets);
    g_hash_table_unref(judge->loaded);
    g_hash_table_unref(judge->walls);
    g_free(judge->typed);
    g_free(judge);
}

static bool is_complete(const ScJudge *judge, const ScExchange *exchange)
{
    return sc_recorder_is_complete(judge->tab->recorder, exchange);
}

bool sc_judge_is_wall(ScJudge *judge, const ScExchange *exchange)
{
    void *known;

    if (!exchange || !exchange->response || !is_complete(judge, exchange))
        return false;
    if (g_hash_table_lookup_extended(judge->walls, exchange, NULL, &known))
        return known != NULL;

    g_autoptr(ScAnswer) answer = sc_answer_new(exchange->response);
    bool wall = sc_wall_name(answer, false) != NULL;

    g_hash_table_insert(judge->walls, (void *)exchange, GINT_TO_POINTER(wall));
    return wall;
}

const ScExchange *sc_judge_shown_page(ScJudge *judge)
{
    const ScExchange *page = judge->tab->page;

    if (page && !page->stopped)
        judge->shown_page = page;
    return judge->shown_page;
}

/* The first good one wins, so none after it matters. Of a flood, the first and the last are kept.
 */
static void add_target(ScJudge *judge, ScExchange *exchange)
{
    if (sc_judge_has_target(judge))
        return;
    if (judge->targets->len == MAX_TARGETS)
        g_ptr_array_remove_index(judge->targets, MAX_TARGETS / 2);
    g_ptr_array_add(judge->targets, exchange);
}

static void note_request(ScJudge *judge, ScExchange *exchange)
{
    ScTab *tab = judge->tab;
    bool is_data = exchange->kind == SC_RESOURCE_FETCH;
    bool carries_argument = (is_data || exchange == tab->page) &&
                            sc_request_holds_argument(exchange->request, judge->run->arguments);

    judge->asked_for_data |= is_data;
    judge->sent_argument |= carries_argument && exchange->step >= 0;
    if (sc_run_targets(judge->run, exchange->request, exchange->kind)) {
        add_target(judge, exchange);
        sc_recorder_await(tab->recorder, exchange, tab->options.timeout_ms);
    } else if (is_data && carries_argument) {
        sc_recorder_await(tab->recorder, exchange, SC_SLOW_ANSWER_MS);
    }
}

/* A challenge may post its proof before its own text has reached us. So a request that only a
 * challenge may send is held for a moment, until we know what kind of page sent it. */
static bool may_be_early_proof(const ScJudge *judge, ScGuard guard, const ScExchange *page,
                               const ScExchange *exchange)
{
    guard.challenged = true;
    return !is_complete(judge, page) &&
           sc_guard_allows(&guard, exchange->request, exchange->kind) &&
           sc_clock_now() - exchange->sent_at < CHALLENGE_BODY_MS;
}

/* A page that only looks like a wall gets no leave to send what could be a write. */
static bool is_challenge(ScJudge *judge, const ScExchange *page)
{
    if (!sc_judge_is_wall(judge, page))
        return false;

    g_autoptr(ScAnswer) answer = sc_answer_new(page->response);

    return !sc_run_guards_writes(judge->run) || sc_is_certain_challenge(answer);
}

static char *address_of(const ScExchange *exchange)
{
    return g_strndup(exchange->request->url, strcspn(exchange->request->url, "?"));
}

static void note_loaded(ScJudge *judge)
{
    const GPtrArray *exchanges = judge->tab->capture->exchanges;

    g_hash_table_remove_all(judge->loaded);
    for (guint i = exchanges->len; i-- > 0;) {
        g_autofree char *address = address_of(exchanges->pdata[i]);
        GPtrArray *alike = g_hash_table_lookup(judge->loaded, address);

        if (!alike) {
            alike = g_ptr_array_new();
            g_hash_table_insert(judge->loaded, g_steal_pointer(&address), alike);
        }
        if (alike->len < MAX_LOADED_ALIKE)
            g_ptr_array_add(alike, exchanges->pdata[i]);
    }
}

/* Returns whether the page is known to repeat the request, or sent the same before any action. */
static bool is_unasked(const ScJudge *judge, const ScExchange *exchange)
{
    g_autofree char *address = address_of(exchange);
    const GPtrArray *alike = g_hash_table_lookup(judge->loaded, address);

    if (exchange->background)
        return true;
    for (guint i = 0; exchange->kind != SC_RESOURCE_DOCUMENT && alike && i < alike->len; i++) {
        const ScExchange *earlier = alike->pdata[i];
        bool are_fetches =
            exchange->kind == SC_RESOURCE_FETCH && earlier->kind == SC_RESOURCE_FETCH;

        if (sc_request_repeats(exchange->request, earlier->request) ||
            (are_fetches && sc_request_reads_again(exchange->request, earlier->request)))
            return true;
    }
    return false;
}

ScRuling sc_judge_request(ScExchange *exchange, void *user_data)
{
    ScJudge *judge = user_data;
    bool is_navigation = exchange == judge->tab->page;
    /* A navigation is sent by the page before it. */
    const ScExchange *page = is_navigation ? judge->shown_page : sc_judge_shown_page(judge);
    /* An ordinary form with a CAPTCHA looks like a wall too, but a step acts on it. */
    bool may_be_challenge = page && page != judge->touched_page;

    if (is_navigation && judge->going) {
        judge->own_load = exchange->id;
        judge->going = false;
    }

    ScGuard guard = {
        .run = judge->run,
        .acting = judge->acting,
        .going = sc_capture_first_hop(judge->tab->capture, exchange)->id == judge->own_load,
        .opening = judge->opening,
        .typed = judge->typed,
        .writing = judge->tab->step >= sc_steps_last_action(judge->run->trigger->steps),
        .unasked = sc_run_guards_writes(judge->run) && is_unasked(judge, exchange),
        .redirected = exchange->redirected_from != 0,
        .challenged = may_be_challenge && is_challenge(judge, page),
    };
    bool allowed = sc_guard_allows(&guard, exchange->request, exchange->kind);

    if (!allowed && may_be_challenge && may_be_early_proof(judge, guard, page, exchange))
        return SC_RULING_LATER;
    note_request(judge, exchange);
    if (!allowed && !guard.unasked && exchange->kind <= SC_RESOURCE_FETCH)
        judge->held_at = exchange->step;
    judge->holds_unsafe |= !allowed && judge->acting && !sc_request_is_read(exchange->request) &&
                           sc_request_holds_argument(exchange->request, judge->run->arguments);
    return allowed ? SC_RULING_SEND : SC_RULING_STOP;
}

static guint count_confirms(const GPtrArray *confirms, const char *digest)
{
    guint count = 0;

    for (guint i = 0; i < confirms->len; i++)
        count += sc_text_equal(((const ScConfirm *)confirms->pdata[i])->digest, digest);
    return count;
}

bool sc_judge_confirm(const char *question, const char *url, void *user_data)
{
    ScJudge *judge = user_data;
    const ScRun *run = judge->run;
    g_autoptr(ScConfirm) confirm = sc_confirm_new();

    confirm->step = judge->tab->step;
    confirm->digest = sc_confirm_digest(url, confirm->step, question, run->arguments);

    /* A call may accept a question only as often as it was accepted at learning. */
    bool is_recorded = count_confirms(judge->confirms, confirm->digest) <
                       count_confirms(run->trigger->confirms, confirm->digest);
    bool accepted =
        run->mode == SC_RUN_LEARN_WRITE || (run->mode == SC_RUN_BUILD_WRITE && is_recorded);

    if (accepted)
        g_ptr_array_add(judge->confirms, g_steal_pointer(&confirm));
    return accepted;
}

bool sc_judge_awaits_answer(const ScJudge *judge, guint step)
{
    const GPtrArray *steps = judge->run->trigger->steps;

    return sc_run_guards_writes(judge->run) && (int)step > sc_steps_last_action(steps) &&
           ((const ScStep *)steps->pdata[step])->selector;
}

bool sc_judge_is_about_to_close(const ScJudge *judge)
{
    return sc_run_guards_writes(judge->run) && (!judge->acting || judge->opening);
}

bool sc_judge_holds_write(const ScJudge *judge)
{
    return judge->held_at >= sc_steps_last_action(judge->run->trigger->steps);
}

/* A `goto` that holds no example, and that the steps go on from, only shows what an earlier action
 * has written. */
static bool follows_the_write(const ScJudge *judge, const ScStep *step)
{
    const GPtrArray *steps = judge->run->trigger->steps;
    const ScStep *stored = steps->pdata[judge->tab->step];

    return judge->holds_unsafe && (guint)judge->tab->step + 1 < steps->len &&
           sc_text_equal(stored->value, step->value) &&
           sc_text_equal(stored->selector, step->selector);
}

static bool next_step_picks_a_suggestion(const ScJudge *judge)
{
    const GPtrArray *steps = judge->run->trigger->steps;
    guint index = (guint)judge->tab->step + 1;
    const ScStep *next = index < steps->len ? steps->pdata[index] : NULL;

    return next && next->selector && g_str_has_prefix(next->selector, "suggestion=");
}

void sc_judge_begin_step(ScJudge *judge, const ScStep *step)
{
    bool may_be_the_write = sc_run_guards_writes(judge->run) &&
                            judge->tab->step == sc_steps_last_action(judge->run->trigger->steps);

    if (step->action == SC_STEP_WAIT)
        return;
    if (!judge->acting)
        note_loaded(judge);
    judge->going =
        step->action == SC_STEP_GOTO && (!may_be_the_write || follows_the_write(judge, step));
    judge->acting |= !judge->going;
    judge->opening = step->opens;
    g_clear_pointer(&judge->typed, g_free);
    if (step->action == SC_STEP_FILL && next_step_picks_a_suggestion(judge))
        judge->typed = g_strdup(step->value);
    judge->asked_for_data = false;
    judge->touched_page = sc_judge_shown_page(judge);
}

void sc_judge_end_step(ScJudge *judge)
{
    judge->going = false;
}

/* A write's request is never sent from the page, so it needs no answer. */
static bool is_good_target(ScJudge *judge, const ScExchange *target)
{
    const ScExchange *last = sc_recorder_last_hop(judge->tab->recorder, target);

    if (sc_run_guards_writes(judge->run))
        return true;
    return last->response && is_complete(judge, last) && !last->body_missing &&
           last->response->status / 100 == 2 && !sc_judge_is_wall(judge, last);
}

/* The first good one wins. Failing that the last one answered does, since a page may follow a
 * refusal with a retry, as in a handshake or a challenge. */
const ScExchange *sc_judge_best_target(ScJudge *judge)
{
    const ScExchange *best = NULL;

    for (guint i = 0; i < judge->targets->len; i++) {
        const ScExchange *target = judge->targets->pdata[i];

        if (is_good_target(judge, target))
            return target;
        if (!best || sc_recorder_last_hop(judge->tab->recorder, target)->response)
            best = target;
    }
    return best;
}

bool sc_judge_has_target(ScJudge *judge)
{
    const ScExchange *best = sc_judge_best_target(judge);

    return best && is_good_target(judge, best);
}
