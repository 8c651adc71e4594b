#include "browser/background.h"

#include "base/url.h"
#include "browser/guard.h"

ScBackground *sc_background_new(ScJudge *judge, const ScTrigger *trigger)
{
    ScBackground *background = g_new0(ScBackground, 1);

    background->judge = judge;
    background->trigger = trigger;
    background->parked = g_hash_table_new(NULL, NULL);
    return background;
}

void sc_background_free(ScBackground *background)
{
    if (!background)
        return;
    g_hash_table_unref(background->parked);
    g_free(background);
}

void sc_background_begin_step(ScBackground *background, const ScStep *step)
{
    ScTab *tab = background->judge->tab;

    if (step->action == SC_STEP_WAIT)
        return;
    if (!background->has_acted)
        sc_habits_watch(tab->options.habits, tab->capture);
    background->has_acted = true;
    background->is_typing =
        step->action == SC_STEP_FILL || (background->is_typing && step->action == SC_STEP_PRESS);
    background->has_searched = background->has_searched && step->action == SC_STEP_PRESS;
    background->has_fetched = background->has_searched;
    sc_patience_forget(tab->patience, true);
}

/* This is only a likeness, so it is trusted where a mistake costs no more than a hint: for a read's
 * request that is stopped anyway. */
static bool is_resumed(const ScBackground *background, const ScRequest *request)
{
    const ScJudge *judge = background->judge;
    const ScHabits *habits = judge->tab->options.habits;

    return sc_run_reads(judge->run) &&
           !sc_request_sends_argument_whole(request, judge->run->arguments) &&
           (sc_habits_resumed(habits, request, background->has_fetched) ||
            (background->is_typing && sc_habits_continued(habits, request)));
}

/* A page may give up when a request of its own fails, so such a one is left unanswered. At tier 3
 * the steps of a drawn page are known to send none that is stopped. */
static bool may_park(const ScBackground *background, const ScExchange *exchange)
{
    const ScRun *run = background->judge->run;

    if (!sc_run_reads(run) || exchange->kind != SC_RESOURCE_FETCH || exchange->step < 0)
        return false;

    const ScStep *step = background->trigger->steps->pdata[exchange->step];

    return exchange->background ||
           (run->mode == SC_RUN_READ && !run->match && !step->optional &&
            sc_url_same_site(exchange->request->url, background->trigger->url));
}

static bool was_typed(const ScBackground *background, const ScExchange *exchange)
{
    const ScRun *run = background->judge->run;
    const ScStep *step =
        exchange->step < 0 ? NULL : background->trigger->steps->pdata[exchange->step];

    return sc_run_reads(run) && step &&
           (step->action == SC_STEP_FILL || step->action == SC_STEP_PRESS) &&
           exchange->kind == SC_RESOURCE_FETCH &&
           sc_request_holds_argument(exchange->request, run->arguments);
}

ScRuling sc_background_request(ScExchange *exchange, void *user_data)
{
    ScBackground *background = user_data;
    ScJudge *judge = background->judge;
    ScTab *tab = judge->tab;
    const ScRequest *request = exchange->request;

    if (g_hash_table_contains(background->parked, exchange))
        return SC_RULING_LATER;

    bool is_needed =
        sc_run_targets(judge->run, request, exchange->kind) && !sc_judge_has_target(judge);
    bool may_be_own = background->has_acted && !is_needed && exchange->kind != SC_RESOURCE_DOCUMENT;

    exchange->background = may_be_own && sc_habits_explain(tab->options.habits, request);

    ScRuling ruling = sc_judge_request(exchange, judge);

    if (ruling == SC_RULING_SEND && was_typed(background, exchange))
        background->has_searched = true;
    if (ruling == SC_RULING_STOP && may_be_own && is_resumed(background, request))
        exchange->background = true;
    if (ruling == SC_RULING_STOP && may_park(background, exchange)) {
        sc_recorder_await(tab->recorder, exchange, 0);
        g_hash_table_add(background->parked, exchange);
        return SC_RULING_LATER;
    }
    if (ruling == SC_RULING_SEND && exchange->kind == SC_RESOURCE_FETCH && !exchange->background)
        background->has_fetched = true;
    if (ruling != SC_RULING_LATER && exchange != tab->page)
        sc_patience_add(tab->patience, exchange,
                        sc_request_holds_argument(request, judge->run->arguments), is_needed);
    return ruling;
}

bool sc_background_confirm(const char *question, const char *url, void *user_data)
{
    return sc_judge_confirm(question, url, ((ScBackground *)user_data)->judge);
}
