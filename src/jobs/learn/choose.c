/* Chooses the request that an operation sends, when the user wrote its recipe or it is a write. */
#include "base/text.h"
#include "learn/captured.h"
#include "learn/teaching.h"
#include "table/page.h"
#include "json/rows.h"

#define MAX_REQUESTS_TRIED 12
/* Rows in the server's HTML that are less like the drawn rows than this are placeholders, which a
 * script fills. */
#define MIN_LIKENESS_TO_DRAWN 0.25
/* Scripts rewrite some values, such as dates, in rows that are otherwise the same. */
#define MAX_SHARE_KEPT_BY_A_CHANGE 0.5

bool sc_teaching_adopt_recipe(ScTeaching *teaching, const ScRecipe *recipe, int request,
                              GError **error)
{
    const int requests[SC_MAX_RUNS] = {request};
    ScReading *reading = NULL;

    if (!request && teaching->earlier_requests[0])
        reading = sc_reading_new(teaching, recipe, teaching->earlier_requests, NULL);
    if (!reading)
        reading = sc_reading_new(teaching, recipe, requests, error);
    if (reading)
        sc_teaching_adopt(teaching, reading);
    return reading != NULL;
}

/* Handles a page that derives its request from a value, as by hashing it. The learner refuses such
 * a request unless it is picked. This picks one whose rows differ between the two runs, which shows
 * that it follows the value. Tier 3 can then serve it. */
static bool adopt_derived_request(ScTeaching *teaching, const ScRecipe *recipe)
{
    const ScPlan *plan = teaching->plan;
    ScWanted wanted = {.examples = plan->runs[0].examples, .match = plan->match, .recipe = recipe};
    g_autoptr(GPtrArray) choices = sc_learn_candidates(teaching->captures[0], &wanted);

    for (guint i = 0; i < MIN(choices->len, MAX_REQUESTS_TRIED); i++) {
        const ScChoice *choice = choices->pdata[i];
        const int requests[SC_MAX_RUNS] = {choice->exchange->id};
        g_autoptr(ScReading) reading =
            choice->recipe_resolves ? sc_reading_new(teaching, recipe, requests, NULL) : NULL;

        if (reading && sc_rows_count(reading->data[1]) &&
            !sc_rows_same(reading->data[0], reading->data[1])) {
            sc_teaching_adopt(teaching, g_steal_pointer(&reading));
            return true;
        }
    }
    return false;
}

static bool adopt_written_recipe(ScTeaching *teaching, GError **error)
{
    const ScPlan *plan = teaching->plan;
    bool may_derive = !plan->write && !plan->runs[0].request && teaching->run_count > 1 &&
                      teaching->captures[0]->source == SC_CAPTURE_BROWSER &&
                      teaching->runtime->max_tier >= SC_TIER_TRIGGER;
    g_autoptr(GError) failure = NULL;

    if (sc_teaching_adopt_recipe(teaching, plan->recipe, plan->runs[0].request, &failure) ||
        (may_derive && sc_error_class(failure) == SC_CLASS_INPUT &&
         adopt_derived_request(teaching, plan->recipe)))
        return true;

    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
}

/* Returns the share of the values in `rows` that the row in the same place of `others` has too. */
static double share_in_place(const ScJson *rows, const ScJson *others)
{
    size_t values = 0, equal = 0;

    for (size_t i = 0; i < sc_rows_count(rows); i++) {
        const ScJson *row = sc_rows_at(rows, i), *other = sc_rows_at(others, i);

        for (size_t j = 0; j < sc_json_length(row); j++, values++) {
            g_autofree char *text = sc_json_to_text(sc_json_at(row, j));
            g_autofree char *other_text =
                sc_json_to_text(sc_json_get(other, sc_json_key_at(row, j)));

            equal += sc_text_equal(text, other_text);
        }
    }
    return values ? (double)equal / (double)values : 1;
}

static bool rows_agree(const ScJson *rows, const ScJson *others)
{
    return sc_json_is(others, SC_JSON_ARRAY) && sc_json_length(rows) == sc_json_length(others) &&
           share_in_place(rows, others) >= 1;
}

bool sc_teaching_steps_changed_rows(const ScTeaching *teaching, const ScRecipe *recipe)
{
    const ScCapture *capture = teaching->captures[0];
    const ScExchange *page = sc_capture_page(capture);
    /* A fragment, which the server never sees, can choose a tab as a click does. */
    bool was_handled =
        sc_json_length(sc_json_get(capture->trigger, "steps")) || strchr(capture->url, '#');

    if (!was_handled || !page || page->step >= 0)
        return false;

    g_autoptr(ScAnswer) sent = sc_capture_answer(capture, page);
    g_autoptr(ScAnswer) drawn = sc_capture_drawn_page(capture);

    if (!sent || !drawn)
        return false;

    g_autoptr(ScJson) sent_rows = sc_extract_data(recipe, sent, NULL, NULL);
    g_autoptr(ScJson) drawn_rows = sc_extract_data(recipe, drawn, NULL, NULL);

    return sc_rows_count(drawn_rows) < sc_rows_count(sent_rows) ||
           share_in_place(sent_rows, drawn_rows) <= MAX_SHARE_KEPT_BY_A_CHANGE;
}

/* Selectors that fit only the drawn page need a browser for every call. This looks for an answer
 * that holds exactly the same rows, and adopts it instead. */
static bool adopt_data_behind(ScTeaching *teaching, const ScJson *drawn_rows)
{
    const ScJson *row = sc_json_at(drawn_rows, 0);

    for (size_t i = 0; i < sc_json_length(row); i++) {
        if (!sc_json_string(sc_json_at(row, i)))
            return false;
    }
    if (sc_json_length(row) != teaching->plan->recipe->html->fields->len)
        return false;

    g_autoptr(ScSources) sources = sc_teaching_sources(teaching);
    g_autoptr(GPtrArray) proposals = sc_propose_wanted(sources, row, false, NULL);

    for (guint i = 0; proposals && i < proposals->len; i++) {
        const ScProposal *proposal = proposals->pdata[i];
        g_autoptr(ScReading) reading = proposal->source->kind != SC_SOURCE_DRAWN
                                           ? sc_reading_of_proposal(teaching, proposal, NULL)
                                           : NULL;

        if (reading && rows_agree(drawn_rows, reading->data[0])) {
            sc_teaching_adopt(teaching, g_steal_pointer(&reading));
            sc_json_append_string(teaching->guesses,
                                  "the page draws these rows from another answer, so the "
                                  "operation reads that; --rendered keeps the selectors");
            return true;
        }
    }
    return false;
}

/* Returns whether the adopted reading, of what the server sent, gives all that the browser drew. */
static bool sent_rows_suffice(const ScTeaching *teaching, const ScJson *drawn_rows)
{
    const ScRecipe *recipe = teaching->plan->recipe;
    const ScJson *rows = teaching->reading->data[0];

    if (sc_reading_reads_sent_page(teaching->reading) &&
        sc_teaching_steps_changed_rows(teaching, recipe))
        return false;
    /* Steps that load more pages leave more rows in the drawn page than any one answer has. */
    if (teaching->plan->paging)
        return true;

    for (guint i = 0; i < recipe->html->fields->len; i++) {
        const ScField *field = recipe->html->fields->pdata[i];

        if (!sc_rows_having(rows, field->name) && sc_rows_having(drawn_rows, field->name))
            return false;
    }
    return sc_rows_count(rows) > sc_rows_count(drawn_rows) ||
           (sc_rows_count(rows) == sc_rows_count(drawn_rows) &&
            sc_rows_likeness(rows, drawn_rows) >= MIN_LIKENESS_TO_DRAWN);
}

/* The user wrote the selectors for the page as it looks. They are applied to what the server sends
 * if that gives the same rows, and otherwise to the drawn page. */
static bool adopt_selectors(ScTeaching *teaching, GError **error)
{
    const ScRecipe *recipe = teaching->plan->recipe;
    g_autoptr(ScAnswer) drawn = sc_capture_drawn_page(teaching->captures[0]);
    g_autoptr(ScJson) drawn_rows = drawn ? sc_extract_data(recipe, drawn, NULL, NULL) : NULL;
    const ScExchange *page = sc_capture_page(teaching->captures[0]);

    if (!page || !sc_rows_count(drawn_rows))
        return sc_teaching_adopt_recipe(teaching, recipe, 0, error);

    if (sc_teaching_adopt_recipe(teaching, recipe, 0, NULL) &&
        sent_rows_suffice(teaching, drawn_rows))
        return true;
    if (adopt_data_behind(teaching, drawn_rows))
        return true;

    g_autoptr(ScRecipe) rendered = sc_recipe_copy(recipe);

    rendered->rendered = true;
    return sc_teaching_adopt_recipe(teaching, rendered, page->id, error);
}

/* Fills in the fields of a recipe for which the user gave only the rows' selector. */
static void suggest_fields(ScTeaching *teaching)
{
    ScHtmlRecipe *recipe = teaching->plan->recipe->html;
    g_autoptr(ScSources) sources = sc_teaching_sources(teaching);
    const ScDocument *page = sources->page ? sc_answer_document(sources->page, NULL) : NULL;
    g_autoptr(ScCandidate) candidate =
        page ? sc_suggest_page_fields(page, recipe->items, NULL) : NULL;

    for (guint i = 0; candidate && i < candidate->fields->len; i++) {
        const ScCandidateField *field = candidate->fields->pdata[i];

        sc_html_recipe_set_field(recipe, field->name, field->spec);
    }
    if (!recipe->fields->len)
        sc_html_recipe_set_field(recipe, "text", "");
}

/* The user asked for this list and not for the drawn page, so its filter stays. */
static void warn_of_refuted_filter(ScTeaching *teaching)
{
    g_autofree char *refutation = sc_teaching_refute_filter(teaching);

    if (refutation)
        sc_json_append_printf(teaching->warnings,
                              "%s; for the page's own results, learn it with no recipe",
                              refutation);
}

bool sc_teaching_choose(ScTeaching *teaching, GError **error)
{
    const ScPlan *plan = teaching->plan;
    const ScRecipe *recipe = plan->recipe;
    bool is_pinned = plan->match || plan->runs[0].request;

    if (plan->write)
        return adopt_written_recipe(teaching, error);
    if (!recipe)
        return sc_teaching_find_rows(teaching, error);
    if (recipe->html && !recipe->html->fields->len)
        suggest_fields(teaching);
    if (recipe->html && !recipe->rendered && !is_pinned)
        return adopt_selectors(teaching, error);
    if (!adopt_written_recipe(teaching, error))
        return false;

    warn_of_refuted_filter(teaching);
    return true;
}
