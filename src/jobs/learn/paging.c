/* Gives the operation its paging. Ways are proposed from the cheapest and surest to the last
 * resort, and the first that leads to new rows is kept. */
#include "base/text.h"
#include "learn/captured.h"
#include "learn/paging_routes.h"
#include "learn/paging_trial.h"
#include "paging/flag.h"
#include "paging/onward.h"
#include "paging/pairs.h"
#include "spec/params.h"
#include "spec/site.h"
#include "template/holes.h"
#include "template/layers.h"
#include "template/match.h"
#include "template/sent.h"
#include "template/slots.h"
#include "json/rows.h"

#define MAX_SEEN_REQUESTS 3

/* The search for one list's paging. */
typedef struct {
    ScTeaching *teaching;
    const ScReading *reading;
    guint run;
    ScOperation *op; /* the reading's, without paging */
    ScJson *arguments;
    ScAnswer *served;
    GPtrArray *others; /* see ScListPage */
    ScPagingTrial trial;
    GPtrArray *ways;
    guint tried;
    ScOperation *proved;
    ScOperation *untested; /* a way that a name vouches for, on a list with no second page */
} Search;

static void search_clear(Search *search)
{
    sc_operation_free(search->op);
    sc_operation_free(search->proved);
    sc_operation_free(search->untested);
    sc_json_unref(search->arguments);
    sc_json_unref(search->trial.first_rows);
    sc_answer_free(search->served);
    g_clear_pointer(&search->others, g_ptr_array_unref);
    g_clear_pointer(&search->ways, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

static size_t rows_answered(const ScReading *reading, guint run)
{
    g_autoptr(ScExtraction) extraction =
        reading->answers[run]
            ? sc_extract(reading->learned->operation->recipe, reading->answers[run], NULL, NULL)
            : NULL;

    return extraction && sc_json_is(extraction->data, SC_JSON_ARRAY) ? extraction->rows_answered
                                                                     : 0;
}

static const ScExchange *own_exchange(const Search *search)
{
    return search->reading->learned->requests[search->run];
}

static GPtrArray *other_answers(const ScTeaching *teaching, ScAnswer *other_example)
{
    GPtrArray *answers = g_ptr_array_new();

    if (other_example)
        g_ptr_array_add(answers, other_example);
    for (guint i = 0; teaching->trials && i < teaching->trials->len; i++) {
        const ScTrial *trial = teaching->trials->pdata[i];

        if (sc_answer_response(trial->answer)->status < SC_FIRST_REDIRECT &&
            !sc_verdict_is_obstacle(trial->verdict))
            g_ptr_array_add(answers, trial->answer);
    }
    return answers;
}

static void search_init(Search *search, ScTeaching *teaching, const ScReading *reading, guint run,
                        const ScPaging *asked)
{
    const ScCapture *capture = teaching->captures[run];
    const ScExchange *own = reading->learned->requests[run];

    *search = (Search){teaching, reading, run, sc_operation_copy(reading->learned->operation),
                       .ways = sc_ways_new()};
    g_clear_pointer(&search->op->paging, sc_paging_free);
    search->arguments =
        sc_params_bind(search->op->params, teaching->plan->runs[run].examples, NULL);
    search->served = own->step >= 0 ? sc_capture_answer(capture, sc_capture_page(capture)) : NULL;
    search->others = other_answers(teaching, reading->answers[1 - run]);
    search->trial = (ScPagingTrial){
        .client = teaching->client,
        .page = {search->op, own->request, reading->answers[run], search->arguments,
                 rows_answered(reading, run), asked, teaching->plan->counts_either, own->step >= 0,
                 search->others},
        .served = search->served,
        .other = reading->answers[1 - run],
        .requests_left = SC_MAX_PAGING_REQUESTS,
    };
}

/* Tries the ways that were added since the last call. Returns whether one is proved. */
static bool try_new_ways(Search *search)
{
    while (search->tried < search->ways->len && !search->proved &&
           !sc_context_cancelled(search->teaching->runtime->context)) {
        ScWay *way = search->ways->pdata[search->tried++];
        ScWay copy = *way;
        g_autoptr(ScOperation) op = copy.op = sc_operation_copy(way->op);
        ScPagesFinding finding = sc_paging_trial_run(&search->trial, &copy);
        bool is_heeded = op->paging->end && op->paging->end != SC_END_REPEAT;

        if (finding == SC_PAGES_FOLLOW)
            search->proved = g_steal_pointer(&op);
        else if (finding == SC_PAGES_UNTESTED && way->is_named && !search->untested &&
                 (is_heeded || search->trial.page.asked))
            search->untested = g_steal_pointer(&op);
    }
    return search->proved;
}

static bool is_answered_sibling(const ScExchange *exchange, const ScExchange *own)
{
    return exchange->response && exchange->kind <= SC_RESOURCE_FETCH &&
           sc_requests_are_siblings(own->request, exchange->request);
}

static void add_seen(Search *search)
{
    const ScCapture *capture = search->teaching->captures[search->run];
    const ScExchange *own = own_exchange(search);
    int seen = 0;

    for (int id = own->id + 1; sc_capture_find(capture, id) && seen < MAX_SEEN_REQUESTS; id++) {
        guint before = search->ways->len;

        if (is_answered_sibling(sc_capture_find(capture, id), own))
            sc_ways_add_seen(search->ways, &search->trial.page,
                             sc_capture_find(capture, id)->request);
        seen += search->ways->len > before;
    }
}

static bool try_what_was_seen(Search *search)
{
    add_seen(search);
    return try_new_ways(search);
}

static bool try_own_request(Search *search)
{
    sc_ways_add_offered(search->ways, &search->trial.page);
    if (try_new_ways(search))
        return true;
    sc_ways_add_guessed(search->ways, &search->trial.page);
    return try_new_ways(search);
}

static bool try_other_requests(Search *search)
{
    const ScListPage *page = &search->trial.page;
    const ScCapture *turned = search->teaching->turned;

    search->trial.requests_left = SC_MAX_PAGING_REQUESTS;
    if (!page->asked)
        sc_routes_add_controls(search->ways, page,
                               turned ? turned : search->teaching->captures[search->run]);
    if (try_new_ways(search))
        return true;
    sc_routes_add_later_requests(search->ways, search->teaching, search->reading, page,
                                 search->run);
    return try_new_ways(search);
}

static void search_everywhere(Search *search)
{
    const ScCapture *capture = search->teaching->captures[search->run];

    if (search->op->min_tier < SC_TIER_TRIGGER &&
        (try_what_was_seen(search) || try_own_request(search) || try_other_requests(search)))
        return;
    if (search->trial.page.asked || search->untested || capture->source != SC_CAPTURE_BROWSER ||
        search->teaching->runtime->max_tier < SC_TIER_TRIGGER)
        return;
    sc_routes_add_steps(search->ways, &search->trial.page, capture, own_exchange(search));
    try_new_ways(search);
}

static void adopt_paged(ScTeaching *teaching, ScOperation *paged)
{
    sc_operation_free(teaching->op);
    teaching->op = teaching->reading->learned->operation = paged;
    teaching->found_paging = !teaching->plan->paging;
}

/* Returns the run with the most rows, which is the likeliest to have a second page. */
static guint longest_run(const ScReading *reading)
{
    return rows_answered(reading, 1) > rows_answered(reading, 0) ? 1 : 0;
}

static bool may_search(const ScTeaching *teaching, guint run)
{
    return teaching->reading->answers[run] &&
           (teaching->plan->paging ||
            (!teaching->plan->skips_checks && rows_answered(teaching->reading, run) > 1));
}

static bool goes_to_same_path(const ScRequest *one, const ScRequest *other)
{
    g_autoptr(ScRequest) alike = sc_request_new(other->method, one->url);

    return sc_requests_are_siblings(one, other) || sc_requests_are_siblings(alike, other);
}

/* Returns the earliest request before the chosen one that gave other rows of the same kind. */
static const ScExchange *earlier_page(const ScTeaching *teaching)
{
    const ScCapture *capture = teaching->captures[0];
    const ScExchange *chosen = teaching->reading->learned->requests[0];

    for (int id = 1; id < chosen->id; id++) {
        const ScExchange *exchange = sc_capture_find(capture, id);
        bool may_be =
            exchange->kind <= SC_RESOURCE_FETCH &&
            sc_request_carries(exchange->request, teaching->op, teaching->plan->runs[0].examples) &&
            !exchange->redirected_from && goes_to_same_path(exchange->request, chosen->request);
        g_autoptr(ScAnswer) answer = may_be ? sc_capture_answer(capture, exchange) : NULL;
        g_autoptr(ScJson) rows = answer ? sc_extract_data(teaching->op->recipe, answer,
                                                          teaching->plan->runs[0].examples, NULL)
                                        : NULL;

        if (sc_rows_count(rows) > 1 && !sc_rows_same(rows, teaching->reading->data[0]))
            return exchange;
    }
    return NULL;
}

static bool sends_same_params(const ScOperation *op, const ScOperation *other)
{
    for (guint i = 0; i < op->params->len; i++) {
        const char *name = ((const ScParam *)op->params->pdata[i])->name;

        if (sc_operation_sends(op, name) && !sc_operation_sends(other, name))
            return false;
    }
    return true;
}

/* The user's pin may be there to let the request for the later page leave. */
static ScReading *read_earlier_page(ScTeaching *teaching, const ScExchange *earlier)
{
    ScPlan *plan = teaching->plan;
    const int requests[SC_MAX_RUNS] = {earlier->id};
    ScMatch *pinned = plan->match;

    if (pinned && !sc_match_request(pinned, earlier->request))
        plan->match = NULL;

    ScReading *reading = sc_reading_new(teaching, teaching->op->recipe, requests, NULL);

    plan->match = pinned;
    return reading;
}

/* Whether the trigger's last step is a click that led from one page to another at the same path. */
static bool ends_by_turning(const ScTeaching *teaching)
{
    const ScCapture *capture = teaching->captures[0];
    const ScExchange *page = sc_capture_page(capture);
    const GPtrArray *steps = teaching->ran_page ? teaching->plan->trigger->steps : NULL;

    if (!page || !steps || !steps->len || page->step != (int)steps->len - 1 ||
        ((const ScStep *)steps->pdata[page->step])->action != SC_STEP_CLICK)
        return false;
    for (int id = 1; id < page->id; id++) {
        const ScExchange *earlier = sc_capture_find(capture, id);

        if (earlier->kind == SC_RESOURCE_DOCUMENT &&
            goes_to_same_path(earlier->request, page->request))
            return page->step == 0 ||
                   ((const ScStep *)steps->pdata[page->step - 1])->action != SC_STEP_FILL;
    }
    return false;
}

bool sc_teaching_choose_on_first_page(ScTeaching *teaching, GError **error)
{
    ScPlan *plan = teaching->plan;
    g_autoptr(GError) failure = NULL;

    if (sc_teaching_choose(teaching, &failure))
        return true;
    if (!plan->write && sc_json_length(plan->wants) && !teaching->choices && !teaching->reading &&
        sc_error_class(failure) == SC_CLASS_INPUT && ends_by_turning(teaching)) {
        teaching->turned = g_steal_pointer(&teaching->captures[0]);
        for (guint i = 0; i < teaching->run_count; i++) {
            g_clear_pointer(&teaching->captures[i], sc_capture_free);
            g_clear_pointer(&plan->runs[i].capture, g_free);
        }
        g_ptr_array_set_size(plan->trigger->steps, (int)plan->trigger->steps->len - 1);
        if (!plan->trigger->steps->len)
            g_clear_pointer(&plan->match, sc_match_free);
        if (sc_teaching_run(teaching, NULL) && sc_teaching_choose(teaching, NULL))
            return true;
    }
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
}

/* If the first page was asked for with no key for a cursor, a call sends none either. */
static void drop_example_cursor(ScTeaching *teaching)
{
    g_autoptr(GPtrArray) pairs = sc_learn_page_pairs(teaching->captures[0]);
    ScOperation *op = teaching->op;

    for (guint i = 0; i < pairs->len; i++) {
        const ScPagePair *pair = pairs->pdata[i];

        for (guint k = 0;
             pair->second == teaching->reading->learned->requests[0] && k < op->slots->len; k++) {
            const ScSlot *slot = op->slots->pdata[k];
            g_autofree char *sent = sc_layers_read_text(pair->first->request, slot->at);

            if (sc_text_equal(slot->name, op->paging->param) && !sent && !slot->template &&
                !slot->at[1])
                sc_layers_remove(op->request, slot->at);
        }
    }
}

void sc_teaching_page(ScTeaching *teaching)
{
    if (teaching->op->paging && !sc_paging_counts(teaching->op->paging))
        drop_example_cursor(teaching);
    if (teaching->op->paging || teaching->op->recipe->rendered || teaching->plan->runs[0].request ||
        !teaching->reading->answers[0] || teaching->plan->skips_checks)
        return;

    const ScExchange *earlier = earlier_page(teaching);
    g_autoptr(ScReading) reading = earlier ? read_earlier_page(teaching, earlier) : NULL;
    g_auto(Search) search = {0};

    if (!reading || !reading->answers[0] ||
        !sends_same_params(teaching->op, reading->learned->operation))
        return;

    sc_teaching_offer_credentials(teaching, reading);
    search_init(&search, teaching, reading, 0, teaching->plan->paging);
    search.trial.must_reach = teaching->reading->answers[0];
    if (!try_what_was_seen(&search) && !try_other_requests(&search))
        return;
    sc_teaching_adopt(teaching, g_steal_pointer(&reading));
    adopt_paged(teaching, g_steal_pointer(&search.proved));
    g_clear_pointer(&teaching->held_out, sc_json_unref);
}

/* A draft is called once, for the very address that the user gave. */
static void stay_on_given_page(ScTeaching *teaching, const ScExchange *own)
{
    const ScOperation *op = teaching->op;

    for (guint i = 0; i < op->slots->len && own->step < 0; i++) {
        const ScSlot *slot = op->slots->pdata[i];
        g_autofree char *text = sc_text_equal(slot->name, op->paging->param)
                                    ? sc_layers_read_text(own->request, slot->at)
                                    : NULL;
        g_autofree char *page =
            text && slot->template
                ? sc_holes_extract(slot->template, slot->escape, slot->name, text)
                : g_strdup(text);

        sc_json_set_string(teaching->plan->runs[0].examples, op->paging->param, page);
    }
}

/* Returns whether the operation has gained paging. */
static bool search_run(ScTeaching *teaching, guint run, const ScPaging *asked, bool keeps_untested)
{
    g_auto(Search) search = {0};

    search_init(&search, teaching, teaching->reading, run, asked);
    search_everywhere(&search);
    if (!search.proved && !(search.untested && keeps_untested))
        return false;
    if (!search.proved && asked)
        sc_json_append_string(teaching->warnings,
                              "the example has no second page, so its paging is untested");
    teaching->first_page = g_steal_pointer(&search.trial.first_rows);
    adopt_paged(teaching, search.proved ? g_steal_pointer(&search.proved)
                                        : g_steal_pointer(&search.untested));
    if (teaching->draft && teaching->first_page)
        stay_on_given_page(teaching, own_exchange(&search));
    return true;
}

static bool search_runs(ScTeaching *teaching, const ScPaging *asked)
{
    guint longest = longest_run(teaching->reading), other = 1 - longest;
    bool has_rival = may_search(teaching, other) && rows_answered(teaching->reading, other) ==
                                                        rows_answered(teaching->reading, longest);

    if (!may_search(teaching, longest))
        return false;
    return search_run(teaching, longest, asked, !has_rival) ||
           (has_rival && search_run(teaching, other, asked, true));
}

/* For a rule that the user gave along with an example of its param, and that no trial could prove.
 */
static void keep_as_given(ScTeaching *teaching)
{
    const ScPaging *paging = teaching->op->paging;
    ScParam *param = sc_operation_find_param(teaching->op, paging->param);
    g_autoptr(ScJson) first = sc_json_new_integer(
        sc_text_equal(sc_json_scalar_text(param->example), "0") ? 0
                                                                : sc_paging_first(teaching->op));

    if (param->required && sc_paging_counts(paging)) {
        sc_json_unref(param->default_value);
        param->default_value = sc_param_coerce(param, first, NULL);
    }
    param->required = false;
    sc_json_append_printf(teaching->warnings,
                          "--paging %s led to no next page of new rows, so it is untested",
                          paging->param);
}

static bool find_asked_paging(ScTeaching *teaching, GError **error)
{
    const ScPaging *asked = teaching->plan->paging;

    if (search_runs(teaching, asked)) {
        bool counts_rows = teaching->op->paging->kind == SC_PAGING_OFFSET;

        if (teaching->plan->counts_either)
            sc_json_append_printf(teaching->guesses, "\"%s\" counts %s (if not: --paging %s:%s)",
                                  asked->param, counts_rows ? "rows" : "pages", asked->param,
                                  counts_rows ? "page" : "offset");
        return true;
    }
    if (teaching->op->paging) {
        keep_as_given(teaching);
        return true;
    }
    sc_fail(error, SC_ERROR_INPUT,
            "--paging %s does not lead from this request to a second page of rows", asked->param);
    return sc_advise(error,
                     "check the path or selector, or learn from the request for the second page, "
                     "giving its value with --example %s=VALUE",
                     asked->param);
}

/* An operation that is learned again keeps its paging, though the new example has one page. */
static bool find_earlier_paging(ScTeaching *teaching)
{
    const ScPaging *earlier = teaching->previous ? teaching->previous->paging : NULL;
    g_autofree char *flag = earlier && !earlier->later ? sc_paging_flag(earlier) : NULL;
    g_autoptr(ScPaging) asked = flag ? sc_paging_parse(flag, NULL) : NULL;

    return asked && teaching->reading->answers[0] &&
           search_run(teaching, longest_run(teaching->reading), asked, true);
}

static void warn_of_unlearned_pages(ScTeaching *teaching)
{
    const ScReading *reading = teaching->reading;
    size_t rows = rows_answered(reading, 0);

    if (rows > 1 && sc_answer_has_more(teaching->op, reading->answers[0], rows))
        sc_json_append_printf(
            teaching->warnings,
            "the list goes on past these %zu rows, and its paging was not found; give --paging, or "
            "steps that load more, such as {\"action\":\"press\",\"value\":\"End\"} to scroll",
            rows);
}

bool sc_teaching_find_paging(ScTeaching *teaching, GError **error)
{
    const ScPaging *paging = teaching->op->paging;

    /* It was proved when the first page was found. */
    if (paging && !sc_json_get(teaching->plan->runs[0].examples, paging->param))
        return true;
    if (teaching->plan->paging)
        return find_asked_paging(teaching, error) &&
               sc_context_check(teaching->runtime->context, error);
    if (!find_earlier_paging(teaching) && !search_runs(teaching, NULL) && !teaching->op->paging)
        warn_of_unlearned_pages(teaching);
    return sc_context_check(teaching->runtime->context, error);
}
