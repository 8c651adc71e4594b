/* Submits a read's form once, to learn what its markup does not tell. */
#include <string.h>

#include "base/text.h"
#include "browser/guard.h"
#include "controls/other_words.h"
#include "controls/search_box.h"
#include "learn/captured.h"
#include "learn/form.h"
#include "learn/observe.h"
#include "learn/tables.h"
#include "proof/hold_out.h"
#include "template/match.h"
#include "template/rpc.h"
#include "json/rows.h"

#define MAX_VALUES_TRIED 3 /* each costs a page load */

typedef struct {
    ScPlan *plan;
    ScClient *client;
    const ScFoundForm *form;
    ScCapture *capture; /* of the first example */
} Attempt;

static ScCapture *submit(const Attempt *attempt, const ScJson *examples, GError **error)
{
    ScWatch watch = {
        .trigger = attempt->plan->trigger, .examples = examples, .match = attempt->plan->match};

    return sc_observe(attempt->client, &watch, error);
}

static bool submit_first(Attempt *attempt, GError **error)
{
    sc_capture_free(attempt->capture);
    attempt->capture = submit(attempt, attempt->plan->runs[0].examples, error);
    return attempt->capture != NULL;
}

static bool carries_example(const Attempt *attempt, const ScExchange *exchange)
{
    return exchange->step >= 0 && exchange->kind <= SC_RESOURCE_FETCH && !exchange->background &&
           sc_request_holds_argument(exchange->request, attempt->plan->runs[0].examples);
}

/* Returns the last step that sent the example and got an answer, or -1. */
static int answered_step(const Attempt *attempt)
{
    const GPtrArray *exchanges = attempt->capture->exchanges;

    for (guint i = exchanges->len; i-- > 0;) {
        const ScExchange *each = exchanges->pdata[i];

        if (!each->stopped && carries_example(attempt, each))
            return each->step;
    }
    return -1;
}

/* After an answer, a POST may be the search that follows its suggestions. It may also be about the
 * rows that came, and then has the example only inside their values. */
static bool is_the_search(const Attempt *attempt, const ScExchange *held)
{
    int answered = answered_step(attempt);

    if (!sc_text_equal(held->request->method, "POST") ||
        sc_request_intent(held->request) == SC_INTENT_WRITE)
        return false;
    return held->kind == SC_RESOURCE_DOCUMENT || answered < 0 ||
           (answered < held->step &&
            sc_request_sends_argument_whole(held->request, attempt->plan->runs[0].examples));
}

/* Returns the POST that the guard held, if the results did not come without it. */
static const ScExchange *held_search(const Attempt *attempt)
{
    const GPtrArray *exchanges = attempt->capture->exchanges;
    const ScExchange *held = NULL;

    for (guint i = 0; i < exchanges->len; i++) {
        const ScExchange *each = exchanges->pdata[i];

        if (each->stopped && carries_example(attempt, each) && is_the_search(attempt, each) &&
            (!held || held->step < each->step || each->kind == SC_RESOURCE_DOCUMENT))
            held = each;
    }
    return held;
}

static bool pin_search(Attempt *attempt, GError **error)
{
    const ScFoundForm *form = attempt->form;
    const ScExchange *held = attempt->plan->match ? NULL : held_search(attempt);

    if (!held || !sc_form_searches(form->page, form->fields->pdata[0]))
        return true;
    attempt->plan->match = sc_match_from_request(held->request, NULL);
    return submit_first(attempt, error);
}

/* Returns the address without the query of the page, or of its route. */
static char *place_of(const char *address)
{
    g_autoptr(ScUrl) url = sc_url_parse(address, NULL);
    const char *route = url && url->fragment ? url->fragment : "";

    return url ? g_strdup_printf("%s#%.*s", url->path, (int)strcspn(route, "?"), route) : NULL;
}

/* Where results come as one types, Enter may go to the first of them. It has, if it went to another
 * page without taking the value there. A result's own path may hold the word too. */
static bool enter_left_results(const Attempt *attempt)
{
    const GPtrArray *urls = attempt->capture->page_urls;
    const ScJson *field = attempt->form->fields->pdata[0];
    const char *end = urls->len ? urls->pdata[urls->len - 1] : "";
    g_autofree char *before = place_of(sc_json_get_string(attempt->form->page, "url")),
                    *after = place_of(end);
    bool is_in_dialog = attempt->form->was_opened || sc_control_is_in(field, "dialog");
    const char *action = sc_json_get_string(sc_control_form(attempt->form->page, field), "action");
    g_autoptr(ScRequest) there = sc_request_new("GET", end);
    const char *query = strchr(end, '?');

    if (sc_text_equal(before, after) || (action && *action && *action != '#'))
        return false;
    if (is_in_dialog) {
        g_free(there->url);
        there->url = g_strconcat("http://query.invalid/", query, NULL);
    }
    g_strdelimit(there->url, "#", '/');
    return !sc_request_holds_argument(there, attempt->plan->runs[0].examples);
}

static bool drop_needless_enter(Attempt *attempt, GError **error)
{
    GPtrArray *steps = attempt->plan->trigger->steps;

    if (((const ScStep *)steps->pdata[steps->len - 1])->action != SC_STEP_PRESS ||
        attempt->plan->match || !enter_left_results(attempt))
        return true;
    g_ptr_array_remove_index(steps, steps->len - 1);
    return submit_first(attempt, error);
}

/* Returns the rows of the likeliest table in the last of the loads, or NULL. `second` may be NULL.
 */
static ScJson *rows_of(const ScCapture *first, const ScCapture *second, const ScJson *wants)
{
    g_autoptr(ScLoads) loads = sc_loads_new(wants, false);

    sc_loads_add(loads, sc_load_new(first, first->examples), true);
    if (second)
        sc_loads_add(loads, sc_load_new(second, second->examples), true);

    g_autoptr(GPtrArray) tables = sc_loads_tables(loads, (ScPin){0}, NULL);
    const ScTable *leader = tables && tables->len ? tables->pdata[0] : NULL;

    if (!leader || (second && sc_rows_same(sc_table_rows(leader, 0), sc_table_rows(leader, 1))))
        return NULL;
    return sc_json_copy(sc_table_rows(leader, second != NULL));
}

/* Makes the changes part of the second example, if the site has other rows for it then. */
static bool adopt_if_answered(const Attempt *attempt, const ScJson *changes)
{
    ScPlan *plan = attempt->plan;
    g_autoptr(ScJson) examples = sc_plan_example_changed(plan, plan->runs[1].examples);

    sc_json_merge(examples, changes);

    g_autoptr(ScCapture) capture = submit(attempt, examples, NULL);
    g_autoptr(ScJson) rows = capture ? rows_of(attempt->capture, capture, plan->wants) : NULL;

    if (sc_rows_count(rows))
        sc_json_merge(plan->runs[1].examples, changes);
    return sc_rows_count(rows) > 0;
}

/* Returns the params that the steps type, and for which the second example has no value. */
static GPtrArray *lacking_params(const ScPlan *plan)
{
    GPtrArray *params = g_ptr_array_new();

    for (size_t i = 0; i < sc_json_length(plan->runs[0].examples); i++) {
        const char *param = sc_json_key_at(plan->runs[0].examples, i);
        g_autofree char *hole = g_strdup_printf("{%s}", param);

        if (!sc_json_get(plan->runs[1].examples, param) && !sc_json_get(plan->allowed, param) &&
            !strstr(plan->trigger->url, hole))
            g_ptr_array_add(params, (void *)param);
    }
    return params;
}

/* Two places, as of a journey, are as good the other way round. */
static bool try_swapped(const Attempt *attempt, const GPtrArray *params)
{
    g_autoptr(ScJson) changes = sc_json_new_object();

    for (guint i = 0; i < 2; i++)
        sc_json_set(changes, params->pdata[i],
                    sc_json_get(attempt->plan->runs[0].examples, params->pdata[1 - i]));
    return adopt_if_answered(attempt, changes);
}

static bool fail_for_same_rows(const Attempt *attempt, GError **error)
{
    int answered = answered_step(attempt);
    const ScExchange *unsent = answered < 0 ? NULL : sc_capture_unsent(attempt->capture, answered);

    sc_fail(error, SC_ERROR_INPUT,
            "nothing was saved: the page shows the same rows after the form was sent as before");
    if (unsent)
        return sc_advise_on_unsent(unsent, error);
    return sc_advise(
        error, "give a value that has results on the site, or name another field with --fill");
}

static bool find_second_values(const Attempt *attempt, GError **error)
{
    const ScPlan *plan = attempt->plan;
    g_autoptr(GPtrArray) params = lacking_params(plan);

    if (!params->len || (params->len > 1 && try_swapped(attempt, params)))
        return true;

    g_autoptr(ScJson) rows = rows_of(attempt->capture, NULL, plan->wants);
    g_autoptr(ScJson) unfiltered = rows ? rows_of(attempt->form->capture, NULL, NULL) : NULL;
    g_autoptr(GPtrArray) words = sc_other_words(
        rows, unfiltered, sc_json_get_string(plan->runs[0].examples, params->pdata[0]));

    for (guint i = 0; i < MIN(words->len, MAX_VALUES_TRIED); i++) {
        g_autoptr(ScJson) changes = sc_json_new_object();

        sc_json_set_string(changes, params->pdata[0], words->pdata[i]);
        if (adopt_if_answered(attempt, changes))
            return true;
    }
    /* What the guard held explains it better, and learning will name that. */
    if (!sc_rows_same(rows, unfiltered) || sc_capture_stopped_action(attempt->capture) ||
        sc_rows_echo(rows, sc_json_get_string(plan->runs[0].examples, params->pdata[0])))
        return true;
    return fail_for_same_rows(attempt, error);
}

bool sc_plan_try_form(ScPlan *plan, ScRuntime *runtime, const ScFoundForm *form, GError **error)
{
    g_autoptr(ScSite) site = NULL;
    g_autoptr(ScClient) client = sc_plan_client(plan, runtime, &site, error);
    Attempt attempt = {plan, client, form};
    bool went = client && submit_first(&attempt, error) && pin_search(&attempt, error) &&
                drop_needless_enter(&attempt, error) && find_second_values(&attempt, error);

    if (!went && client)
        sc_client_redact_error(client, error);
    sc_capture_free(attempt.capture);
    return went;
}
