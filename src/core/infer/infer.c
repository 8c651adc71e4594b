/* Tries the best-ranked requests in turn, until one is found in which every param has a place. */
#include "infer/infer.h"

#include "base/names.h"
#include "base/text.h"
#include "extract/where.h"
#include "infer/counterpart.h"
#include "infer/filter.h"
#include "infer/refusals.h"
#include "infer/steps.h"
#include "template/rpc.h"

#define MAX_CHOICES_TRIED 8

/* One try at one request, with one of the runs as its base. */
typedef struct {
    const ScLesson *lesson;
    GPtrArray *overrides;
    const ScExchange *exchanges[SC_MAX_RUNS]; /* in the lesson's order */
    bool unplaced;                            /* it failed only for a param with no place */
} Attempt;

void sc_learned_free(ScLearned *learned)
{
    if (!learned)
        return;
    sc_operation_free(learned->operation);
    sc_credentials_free(learned->credentials);
    g_ptr_array_unref(learned->nonces);
    g_ptr_array_unref(learned->guesses);
    g_ptr_array_unref(learned->warnings);
    g_free(learned);
}

static bool is_echoed(const ScDraft *draft, const char *name)
{
    for (guint i = 0; i < draft->cells->len; i++) {
        const ScCell *cell = draft->cells->pdata[i];

        for (guint j = 0; cell->echoes && j < cell->pieces->len; j++) {
            if (sc_text_equal(g_array_index(cell->pieces, ScPiece, j).hole, name))
                return true;
        }
    }
    return false;
}

static bool answers_differ(const ScStudy *study, const ScDraft *draft)
{
    if (!draft->exchanges[1])
        return true;

    const ScResponse *one = sc_capture_last_hop(study->captures[0], draft->exchanges[0])->response;
    const ScResponse *other =
        sc_capture_last_hop(study->captures[1], draft->exchanges[1])->response;

    return !one || !other || !g_bytes_equal(one->body, other->body);
}

/* A param that no slot sends may still reach the data: through a token made for it, or through a
 * copy of the page's address in a request that the user picked. */
static bool reaches_data_indirectly(const ScStudy *study, const ScDraft *draft, const char *name)
{
    return answers_differ(study, draft) &&
           (sc_names_contain(draft->token_params, name) ||
            (study->lesson->runs[0].picked && is_echoed(draft, name)));
}

static void adopt_filter(ScLearned *learned, ScFilter *filter)
{
    ScRecipe *recipe = learned->operation->recipe;
    g_autofree char *guess = g_strdup_printf(
        "the page filters the rows itself, as %s does (if not: give --where)", filter->where);

    sc_strv_add(&recipe->where, filter->where);
    if (filter->list && *filter->list)
        recipe->extract = g_strdup(filter->list);
    sc_names_add(learned->guesses, guess);
}

/* Checks that each param is sent or explains a filter, and adds such filters to the recipe. */
static bool account_for_params(ScStudy *study, ScDraft *draft, ScLearned *learned, GError **error)
{
    const ScRecipe *recipe = learned->operation->recipe;
    g_auto(GStrv) filtered = sc_where_params((const char *const *)recipe->where);

    for (guint i = 0; i < study->examples->len && !recipe->rendered; i++) {
        const ScExample *example = study->examples->pdata[i];
        bool is_sent = sc_names_contain(draft->placed, example->name);

        /* A page may be sent the value in its address, and still filter the rows itself. */
        if ((is_sent && answers_differ(study, draft)) ||
            g_strv_contains((const char *const *)filtered, example->name))
            continue;

        g_auto(ScFilter) filter =
            study->lesson->write ? (ScFilter){0} : sc_filter_find(study, draft, example);

        if (filter.proved)
            adopt_filter(learned, &filter);
        else if (!is_sent && !reaches_data_indirectly(study, draft, example->name))
            return sc_refuse_unplaced(study, draft, example, &filter, error);
    }
    return true;
}

static ScLearned *learned_new(const Attempt *attempt, int base, ScDraft *draft,
                              ScOperation *operation)
{
    const ScLessonRun *runs = attempt->lesson->runs;
    guint last = attempt->exchanges[1] ? 1 : 0;
    ScLearned *learned = g_new0(ScLearned, 1);

    learned->operation = operation;
    learned->credentials = sc_credentials_copy(runs[last].capture->credentials);
    sc_credentials_merge(learned->credentials, draft->secrets);
    for (guint i = 0; i <= last; i++) {
        learned->requests[i] = attempt->exchanges[i];
        learned->answers[i] = sc_capture_last_hop(runs[i].capture, attempt->exchanges[i]);
    }
    learned->nonces = g_ptr_array_ref(draft->nonces);
    learned->guesses = g_ptr_array_ref(draft->guesses);
    learned->warnings = g_ptr_array_ref(draft->warnings);
    /* The session keeps the last run's values, and the request those of the base. */
    learned->replay_run = last;
    if (draft->nonces->len && (base == 1 || !draft->keeps_base_nonce))
        learned->replay_run = 0;
    return learned;
}

static ScLearned *learn_from(Attempt *attempt, int base, GError **error)
{
    const ScLesson *lesson = attempt->lesson;
    g_autoptr(ScStudy) study = sc_study_new(lesson, base, attempt->overrides);
    g_autoptr(ScDraft) draft =
        sc_draft_new(study, attempt->exchanges[base], attempt->exchanges[1 - base], 0);

    if (lesson->heals) {
        draft->old_request = lesson->previous->request;
        draft->old_slots = lesson->previous->slots;
    }
    attempt->unplaced = false;
    if (!sc_explain(study, draft, error) || !sc_overrides_check_used(study, draft, error) ||
        !sc_check_constants(study, draft, error))
        return NULL;

    ScOperation *operation = sc_assemble(study, draft, error);

    if (!operation)
        return NULL;

    g_autoptr(ScLearned) learned = learned_new(attempt, base, draft, operation);

    /* A heal has a stricter test of its own. */
    if (!lesson->heals && !account_for_params(study, draft, learned, error)) {
        attempt->unplaced = true;
        return NULL;
    }
    return g_steal_pointer(&learned);
}

static const ScExchange *picked_request(const ScLessonRun *run, GError **error)
{
    const ScExchange *exchange = sc_capture_find(run->capture, run->picked);

    if (exchange)
        return sc_capture_first_hop(run->capture, exchange);
    sc_fail(error, SC_ERROR_INPUT, "the capture has no request %d", run->picked);
    sc_advise(error, "run `sitecall inspect` on the capture to list its requests");
    return NULL;
}

static bool find_second_request(Attempt *attempt, GError **error)
{
    const ScLessonRun *runs = attempt->lesson->runs;

    if (runs[1].picked)
        return (attempt->exchanges[1] = picked_request(&runs[1], error)) != NULL;

    g_autoptr(GPtrArray) examples = sc_examples_new(runs[0].examples, runs[1].examples);
    g_autofree char *label = sc_exchange_label(attempt->exchanges[0]);

    attempt->exchanges[1] = sc_counterpart(runs[1].capture, attempt->exchanges[0], examples);
    if (attempt->exchanges[1])
        return true;
    attempt->unplaced = true;
    sc_fail(error, SC_ERROR_INPUT, "with the second example, the page sent no request like %s",
            label);
    return sc_advise(error, "give a second example for which the page works in the same way");
}

/* Pages leave out a default such as offset 0, so a place may show only in the second run. */
static ScLearned *learn_request(Attempt *attempt, const ScExchange *exchange, GError **error)
{
    const ScLesson *lesson = attempt->lesson;
    g_autoptr(GError) failure = NULL;

    attempt->exchanges[0] = exchange;
    attempt->unplaced = false;
    if (lesson->runs[1].capture && !find_second_request(attempt, error))
        return NULL;

    ScLearned *learned = learn_from(attempt, 0, &failure);

    if (!learned && attempt->unplaced && attempt->exchanges[1] &&
        sc_json_length(lesson->runs[1].examples) == sc_json_length(lesson->runs[0].examples)) {
        learned = learn_from(attempt, 1, NULL);
        attempt->unplaced = true;
    }
    if (!learned) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    if (!sc_check_may_replay(lesson, exchange, error)) {
        attempt->unplaced = false;
        g_clear_pointer(&learned, sc_learned_free);
    }
    return learned;
}

static bool could_be_the_write(const ScLesson *lesson, const ScChoice *choice)
{
    return choice->exchange->stopped || lesson->runs[0].capture->source != SC_CAPTURE_BROWSER;
}

/* A lower-ranked request may be tried only if it is of the same kind as the best. */
static bool is_eligible(const ScLesson *lesson, const ScChoice *choice, const ScChoice *best)
{
    if (lesson->write)
        return could_be_the_write(lesson, choice) &&
               sc_request_is_read(choice->exchange->request) ==
                   sc_request_is_read(best->exchange->request);
    if (lesson->recipe && lesson->recipe->rendered)
        return choice->exchange->kind == SC_RESOURCE_DOCUMENT;
    return choice->recipe_resolves || !best->recipe_resolves;
}

static int compare_earliest_first(const void *one, const void *other)
{
    return (*(ScChoice *const *)one)->exchange->id - (*(ScChoice *const *)other)->exchange->id;
}

static ScLearned *learn_best(Attempt *attempt, const GPtrArray *choices, GError **error)
{
    const ScLesson *lesson = attempt->lesson;
    g_autoptr(GPtrArray) eligible = g_ptr_array_new();
    g_autoptr(GError) first_failure = NULL;

    for (guint i = 0; i < choices->len; i++) {
        if (is_eligible(lesson, choices->pdata[i], choices->pdata[0]))
            g_ptr_array_add(eligible, choices->pdata[i]);
    }
    if (lesson->recipe && lesson->recipe->rendered)
        g_ptr_array_sort(eligible, compare_earliest_first);

    for (guint i = 0; i < MIN(eligible->len, MAX_CHOICES_TRIED); i++) {
        const ScChoice *choice = eligible->pdata[i];
        g_autoptr(GError) failure = NULL;
        ScLearned *learned = learn_request(attempt, choice->exchange, &failure);

        if (learned)
            return learned;
        if (!first_failure || !attempt->unplaced) {
            g_clear_error(&first_failure);
            first_failure = g_steal_pointer(&failure);
        }
        if (!attempt->unplaced)
            break;
    }
    if (first_failure)
        g_propagate_error(error, g_steal_pointer(&first_failure));
    else
        sc_refuse_no_request(lesson, error);
    return NULL;
}

ScLearned *sc_learn(const ScLesson *lesson, GError **error)
{
    const ScLessonRun *first = &lesson->runs[0];
    g_autoptr(GPtrArray) overrides = sc_overrides_parse(lesson->overrides, error);
    Attempt attempt = {lesson, overrides};

    if (!overrides || !sc_check_host_is_fixed(lesson, error))
        return NULL;

    if (first->picked) {
        const ScExchange *picked = picked_request(first, error);

        return picked ? learn_request(&attempt, picked, error) : NULL;
    }

    ScWanted wanted = {first->examples, lesson->match, lesson->recipe, lesson->write};
    g_autoptr(GPtrArray) choices = sc_learn_candidates(first->capture, &wanted);

    return learn_best(&attempt, choices, error);
}
