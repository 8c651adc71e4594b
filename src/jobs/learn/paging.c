/* Gives the operation its paging. That may have been asked for, be seen in runs that loaded a
 * second page, or be guessed from the answer. A guess is kept only if it leads to new rows. */
#include "base/text.h"
#include "learn/captured.h"
#include "learn/teaching.h"
#include "paging/pager.h"
#include "paging/pages.h"
#include "spec/params.h"
#include "spec/site.h"
#include "json/rows.h"

#define MAX_GUESSES_TRIED 3

static const ScPagePair *pair_of(const GPtrArray *pairs, const ScExchange *request)
{
    for (guint i = 0; i < pairs->len; i++) {
        const ScPagePair *pair = pairs->pdata[i];

        if (pair->first == request || pair->second == request)
            return pair;
    }
    return NULL;
}

static void imitate_first_page(ScTeaching *teaching)
{
    g_autoptr(GPtrArray) pairs = sc_learn_page_pairs(teaching->captures[0]);
    const ScPagePair *pair = pair_of(pairs, teaching->reading->learned->requests[0]);

    if (!pair)
        return;

    g_autoptr(ScAnswer) answer = sc_capture_answer(teaching->captures[0], pair->first);

    sc_pager_imitate_first_page(teaching->op, pair->first->request);
    if (answer && teaching->paged_in_runs)
        teaching->first_page =
            sc_extract_data(teaching->op->recipe, answer, teaching->plan->runs[0].examples, NULL);
}

/* Adds the cursor of each run's second page to its examples, and sets `requests` to those pages'
 * ids. Returns false unless every run loaded a second page by the same rule. */
static bool plan_second_pages(ScTeaching *teaching, int requests[SC_MAX_RUNS])
{
    ScPlan *plan = teaching->plan;

    for (guint i = 0; i < teaching->run_count; i++) {
        g_autoptr(GPtrArray) pairs = sc_learn_page_pairs(teaching->captures[i]);
        const ScPagePair *pair = pair_of(pairs, teaching->reading->learned->requests[i]);

        if (!pair || !pair->paging->next ||
            sc_operation_find_param(teaching->op, pair->paging->param) ||
            (plan->paging && !sc_text_equal(plan->paging->next, pair->paging->next)))
            return false;
        if (!plan->paging)
            plan->paging = sc_paging_copy(pair->paging);
        sc_json_set_string(plan->runs[i].examples, plan->paging->param, pair->value);
        requests[i] = pair->second->id;
    }
    return true;
}

/* Learns the operation again from the requests for the second pages, since only those show where
 * the cursor goes. If that fails, the plan is put back as it was. */
static void learn_from_second_pages(ScTeaching *teaching)
{
    ScPlan *plan = teaching->plan;
    bool was_asked = plan->paging != NULL;
    int requests[SC_MAX_RUNS] = {0};
    ScReading *reading = plan_second_pages(teaching, requests)
                             ? sc_reading_new(teaching, teaching->op->recipe, requests, NULL)
                             : NULL;

    if (reading) {
        sc_teaching_adopt(teaching, reading);
        teaching->paged_in_runs = true;
        teaching->found_paging = !was_asked;
        return;
    }
    for (guint i = 0; plan->paging && i < teaching->run_count; i++)
        sc_json_remove(plan->runs[i].examples, plan->paging->param);
    if (!was_asked)
        g_clear_pointer(&plan->paging, sc_paging_free);
}

/* If the request that we chose is a list's second page, as after a click on "Next", learns from the
 * first page instead. Otherwise every call would skip that page. */
static void learn_from_first_page(ScTeaching *teaching)
{
    g_autoptr(GPtrArray) pairs = sc_learn_page_pairs(teaching->captures[0]);
    const ScExchange *chosen = teaching->reading->learned->requests[0];
    const ScPagePair *pair = pair_of(pairs, chosen);

    if (!pair || pair->second != chosen || teaching->plan->runs[0].request ||
        sc_operation_find_param(teaching->op, pair->paging->param))
        return;

    sc_teaching_adopt_recipe(teaching, teaching->op->recipe, pair->first->id, NULL);
}

/* Makes the paging param optional, so that a call without it gets the first page and not the
 * example's. */
static void start_at_first_page(ScTeaching *teaching)
{
    const ScPaging *paging = teaching->op->paging;
    ScParam *param = sc_operation_find_param(teaching->op, paging->param);

    if (!param || !param->required)
        return;

    param->required = false;
    if (paging->kind != SC_PAGING_NUMBERED && paging->kind != SC_PAGING_OFFSET)
        return;

    bool from_zero = paging->kind == SC_PAGING_OFFSET;

    for (guint i = 0; i < teaching->run_count; i++) {
        const ScJson *example = sc_json_get(teaching->plan->runs[i].examples, param->name);

        from_zero = from_zero || sc_text_equal(sc_json_scalar_text(example), "0");
    }
    sc_json_unref(param->default_value);
    param->default_value = param->type == SC_JSON_NUMBER
                               ? sc_json_new_integer(from_zero ? 0 : 1)
                               : sc_json_new_string(from_zero ? "0" : "1");
}

/* Returns whether the paging has no param yet, because the examples gave none for it. */
static bool lacks_page_param(const ScTeaching *teaching, const ScPaging *paging)
{
    return paging && !sc_operation_find_param(teaching->op, paging->param);
}

void sc_teaching_page(ScTeaching *teaching)
{
    ScPlan *plan = teaching->plan;

    if (!plan->paging && teaching->previous &&
        lacks_page_param(teaching, teaching->previous->paging)) {
        plan->paging = sc_paging_copy(teaching->previous->paging);
        g_clear_pointer(&teaching->op->paging, sc_paging_free);
    }
    if (lacks_page_param(teaching, plan->paging) || (!plan->paging && plan->finds_paging))
        learn_from_second_pages(teaching);
    if (teaching->op->paging)
        imitate_first_page(teaching);
    else if (plan->finds_paging && !teaching->op->recipe->rendered)
        learn_from_first_page(teaching);
}

typedef enum {
    PAGES_UNTESTED, /* the run has no second page to ask for */
    PAGES_FOLLOW,
    PAGES_BROKEN,
} PageTest;

/* Returns the arguments that ask for the page after the run's, or NULL if its answer shows none. */
static ScJson *following_page(const ScTeaching *teaching, const ScOperation *paged, guint run)
{
    ScAnswer *answer = teaching->reading->answers[run];
    g_autoptr(ScJson) arguments =
        sc_params_bind(paged->params, teaching->plan->runs[run].examples, NULL);
    g_autoptr(ScExtraction) extraction = sc_extract(paged->recipe, answer, arguments, NULL);
    g_autoptr(ScCursor) cursor =
        arguments && extraction ? sc_cursor_read(paged, answer, arguments, extraction, NULL) : NULL;

    if (!cursor || !cursor->next)
        return NULL;

    sc_json_set(arguments, paged->paging->param, cursor->next);
    return g_steal_pointer(&arguments);
}

/* Paging may have rewritten the address, as /news to /news/page/1. The new one must give the same
 * first page. */
static bool first_page_is_unchanged(const ScTeaching *teaching, const ScOperation *paged, guint run)
{
    if (sc_text_equal(paged->request->url, teaching->op->request->url))
        return true;

    g_autoptr(ScTrial) trial = sc_trial_run(teaching->client, paged, paged->min_tier,
                                            teaching->plan->runs[run].examples, NULL);

    return sc_rows_same(sc_trial_data(trial, NULL), teaching->reading->data[run]);
}

static PageTest test_pages(const ScTeaching *teaching, const ScOperation *paged, guint run)
{
    const ScJson *first = teaching->reading->data[run];
    g_autoptr(ScJson) arguments = following_page(teaching, paged, run);

    if (!arguments)
        return PAGES_UNTESTED;

    g_autoptr(ScTrial) trial =
        sc_trial_run(teaching->client, paged, paged->min_tier, arguments, NULL);
    const ScJson *second = sc_trial_data(trial, NULL);
    bool promised =
        sc_answer_has_more(paged->recipe, teaching->reading->answers[run], sc_rows_count(first)) ||
        paged->paging->next;

    if (sc_rows_count(second) && !sc_rows_same(first, second))
        return first_page_is_unchanged(teaching, paged, run) ? PAGES_FOLLOW : PAGES_BROKEN;
    return promised ? PAGES_BROKEN : PAGES_UNTESTED;
}

static void adopt_paged(ScTeaching *teaching, ScOperation *paged)
{
    sc_operation_free(teaching->op);
    teaching->op = teaching->reading->learned->operation = paged;
}

/* Attaches the paging and fetches a second page with it. The paging is kept if that gives new rows,
 * and with `keep_untested` also if there is no second page to fetch. */
static PageTest try_paging(ScTeaching *teaching, const ScPaging *paging, guint run,
                           bool keep_untested)
{
    g_autoptr(ScOperation) paged =
        sc_pager_attach(teaching->op, paging, teaching->reading->answers[run]);
    PageTest test = paged ? test_pages(teaching, paged, run) : PAGES_BROKEN;

    if (test == PAGES_FOLLOW || (test == PAGES_UNTESTED && keep_untested))
        adopt_paged(teaching, g_steal_pointer(&paged));
    return test;
}

/* Returns the run with the most rows, which is the likeliest to have a second page. */
static guint longest_run(const ScReading *reading)
{
    return sc_rows_count(reading->data[1]) > sc_rows_count(reading->data[0]) ? 1 : 0;
}

/* Returns the paging that the page itself used when it repeated the learned request, as an endless
 * list does on scrolling, or NULL. */
static ScPaging *paging_seen(const ScTeaching *teaching, guint run)
{
    const ScExchange *first = teaching->reading->learned->requests[run];
    const GPtrArray *exchanges = teaching->captures[run]->exchanges;
    g_autofree char *line = sc_request_line(first->request);

    for (guint i = 0; i < exchanges->len; i++) {
        const ScExchange *later = exchanges->pdata[i];
        g_autofree char *later_line = sc_request_line(later->request);

        if (later->id > first->id && g_str_equal(line, later_line))
            return sc_pager_between(first->request, later->request,
                                    sc_rows_count(teaching->reading->data[run]));
    }
    return NULL;
}

/* Returns whether the paging param's default may stand for a later page than the first. Offsets
 * too may count from 1. */
static bool may_start_late(const ScPaging *paging, const ScParam *param)
{
    if (paging->kind == SC_PAGING_NUMBERED || paging->kind == SC_PAGING_OFFSET)
        return sc_json_integer(param->default_value, 0) > 1;
    return param->default_value != NULL;
}

/* Where the first page came in the HTML, the only request to learn from is the one that a step sent
 * for a later page. This makes calls start at the first page, if the request can fetch that too. */
static void rewind_paging(ScTeaching *teaching, guint run)
{
    g_autoptr(ScOperation) rewound = sc_operation_copy(teaching->op);
    ScPagingKind kind = rewound->paging->kind;
    ScParam *param = sc_operation_find_param(rewound, rewound->paging->param);
    const ScJson *examples = teaching->plan->runs[run].examples;

    if (teaching->reading->learned->requests[run]->step < 0 || sc_json_get(examples, param->name) ||
        !may_start_late(rewound->paging, param))
        return;

    g_clear_pointer(&param->default_value, sc_json_unref);
    if (kind == SC_PAGING_NUMBERED || kind == SC_PAGING_OFFSET)
        param->default_value = sc_json_new_integer(kind == SC_PAGING_NUMBERED ? 1 : 0);

    g_autoptr(ScTrial) trial =
        sc_trial_run(teaching->client, rewound, rewound->min_tier, examples, NULL);
    const ScJson *rows = sc_trial_data(trial, NULL);

    if (!sc_rows_count(rows)) {
        sc_json_append_printf(teaching->warnings,
                              "calls start at the \"%s\" that a step sent, which may be past the "
                              "first page; to be sure of that page, learn it with no such step",
                              param->name);
    } else if (!sc_rows_same(rows, teaching->reading->data[run])) {
        teaching->first_page = sc_json_ref(rows);
        adopt_paged(teaching, g_steal_pointer(&rewound));
    }
}

static void guess_paging(ScTeaching *teaching, guint run)
{
    g_autoptr(GPtrArray) guesses = sc_pager_guess(teaching->op, teaching->reading->answers[run]);
    ScPaging *seen = paging_seen(teaching, run);

    if (seen)
        g_ptr_array_add(guesses, seen);
    for (guint i = 0; i < MIN(guesses->len, MAX_GUESSES_TRIED) && !teaching->found_paging; i++)
        teaching->found_paging =
            try_paging(teaching, guesses->pdata[i], run, false) == PAGES_FOLLOW;
    if (teaching->found_paging)
        rewind_paging(teaching, run);
}

static bool attach_asked_paging(ScTeaching *teaching, GError **error)
{
    const ScPaging *paging = teaching->plan->paging;
    guint run = longest_run(teaching->reading);
    PageTest test = PAGES_BROKEN;

    if (teaching->op->min_tier < SC_TIER_TRIGGER && teaching->reading->answers[run])
        test = try_paging(teaching, paging, run, true);
    if (test == PAGES_UNTESTED)
        sc_json_append_string(teaching->warnings,
                              "the example has no second page, so its paging is untested");
    if (test != PAGES_BROKEN)
        return true;

    sc_fail(error, SC_ERROR_INPUT,
            "--paging %s does not lead from this request to a second page of rows", paging->param);
    return sc_advise(error,
                     "check the path or selector, or learn from the request for the second page, "
                     "giving its value with --example %s=VALUE",
                     paging->param);
}

static gint64 example_number(const ScTeaching *teaching, guint run, const char *param)
{
    const char *text = sc_json_scalar_text(sc_json_get(teaching->plan->runs[run].examples, param));

    return text ? CLAMP(g_ascii_strtoll(text, NULL, 10), 0, G_MAXINT32) : 0;
}

static void guess_what_is_counted(ScTeaching *teaching)
{
    ScPaging *paging = teaching->op->paging;
    gint64 step = example_number(teaching, teaching->run_count - 1, paging->param) -
                  example_number(teaching, 0, paging->param);
    size_t page_rows = sc_rows_count(teaching->reading->data[longest_run(teaching->reading)]);
    bool counts_rows = sc_pager_counts_rows(teaching->op, step, page_rows);

    paging->kind = counts_rows ? SC_PAGING_OFFSET : SC_PAGING_NUMBERED;
    sc_json_append_printf(teaching->guesses, "\"%s\" counts %s (if not: --paging %s:%s)",
                          paging->param, counts_rows ? "rows" : "pages", paging->param,
                          counts_rows ? "page" : "offset");
}

static void warn_of_missing_cursor(ScTeaching *teaching)
{
    for (guint i = 0; i < teaching->run_count; i++) {
        g_autoptr(ScJson) following =
            teaching->reading->answers[i] ? following_page(teaching, teaching->op, i) : NULL;

        if (following)
            return;
    }
    sc_json_append_printf(teaching->warnings,
                          "--paging finds no next page at %s in the examples' answers; that is "
                          "right only if they are last pages",
                          teaching->op->paging->next);
}

static void warn_of_unlearned_pages(ScTeaching *teaching)
{
    const ScReading *reading = teaching->reading;
    g_autoptr(GPtrArray) pairs = sc_learn_page_pairs(teaching->captures[0]);
    const ScPagePair *pair = pair_of(pairs, reading->learned->requests[0]);
    size_t rows = sc_rows_count(reading->data[0]);

    if (pair)
        sc_json_append_printf(teaching->warnings,
                              "this request is one of two pages of a list (requests %d and %d); "
                              "`sitecall inspect %s` gives the flags that learn its paging",
                              pair->first->id, pair->second->id, teaching->plan->runs[0].capture);
    else if (teaching->plan->finds_paging && rows > 1 &&
             sc_answer_has_more(teaching->op->recipe, reading->answers[0], rows))
        sc_json_append_printf(
            teaching->warnings,
            "the list goes on past these %zu rows, and its paging was not found; give --paging, or "
            "steps that load more, such as {\"action\":\"press\",\"value\":\"End\"} to scroll",
            rows);
}

bool sc_teaching_find_paging(ScTeaching *teaching, GError **error)
{
    const ScPlan *plan = teaching->plan;
    const ScReading *reading = teaching->reading;

    if (lacks_page_param(teaching, plan->paging))
        return attach_asked_paging(teaching, error);
    if (plan->counts_either)
        guess_what_is_counted(teaching);
    if (plan->paging && plan->paging->next && !teaching->paged_in_runs)
        warn_of_missing_cursor(teaching);

    for (guint i = 0; plan->finds_paging && i < teaching->run_count && !teaching->op->paging; i++) {
        if (teaching->op->min_tier < SC_TIER_TRIGGER && sc_rows_count(reading->data[i]) > 1)
            guess_paging(teaching, i);
    }
    if (teaching->op->paging)
        start_at_first_page(teaching);
    else
        warn_of_unlearned_pages(teaching);
    return sc_context_check(teaching->runtime->context, error);
}
