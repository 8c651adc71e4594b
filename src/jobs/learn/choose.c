/* Chooses the request that an operation sends, when the user wrote its recipe or it is a write. The
 * recipe is theirs to keep, and they are told where it disagrees with the page. */
#include "base/text.h"
#include "extract/extract.h"
#include "extract/file.h"
#include "extract/where.h"
#include "learn/adopt.h"
#include "learn/captured.h"
#include "learn/extra_loads.h"
#include "learn/tables.h"
#include "proof/compare.h"
#include "proof/propose.h"
#include "template/slots.h"
#include "json/rows.h"

#define MAX_REQUESTS_TRIED 12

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

static ScTable *table_of(const ScRecipe *recipe, const ScEvidence *page)
{
    ScTable *table = sc_table_new(SC_FORMAT_JSON, NULL);

    sc_recipe_free(table->recipe);
    table->recipe = sc_recipe_copy(recipe);
    g_ptr_array_set_size(table->recipe->html->fields, 0);
    for (guint i = 0; i < recipe->html->fields->len; i++) {
        const ScField *field = recipe->html->fields->pdata[i];

        sc_table_add_column(table, field->name, field->spec);
    }
    sc_evidence_read(page, table);
    return table;
}

static bool reads_its_own_rows(const ScTeaching *teaching, const ScTable *drawn)
{
    for (guint i = 0; i < teaching->run_count; i++) {
        if (!sc_rows_stand_for(teaching->reading->data[i], sc_table_rows(drawn, i),
                               teaching->plan->paging != NULL))
            return false;
    }
    return true;
}

/* Selectors that fit only the drawn page need a browser for every call. A source that has exactly
 * the same rows, as text, serves in their place. */
static bool adopt_data_behind(ScTeaching *teaching, const ScTable *drawn)
{
    const ScJson *row = sc_rows_at(sc_table_rows(drawn, 0), 0);

    for (size_t i = 0; i < sc_json_length(row); i++) {
        if (!sc_json_string(sc_json_at(row, i)))
            return false;
    }

    g_autoptr(ScLoads) loads = sc_teaching_loads(teaching, row);
    g_autoptr(ScSource) page = sc_loads_page(loads);
    g_autoptr(ScTable) shown = table_of(teaching->plan->recipe, &page->evidence);

    if (sc_json_length(row) != drawn->columns->len || teaching->plan->recipe->pick ||
        !sc_teaching_adopt_source(teaching, loads, shown, NULL))
        return false;
    sc_json_append_string(teaching->guesses,
                          "the page draws these rows from another answer, so the "
                          "operation reads that; --rendered keeps the selectors");
    return true;
}

/* The user wrote the selectors for the page as it looks. They are applied to what the server sends
 * if that gives the same rows, and otherwise to the drawn page. */
static bool adopt_selectors(ScTeaching *teaching, const ScLoads *loads, GError **error)
{
    const ScRecipe *recipe = teaching->plan->recipe;
    g_autoptr(ScSource) page = sc_loads_were_drawn(loads) ? sc_loads_page(loads) : NULL;
    g_autoptr(ScTable) drawn = page ? table_of(recipe, &page->evidence) : NULL;

    if (!drawn || !sc_rows_count(sc_table_rows(drawn, 0)))
        return sc_teaching_adopt_recipe(teaching, recipe, 0, error);
    if ((sc_teaching_adopt_recipe(teaching, recipe, 0, NULL) &&
         reads_its_own_rows(teaching, drawn)) ||
        adopt_data_behind(teaching, drawn))
        return true;

    g_autoptr(ScRecipe) rendered = sc_recipe_copy(recipe);

    rendered->rendered = true;
    return sc_teaching_adopt_recipe(teaching, rendered, page->exchange->id, error);
}

/* Fills in the fields of a recipe for which the user gave only the rows' selector. */
static void suggest_fields(ScHtmlRecipe *recipe, const ScLoads *loads)
{
    g_autoptr(ScSource) page = sc_loads_page(loads);
    g_autoptr(ScPages) pages =
        page ? sc_pages_new(&page->evidence, recipe->hidden, NULL, NULL) : NULL;
    g_autoptr(ScTable) table = pages ? sc_propose_columns(pages, recipe->items, NULL) : NULL;

    for (guint i = 0; table && i < table->columns->len; i++)
        sc_html_recipe_set_field(recipe, sc_table_column(table, i)->name,
                                 sc_table_column(table, i)->spec);
    if (!recipe->fields->len)
        sc_html_recipe_set_field(recipe, "text", "");
}

/* A filter on a list that the page loads whole is tried on more values, in that same list. */
static ScTable *read_in_loads(ScTeaching *teaching, ScLoads *loads)
{
    ScTable *read = sc_table_new(SC_FORMAT_JSON, NULL);
    ScAnswer *answer = teaching->reading->answers[0];
    g_auto(GStrv) filtered = sc_where_params((const char *const *)teaching->op->recipe->where);

    sc_recipe_free(read->recipe);
    read->recipe = sc_recipe_copy(teaching->op->recipe);
    g_ptr_array_add(read->answers, answer);
    g_ptr_array_add(read->rows, sc_json_ref(teaching->reading->data[0]));
    if (!read->recipe->html && *filtered && !sc_operation_sends(teaching->op, *filtered) &&
        sc_loads_were_drawn(loads))
        sc_teaching_load_filter_tests(teaching, loads, read);
    for (guint i = 1; i < loads->list->len; i++)
        g_ptr_array_add(read->rows, i < loads->examples
                                        ? NULL
                                        : sc_extract_data(read->recipe, answer,
                                                          sc_loads_arguments(loads, i), NULL));
    return read;
}

static void compare_with_page(ScTeaching *teaching, ScLoads *loads)
{
    g_autoptr(ScTable) read = read_in_loads(teaching, loads);
    g_autoptr(ScSource) page = sc_loads_page(loads);
    g_autoptr(ScPages) pages = page ? sc_loads_pages(loads, page, NULL) : NULL;
    bool is_drawn = sc_loads_were_drawn(loads);
    g_autofree char *difference = pages && (is_drawn || teaching->op->recipe->html)
                                      ? sc_compare_with_page(pages, read)
                                      : NULL;

    teaching->proof = is_drawn ? "browser" : "markup";
    if (difference)
        sc_json_append_printf(teaching->warnings, "the recipe disagrees with the page: %s",
                              difference);
}

static bool adopt_users_recipe(ScTeaching *teaching, GError **error)
{
    const ScPlan *plan = teaching->plan;
    const ScRecipe *recipe = plan->recipe;
    g_autoptr(ScLoads) loads = sc_teaching_loads(teaching, NULL);
    bool is_pinned = plan->match || plan->runs[0].request;

    if (recipe->html && !recipe->html->fields->len)
        suggest_fields(recipe->html, loads);
    if (!(recipe->html && !recipe->html->within && !recipe->rendered && !is_pinned
              ? adopt_selectors(teaching, loads, error)
              : adopt_written_recipe(teaching, error)))
        return false;
    compare_with_page(teaching, loads);
    return true;
}

/* The same rows for both examples leave a param unproven only if the pages showed the same too. */
static bool check_rows_follow_pages(const ScTeaching *teaching, GError **error)
{
    if (teaching->run_count == 1 ||
        !sc_rows_same(teaching->reading->data[0], teaching->reading->data[1]))
        return true;

    g_autoptr(ScLoads) loads = sc_teaching_loads(teaching, NULL);
    g_autoptr(ScSource) page = sc_loads_page(loads);
    g_autoptr(ScPages) pages = page ? sc_loads_pages(loads, page, NULL) : NULL;
    g_autoptr(GPtrArray) tables = pages ? sc_propose_unaided(pages, 1) : NULL;
    const ScTable *shown = tables && tables->len ? tables->pdata[0] : NULL;

    /* A record's few values may well be equal for two things. */
    if (!shown || sc_rows_same(sc_table_rows(shown, 0), sc_table_rows(shown, 1)) ||
        (shown->is_record && sc_json_length(teaching->plan->wants) &&
         sc_rows_count(teaching->reading->data[0]) == 1))
        return true;
    sc_fail(error, SC_ERROR_INPUT,
            "nothing was saved: the two examples' pages show different rows, and the recipe gives "
            "the same for both");
    return sc_advise(
        error,
        "name a value of a row that only the first example's page shows, with --want NAME=VALUE");
}

/* An export such as CSV is learned for its rows, and can still be saved whole with --out. */
static bool is_file(const ScResponse *response)
{
    if (!response || sc_file_objection(response, NULL))
        return false;

    g_autoptr(ScAnswer) answer = sc_file_is_attachment(response) ? sc_answer_new(response) : NULL;

    return sc_file_is_binary(response) || (answer && !sc_answer_data(answer, NULL));
}

/* Returns the request for the file that the address is, or that the steps downloaded; or NULL. */
static const ScExchange *find_file(const ScTeaching *teaching)
{
    const ScCapture *capture = teaching->captures[0];
    bool has_steps = teaching->plan->trigger && teaching->plan->trigger->steps->len;

    for (guint i = 0; i < capture->exchanges->len; i++) {
        const ScExchange *request = capture->exchanges->pdata[i];
        const ScResponse *response = sc_capture_last_hop(capture, request)->response;
        bool is_meant = has_steps ? request->kind == SC_RESOURCE_DOCUMENT ||
                                        (request->kind == SC_RESOURCE_FETCH && response &&
                                         sc_file_is_attachment(response))
                                  : i == 0;

        if (is_meant && is_file(response))
            return request;
    }
    return NULL;
}

static bool adopt_file(ScTeaching *teaching, const ScExchange *request, GError **error)
{
    g_autoptr(ScRecipe) recipe = sc_recipe_new();

    recipe->format = SC_FORMAT_FILE;
    return sc_teaching_adopt_recipe(teaching, recipe, request->id, error);
}

bool sc_teaching_choose(ScTeaching *teaching, GError **error)
{
    if (teaching->plan->write)
        return adopt_written_recipe(teaching, error);

    bool wants_rows = teaching->plan->recipe || sc_json_length(teaching->plan->wants);
    const ScExchange *file = wants_rows ? NULL : find_file(teaching);

    if (file)
        return adopt_file(teaching, file, error);
    return (teaching->plan->recipe ? adopt_users_recipe(teaching, error)
                                   : sc_teaching_find_rows(teaching, error)) &&
           check_rows_follow_pages(teaching, error);
}
