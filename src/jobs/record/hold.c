#include "record/hold.h"

#include "base/clock.h"
#include "browser/guard.h"
#include "controls/search_box.h"
#include "recording/actions.h"
#include "template/match.h"
#include "template/rpc.h"

#define LOADED_QUIET_MS 500
#define LONGEST_LOADING_MS 5000 /* after the page has been parsed */

typedef enum {
    IS_ASIDE,
    IS_READ,
    IS_UNSAFE,
    IS_PAGE,
    HAS_TYPED_TEXT
} Likelihood;

ScHold *sc_hold_new(const GPtrArray *actions, bool writes)
{
    ScHold *hold = g_new0(ScHold, 1);

    hold->actions = actions;
    hold->writes = hold->is_loading = writes;
    hold->loading_ms = sc_clock_now();
    hold->own = g_ptr_array_new();
    hold->kept = g_ptr_array_new();
    hold->waiting = g_hash_table_new(NULL, NULL);
    return hold;
}

void sc_hold_free(ScHold *hold)
{
    g_ptr_array_unref(hold->own);
    g_ptr_array_unref(hold->kept);
    g_hash_table_unref(hold->waiting);
    g_free(hold);
}

static bool repeats_one_of(const GPtrArray *exchanges, const ScExchange *exchange)
{
    for (guint i = 0; i < exchanges->len; i++) {
        if (sc_request_repeats(exchange->request,
                               ((const ScExchange *)exchanges->pdata[i])->request))
            return true;
    }
    return false;
}

static bool has_typed_text(const ScHold *hold, const ScExchange *exchange)
{
    g_autoptr(ScJson) typed = sc_actions_typed(hold->actions);

    return sc_request_holds_argument(exchange->request, typed);
}

static Likelihood likelihood(const ScHold *hold, const ScExchange *exchange)
{
    if (!exchange || exchange->kind > SC_RESOURCE_SCRIPT || exchange->sent_at < hold->acted_at)
        return IS_ASIDE;
    if (!sc_request_is_read(exchange->request) && has_typed_text(hold, exchange))
        return HAS_TYPED_TEXT;
    if (exchange->kind == SC_RESOURCE_DOCUMENT)
        return IS_PAGE;
    return sc_request_is_read(exchange->request) ? IS_READ : IS_UNSAFE;
}

static void weigh(ScHold *hold, const ScExchange *exchange)
{
    Likelihood own = likelihood(hold, exchange);

    if (own > likelihood(hold, hold->held))
        hold->held = exchange;
    if (sc_request_is_read(exchange->request) && own > likelihood(hold, hold->opener))
        hold->opener = exchange;
}

static bool is_form_that_acts(const ScHold *hold, const ScExchange *exchange)
{
    const ScJson *fill = sc_actions_last_fill(hold->actions), *page = sc_json_get(fill, "page");

    if (!fill || sc_request_is_read(exchange->request) ||
        (hold->match && sc_match_request(hold->match, exchange->request)))
        return false;
    return (exchange->kind == SC_RESOURCE_DOCUMENT || has_typed_text(hold, exchange)) &&
           (sc_form_action_sign(page, sc_action_control(fill)) ||
            !sc_form_searches(page, sc_action_control(fill)));
}

/* The rules are those under which the write will be learned. */
static bool allows_beside_write(const ScHold *hold, const ScExchange *exchange)
{
    g_autoptr(ScTrigger) trigger = sc_trigger_new();
    g_autoptr(ScJson) typed = sc_actions_typed(hold->actions);
    ScRun run = {.mode = SC_RUN_LEARN_WRITE, .trigger = trigger, .arguments = typed};
    bool is_new_page = hold->is_loading && hold->tab->documents > hold->documents;
    ScGuard guard = {
        .run = &run,
        .acting = !is_new_page || exchange->kind > SC_RESOURCE_FETCH,
        .opening = hold->is_loading && sc_request_is_read(exchange->request),
        .unasked = exchange->kind != SC_RESOURCE_DOCUMENT && repeats_one_of(hold->own, exchange),
        .redirected = exchange->redirected_from != 0,
    };

    sc_steps_add(trigger->steps, SC_STEP_CLICK, NULL, NULL);
    return sc_guard_allows(&guard, exchange->request, exchange->kind);
}

static bool allows(const ScHold *hold, const ScExchange *exchange)
{
    /* A page may try again what it could not send. */
    if (hold->writes && !sc_request_is_read(exchange->request) &&
        repeats_one_of(hold->kept, exchange))
        return false;
    if (hold->is_paused)
        return true;
    return hold->writes ? allows_beside_write(hold, exchange) : !is_form_that_acts(hold, exchange);
}

ScRuling sc_hold_judge(ScExchange *exchange, void *user_data)
{
    ScHold *hold = user_data;

    if (g_hash_table_contains(hold->waiting, exchange)) {
        if (exchange->sent_at < hold->acted_at)
            return SC_RULING_STOP;
        return hold->is_loading ? SC_RULING_SEND : SC_RULING_LATER;
    }
    if (allows(hold, exchange)) {
        if (hold->is_loading && exchange->kind == SC_RESOURCE_FETCH &&
            hold->tab->documents > hold->documents)
            g_ptr_array_add(hold->own, exchange);
        return SC_RULING_SEND;
    }
    g_ptr_array_add(hold->kept, exchange);
    weigh(hold, exchange);

    /* Only a fetch is kept waiting: while a navigation waits, its page can be told nothing. */
    if (!sc_request_is_read(exchange->request) || likelihood(hold, exchange) != IS_READ)
        return SC_RULING_STOP;
    g_hash_table_add(hold->waiting, exchange);
    return SC_RULING_LATER;
}

bool sc_hold_end_loading(ScHold *hold)
{
    const ScTab *tab = hold->tab;
    gint64 now = sc_clock_now();

    if (!hold->is_loading)
        return false;
    if (!tab->parsed ||
        (tab->page && !tab->page->response && sc_recorder_is_open(tab->recorder, tab->page)))
        hold->loading_ms = now;
    if (now - hold->loading_ms < LOADED_QUIET_MS ||
        (sc_recorder_quiet_ms(tab->recorder) < LOADED_QUIET_MS &&
         now - hold->loading_ms < LONGEST_LOADING_MS))
        return false;
    hold->is_loading = false;
    return true;
}

/* The report of an action may come after its request. */
void sc_hold_note_action(ScHold *hold, gint64 at)
{
    hold->acted_at = at;
    hold->held = hold->opener = NULL;
    for (guint i = 0; i < hold->kept->len; i++)
        weigh(hold, hold->kept->pdata[i]);
}

bool sc_hold_undid_action(const ScHold *hold)
{
    return likelihood(hold, hold->held) >= IS_PAGE;
}

void sc_hold_open(ScHold *hold)
{
    hold->is_loading = true;
    hold->loading_ms = sc_clock_now();
    hold->documents = hold->tab->documents;
    hold->held = hold->opener = NULL;
}

void sc_hold_pause(ScHold *hold, bool is_paused)
{
    bool has_stopped_write = hold->held && hold->writes && !sc_request_is_read(hold->held->request);

    hold->is_paused = is_paused;
    sc_hold_note_action(hold, sc_clock_now() + 1);

    /* The page must not go on to try again. */
    if (is_paused && has_stopped_write)
        sc_devtools_post(hold->tab->devtools, hold->tab->session, "Page.reload", "{}");
}

void sc_hold_forget(ScHold *hold)
{
    g_ptr_array_set_size(hold->kept, 0);
}
