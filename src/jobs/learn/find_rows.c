/* Chooses the request and the recipe of an operation for which the user wrote no recipe. propose.c
 * ranks the recipes by the first run alone; here the best are learned in turn, and weighed again by
 * what they read in the second run. */
#include "base/shell.h"
#include "base/text.h"
#include "extract/extract.h"
#include "learn/captured.h"
#include "learn/evidence.h"
#include "learn/misreading.h"
#include "learn/teaching.h"
#include "repair/repair.h"
#include "json/rows.h"

#define MAX_PROPOSALS_TRIED 12
#define MAX_RUNNERS_UP 3
/* A runner-up needs this share of the chosen score. A record beside a list needs more, because any
 * answer can be read as one record. */
#define MIN_RUNNER_UP_SHARE 0.02
#define MIN_RECORD_BESIDE_LIST_SHARE 0.5
#define MIN_TELLING_ROWS 3
#define WEIGHT_SEARCH_AS_RECORD 0.1
#define WEIGHT_SAME_IN_BOTH_RUNS 0.25
#define WEIGHT_MISSING_IN_SECOND_RUN 0.2

ScSources *sc_teaching_sources(const ScTeaching *teaching)
{
    const ScPlan *plan = teaching->plan;
    ScWanted wanted = {.examples = plan->runs[0].examples, .match = plan->match};

    return sc_sources_new(teaching->captures[0], &wanted, plan->runs[0].request);
}

/* The learner trusts a request that is picked for it, even one that has a value only in its
 * Referer. So with no second run to show that the value matters, a request that does not carry it
 * is refused here. */
ScReading *sc_reading_of_proposal(const ScTeaching *teaching, const ScProposal *proposal,
                                  GError **error)
{
    const ScSource *source = proposal->source;
    const int requests[SC_MAX_RUNS] = {source->exchange->id};
    g_autoptr(ScReading) reading = sc_reading_new(teaching, proposal->recipe, requests, error);

    if (!reading || teaching->run_count > 1 || source->carries || source->kind == SC_SOURCE_DRAWN ||
        reading->learned->operation->recipe->where)
        return g_steal_pointer(&reading);

    g_autofree char *line = sc_request_line(source->exchange->request);

    sc_fail(error, SC_ERROR_INPUT, "%s holds the rows, but does not carry every example value",
            line);
    sc_advise(error, "give a second example, or --where if the page filters the rows itself");
    return NULL;
}

/* The rows that the user wants change with the examples, so rows that do not are marked down. */
static double weigh_by_second_run(const ScReading *reading)
{
    if (!reading->answers[1])
        return 1;
    if (!reading->data[1])
        return WEIGHT_MISSING_IN_SECOND_RUN;
    return sc_rows_same(reading->data[0], reading->data[1]) ? WEIGHT_SAME_IN_BOTH_RUNS : 1;
}

/* With one run and no wanted value, nothing shows that a page's prose is the same for every value.
 * If the page is a search, its reading as a record is marked down all the same. */
static double weigh(const ScTeaching *teaching, const ScProposal *proposal,
                    const ScReading *reading)
{
    bool is_page_record = proposal->candidate->is_record && proposal->recipe->html;

    if (is_page_record && teaching->run_count == 1 && !sc_json_length(teaching->plan->wants) &&
        !teaching->plan->one_record && sc_reading_is_search(reading))
        return proposal->score * WEIGHT_SEARCH_AS_RECORD;
    return proposal->score * weigh_by_second_run(reading);
}

static void list_runner_up(ScTeaching *teaching, const ScProposal *proposal)
{
    const ScExchange *exchange = proposal->source->exchange;
    ScJson *entry = sc_json_append_object(teaching->alternatives);
    g_autofree char *line = sc_request_line(exchange->request);
    g_autofree char *recipe_flags = sc_recipe_to_flags(proposal->recipe);

    sc_json_set_string(entry, "source", sc_source_kind_name(proposal->source->kind));
    sc_json_set_string(entry, "request", line);
    sc_json_set_string(entry, "items", proposal->candidate->items);
    sc_json_set_integer(entry, "count", proposal->candidate->count);
    sc_json_set_string(entry, "sample", proposal->candidate->sample);
    sc_json_set_printf(entry, "flags", "--from %s --pick-request %d %s",
                       teaching->plan->runs[0].capture, exchange->id, recipe_flags);
}

/* The drawn page mostly repeats the server's, and the same rows again are not worth offering. */
static bool repeats_earlier(const GPtrArray *proposals, guint index)
{
    const ScCandidate *candidate = ((const ScProposal *)proposals->pdata[index])->candidate;

    for (guint i = 0; i < index; i++) {
        const ScCandidate *earlier = ((const ScProposal *)proposals->pdata[i])->candidate;

        if (sc_text_equal(earlier->items, candidate->items) && earlier->count == candidate->count)
            return true;
    }
    return false;
}

static bool is_worth_offering(const ScProposal *proposal, const ScProposal *chosen)
{
    bool is_beside_list = proposal->candidate->is_record && !chosen->candidate->is_record;

    return proposal->score >=
           chosen->score * (is_beside_list ? MIN_RECORD_BESIDE_LIST_SHARE : MIN_RUNNER_UP_SHARE);
}

static void list_runners_up(ScTeaching *teaching, const GPtrArray *proposals,
                            const ScProposal *chosen)
{
    for (guint i = 0; i < proposals->len; i++) {
        if (proposals->pdata[i] != chosen && !repeats_earlier(proposals, i) &&
            is_worth_offering(proposals->pdata[i], chosen) &&
            sc_json_length(teaching->alternatives) < MAX_RUNNERS_UP)
            list_runner_up(teaching, proposals->pdata[i]);
    }
}

/* What the better proposals showed about where the content is. */
typedef struct {
    bool is_wrapped;     /* it came as HTML inside JSON, so it can be read only as drawn */
    ScAnswer *missed_in; /* it is in this page, though the page's record does not have it */
} Content;

static bool may_hold(const ScProposal *proposal, const Content *content)
{
    if (content->is_wrapped)
        return proposal->source->kind == SC_SOURCE_DRAWN && !proposal->candidate->is_record;
    return !content->missed_in || !sc_source_is_data(proposal->source) ||
           !proposal->candidate->is_record ||
           sc_proposal_share_shown(proposal, content->missed_in) > 0;
}

/* Learns the proposals in turn, and adopts the one that weighs most. Returns it, or NULL if none
 * can be learned. `*failure` is set to the first failure even when a later proposal is adopted. */
static const ScProposal *adopt_heaviest(ScTeaching *teaching, const GPtrArray *proposals,
                                        GError **failure)
{
    const ScProposal *chosen = NULL;
    double best = -1;
    bool page_changed = false;
    Content content = {0};

    for (guint i = 0; i < MIN(proposals->len, MAX_PROPOSALS_TRIED); i++) {
        const ScProposal *proposal = proposals->pdata[i];
        GError **first_failure = *failure ? NULL : failure;

        if (proposal->score <= best || g_error_matches(*failure, SC_ERROR, SC_ERROR_REFUSED))
            break;
        if (!may_hold(proposal, &content))
            continue;

        g_autoptr(ScReading) reading = sc_reading_of_proposal(teaching, proposal, first_failure);

        if (!reading)
            continue;
        if (sc_reading_is_envelope(teaching, proposal, reading)) {
            content.is_wrapped = true;
            sc_refuse_envelope(teaching, proposal, first_failure);
            continue;
        }
        /* Once the steps have changed its likeliest rows, no part of the server's page will do. */
        if (sc_reading_reads_sent_page(reading) &&
            (page_changed || sc_teaching_steps_changed_rows(teaching, proposal->recipe))) {
            page_changed = true;
            sc_fail(first_failure, SC_ERROR_INPUT,
                    "the page shows other rows than the server sent, and asks for none");
            continue;
        }

        if (proposal->source->kind == SC_SOURCE_HTML && sc_reading_misses_what_differs(reading))
            content.missed_in = proposal->source->answer;

        double score = weigh(teaching, proposal, reading);

        if (score > best) {
            sc_teaching_adopt(teaching, g_steal_pointer(&reading));
            chosen = proposal;
            best = score;
        }
    }
    return chosen;
}

static bool adopt_best(ScTeaching *teaching, const GPtrArray *proposals, GError **error)
{
    g_autoptr(GError) failure = NULL;
    const ScProposal *chosen = adopt_heaviest(teaching, proposals, &failure);

    if (!chosen) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    if (failure && chosen->source->kind == SC_SOURCE_DRAWN)
        sc_json_append_printf(teaching->warnings, "the request behind the rows was not learned: %s",
                              failure->message);
    if (chosen->candidate->is_inexact)
        sc_json_append_string(teaching->warnings, "a wanted value is only a part of the text that "
                                                  "its field reads");
    teaching->rows_unsure =
        !sc_source_is_data(chosen->source) && sc_reading_is_search(teaching->reading) &&
        !sc_page_count_results(chosen->source->answer, teaching->plan->runs[0].examples);
    list_runners_up(teaching, proposals, chosen);
    return true;
}

/* Fails if the request that carries the example was turned away. Whatever else the page shows is
 * then not what the user asked for. */
static bool check_data_arrived(const ScTeaching *teaching, GError **error)
{
    const ScCapture *capture = teaching->captures[0];
    ScWanted wanted = {.examples = teaching->plan->runs[0].examples,
                       .match = teaching->plan->match};
    g_autoptr(GPtrArray) choices = sc_learn_candidates(capture, &wanted);
    const ScChoice *best = choices->len ? choices->pdata[0] : NULL;
    const ScExchange *page = sc_capture_page(capture);

    for (guint i = 0; i < choices->len; i++) {
        const ScChoice *choice = choices->pdata[i];

        if (choice->carries[0] && choice->exchange->kind == SC_RESOURCE_FETCH &&
            (!best->carries[0] || best->exchange == page))
            best = choice;
    }
    return sc_capture_check_answered(capture, best && best->carries[0] ? best->exchange : page,
                                     error);
}

static GPtrArray *make_proposals(const ScTeaching *teaching, const ScSources *sources,
                                 GError **error)
{
    const ScPlan *plan = teaching->plan;

    if (!sc_json_length(plan->wants))
        return plan->runs[0].request || check_data_arrived(teaching, error)
                   ? sc_propose_best(sources, plan->one_record)
                   : NULL;

    g_autoptr(GError) failure = NULL;
    GPtrArray *proposals = sc_propose_wanted(sources, plan->wants, plan->one_record, &failure);

    /* If the data never arrived, that is the better explanation for a value that is missing. */
    if (!proposals && check_data_arrived(teaching, error))
        g_propagate_error(error, g_steal_pointer(&failure));
    return proposals;
}

static bool is_drawn_with(const ScProposal *proposal, const char *label)
{
    if (proposal->source->kind != SC_SOURCE_DRAWN)
        return false;

    g_autoptr(ScJson) rows =
        sc_extract_data(proposal->recipe, proposal->source->answer, NULL, NULL);

    return sc_rows_mentioning(rows, label) > 0;
}

/* No filter can stand in for the page's own search, so the rows are read as the page draws them. */
static bool adopt_drawn(ScTeaching *teaching, GPtrArray *proposals, const char *refutation,
                        GError **error)
{
    const ScGuessedFilter *filter = teaching->reading->learned->filter;
    g_autofree char *where = sc_shell_word(filter->where);
    g_autofree char *label = sc_filter_first_label(filter);

    for (guint i = proposals->len; i-- > 0;) {
        if (!is_drawn_with(proposals->pdata[i], label))
            g_ptr_array_remove_index(proposals, i);
    }
    if (!proposals->len) {
        sc_fail(error, SC_ERROR_INPUT, "nothing was saved: %s", refutation);
        return sc_advise(error,
                         "to read the page as it is drawn, name a value of one result with --want "
                         "NAME=VALUE, and give no --match; if that filter will do, add --where %s",
                         where);
    }
    sc_json_unref(teaching->alternatives);
    teaching->alternatives = sc_json_new_array();
    sc_json_append_printf(teaching->warnings,
                          "%s; if that filter will do, --where %s spares the browser", refutation,
                          where);
    return adopt_best(teaching, proposals, error);
}

static bool adopt_suggestion(ScTeaching *teaching, GError **error)
{
    const ScPlan *plan = teaching->plan;
    g_autoptr(ScSources) sources = sc_teaching_sources(teaching);
    g_autoptr(GPtrArray) proposals = make_proposals(teaching, sources, error);

    if (!proposals)
        return false;
    if (!proposals->len)
        return sc_teaching_adopt_recipe(teaching, NULL, plan->runs[0].request, error);
    if (!adopt_best(teaching, proposals, error))
        return false;

    g_autofree char *refutation = sc_teaching_refute_filter(teaching);

    return !refutation || adopt_drawn(teaching, proposals, refutation, error);
}

static void swap_runs(ScTeaching *teaching)
{
    ScPlannedRun *runs = teaching->plan->runs;
    ScPlannedRun run = runs[0];
    ScCapture *capture = teaching->captures[0];
    int earlier_request = teaching->earlier_requests[0];

    runs[0] = runs[1];
    runs[1] = run;
    teaching->earlier_requests[0] = teaching->earlier_requests[1];
    teaching->earlier_requests[1] = earlier_request;
    teaching->captures[0] = teaching->captures[1];
    teaching->captures[1] = capture;
}

/* Returns the second run's row at the position where the wanted values stood in the first run, or
 * NULL if there is none. */
static ScJson *wants_of_second_run(const ScTeaching *teaching)
{
    ScJson *const *data = teaching->reading->data;
    const char *wanted = sc_json_scalar_text(sc_json_at(teaching->plan->wants, 0));

    for (size_t i = 0; i < MIN(sc_rows_count(data[0]), sc_rows_count(data[1])); i++) {
        if (sc_rows_mentioning(sc_rows_at(data[0], i), wanted))
            return sc_json_copy(sc_rows_at(data[1], i));
    }
    return NULL;
}

/* A page with one result repeats nothing, so it may be taken for a record, or a part of the result
 * for the list. If the second run's page lists more results than the recipe reads, the runs change
 * places and the rows are chosen again. */
static bool choose_from_second_run(ScTeaching *teaching, GError **error)
{
    ScPlan *plan = teaching->plan;
    const ScReading *reading = teaching->reading;
    ScAnswer *page = plan->runs[0].request ? NULL : reading->answers[1];
    guint listed = page ? sc_page_count_results(page, plan->runs[1].examples) : 0;
    g_autoptr(ScJson) wants = sc_json_length(plan->wants) ? wants_of_second_run(teaching) : NULL;

    teaching->rows_unsure = !listed || listed != sc_rows_count(reading->data[1]);
    if (!listed || !teaching->rows_unsure || (sc_json_length(plan->wants) && !wants))
        return true;

    sc_json_unref(plan->wants);
    plan->wants = g_steal_pointer(&wants);
    sc_json_unref(teaching->alternatives);
    teaching->alternatives = sc_json_new_array();
    swap_runs(teaching);
    return adopt_suggestion(teaching, error);
}

bool sc_teaching_find_rows(ScTeaching *teaching, GError **error)
{
    if (!adopt_suggestion(teaching, error) ||
        (teaching->rows_unsure && !choose_from_second_run(teaching, error)))
        return false;
    if (!sc_json_length(teaching->plan->wants) && !sc_teaching_check_reading(teaching, error))
        return false;
    if (teaching->rows_unsure && sc_rows_count(teaching->reading->data[0]) < MIN_TELLING_ROWS)
        sc_json_append_string(
            teaching->warnings,
            "the example has too few results to show what a row "
            "is; if the page is a list, learn it again from an example with several");
    return true;
}
