/* Chooses the rows of an operation for which the user wrote no recipe: proposes tables, contrasts
 * them, leads or asks, and holds a value out. */
#include "base/text.h"
#include "base/url.h"
#include "html/document.h"
#include "learn/adopt.h"
#include "learn/captured.h"
#include "learn/choices.h"
#include "learn/extra_loads.h"
#include "learn/tables.h"
#include "proof/lead.h"
#include "repair/repair.h"
#include "store/captures.h"
#include "json/rows.h"

#define TOO_MANY_REQUESTS 429
#define SERVER_FAILURE 500
#define MAX_SHELL_BYTES 120 /* of text */
#define MAX_RUNNERS_UP 3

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

static GPtrArray *propose(const ScTeaching *teaching, const ScLoads *loads, GError **error)
{
    ScPin pin = {teaching->plan->match, teaching->plan->runs[0].request};

    return sc_loads_tables(loads, pin, error);
}

/* A row that both examples have may be a result of both, or the frame. */
static bool needs_nonsense(const ScLoads *loads, const GPtrArray *tables)
{
    const ScTable *leader = tables && tables->len ? tables->pdata[0] : NULL;

    if (!leader || !sc_loads_show(loads, leader) || loads->examples == 1)
        return leader && sc_loads_show(loads, leader);

    const ScJson *rows = sc_table_rows(leader, 0), *others = sc_table_rows(leader, 1);
    g_autoptr(GHashTable) texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (size_t i = 0; i < sc_rows_count(rows); i++)
        g_hash_table_add(texts, sc_json_to_string(sc_rows_at(rows, i)));
    for (size_t i = 0; i < sc_rows_count(others); i++) {
        g_autofree char *text = sc_json_to_string(sc_rows_at(others, i));

        if (g_hash_table_contains(texts, text))
            return !sc_rows_same(rows, others);
    }
    return false;
}

/* A page stays a shell if the site turned away one of its own scripts. */
static bool check_scripts_arrived(const ScCapture *capture, GError **error)
{
    const ScExchange *page = sc_capture_page(capture);

    for (guint i = 0; page && i < capture->exchanges->len; i++) {
        const ScExchange *exchange = capture->exchanges->pdata[i];
        int status = exchange->response ? exchange->response->status : 0;

        if (exchange->kind != SC_RESOURCE_SCRIPT ||
            (status != TOO_MANY_REQUESTS && status < SERVER_FAILURE) ||
            !sc_url_same_site(exchange->request->url, page->request->url))
            continue;

        g_autofree char *line = sc_request_line(exchange->request);

        return sc_fail(error, status == TOO_MANY_REQUESTS ? SC_ERROR_RATE : SC_ERROR_SERVER,
                       "the page stayed empty, because its script %s got HTTP %d", line, status);
    }
    return true;
}

static bool refuse_no_rows(const ScTeaching *teaching, const ScLoads *loads, GError **error)
{
    g_autoptr(ScSource) page = sc_loads_page(loads);
    g_autofree char *quote = sc_answer_quote(sc_visit_answer(&page->evidence.visits[0]));

    if (!check_scripts_arrived(teaching->captures[0], error))
        return false;
    if (teaching->captures[0]->unsettled) {
        sc_fail(
            error, SC_ERROR_TIMEOUT,
            "the page never settled: it was still changing when time ran out, and showed no rows");
        return sc_advise(error, "give a step that waits for a row, or a longer --timeout");
    }
    sc_fail(error, SC_ERROR_INPUT,
            "the page is an empty shell or a wall: it has no list and no record, and says \"%s\"",
            quote);
    if (!sc_loads_were_drawn(loads))
        return sc_advise(error, "if its scripts draw the rows, learn it with a browser, without "
                                "--max-tier 1; for a single value, give --want NAME=VALUE");
    return sc_advise(
        error,
        "check the address and the example in a browser; if the rows need a click or a sign-in, "
        "give --steps or run `sitecall login`; for a single value, give --want NAME=VALUE");
}

/* Whether the page never came to show any rows, whichever values are wanted. */
static bool shows_nothing(const ScTeaching *teaching)
{
    g_autoptr(ScLoads) loads = sc_teaching_loads(teaching, NULL);
    g_autoptr(ScSource) page = sc_loads_page(loads);
    const ScDocument *document =
        page ? sc_answer_document(sc_visit_answer(&page->evidence.visits[0]), NULL) : NULL;
    const ScNode *body = document ? sc_node_find(sc_document_visible(document), "body") : NULL;

    if (!body || teaching->captures[0]->unsettled)
        return body != NULL;

    g_autoptr(GPtrArray) tables =
        body->text_length < MAX_SHELL_BYTES ? propose(teaching, loads, NULL) : NULL;

    return tables && !tables->len;
}

static GPtrArray *propose_contrasted(ScTeaching *teaching, ScLoads *loads, GError **error)
{
    const ScPlan *plan = teaching->plan;
    g_autoptr(GError) failure = NULL;

    if (!sc_json_length(plan->wants) && !plan->runs[0].request &&
        !check_data_arrived(teaching, error))
        return NULL;

    g_autoptr(GPtrArray) tables = propose(teaching, loads, &failure);

    /* If the data never arrived or the page stayed empty, that explains a missing value better. */
    if (!tables) {
        if (check_data_arrived(teaching, error) &&
            (!shows_nothing(teaching) || refuse_no_rows(teaching, loads, error)))
            g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    return needs_nonsense(loads, tables) && sc_teaching_load_nonsense(teaching, loads)
               ? propose(teaching, loads, error)
               : g_steal_pointer(&tables);
}

static void ask(ScTeaching *teaching, const GPtrArray *choices, GError **error)
{
    const ScPlan *plan = teaching->plan;

    if (teaching->nonsense && !teaching->nonsense_capture)
        teaching->nonsense_capture = sc_captures_save(teaching->store, teaching->nonsense, NULL);
    if (teaching->ran_page)
        sc_choices_remember(teaching->runtime, plan, teaching->nonsense_capture);
    teaching->choices = sc_choices_to_json(choices);
    if (plan->choice)
        sc_fail(error, SC_ERROR_INPUT, "there is no choice %d: the page has %u", plan->choice,
                choices->len);
    else
        sc_fail(error, SC_ERROR_INPUT,
                "nothing was saved: the page has %u sets of rows, and none is clearly the one that "
                "is meant",
                choices->len);
    sc_advise(error, "run the same command again with --choose N for one of the choices%s",
              sc_json_length(plan->wants)
                  ? ""
                  : ", or with --want NAME=VALUE for a value in one of your rows");
}

static const ScTable *lead_or_ask(ScTeaching *teaching, const GPtrArray *tables, GError **error)
{
    const ScPlan *plan = teaching->plan;
    g_autoptr(GPtrArray) choices = sc_lead_choices(tables, sc_json_length(plan->wants) > 0);

    if (plan->choice ? (guint)plan->choice <= choices->len : choices->len == 1)
        return choices->pdata[MAX(plan->choice, 1) - 1];
    ask(teaching, choices, error);
    return NULL;
}

static void list_runners_up(ScTeaching *teaching, const ScLoads *loads, const GPtrArray *tables,
                            const ScTable *chosen)
{
    for (guint i = 0; i < tables->len && sc_json_length(teaching->alternatives) < MAX_RUNNERS_UP;
         i++) {
        const ScTable *table = tables->pdata[i];

        if (table->is_part || !sc_rows_count(sc_table_rows(table, 0)) ||
            sc_tables_agree(chosen, table) ||
            (table->is_record && !chosen->is_record && 2 * table->score < chosen->score))
            continue;

        const ScExchange *request = sc_loads_request(loads, table, 0);
        ScJson *entry = sc_json_append_object(teaching->alternatives);
        g_autoptr(ScRecipe) recipe = sc_table_recipe(table);
        g_autoptr(ScJson) described = sc_table_to_json(table);
        g_autofree char *line = sc_request_line(request->request);
        g_autofree char *flags = sc_recipe_to_flags(recipe);
        g_autofree char *pick = sc_loads_drew(loads, table)
                                    ? g_strdup("")
                                    : g_strdup_printf("--pick-request %d ", request->id);

        sc_json_set_string(entry, "source",
                           sc_loads_drew(loads, table) ? "rendered"
                                                       : sc_format_name(recipe->format));
        sc_json_set_string(entry, "request", line);
        sc_json_merge_keys(entry, described,
                           (const char *const[]){"items", "count", "sample", NULL});
        sc_json_set_printf(entry, "flags", "--from %s %s%s", teaching->plan->runs[0].capture, pick,
                           flags);
    }
}

/* The held-out page is evidence too: the chosen rows are found again, with selectors that suit it
 * as well. Returns NULL if they are not among the tables. */
static const ScTable *find_again(const GPtrArray *tables, const ScTable *chosen)
{
    for (guint i = 0; i < tables->len; i++) {
        const ScTable *table = tables->pdata[i];

        if (!table->recipe->html == !chosen->recipe->html && sc_tables_agree(chosen, table) &&
            sc_rows_count(sc_table_rows(table, 1)) >= sc_rows_count(sc_table_rows(chosen, 1)))
            return table;
    }
    return NULL;
}

/* Returns the list of which each example had one row, where the held-out value found several. */
static const ScTable *find_widened(const GPtrArray *tables, const ScLoads *loads)
{
    for (guint i = 0; i < tables->len; i++) {
        const ScTable *table = tables->pdata[i];

        if (table->recipe->html && sc_rows_count(sc_table_rows(table, 0)) == 1 &&
            sc_rows_count(sc_table_rows(table, loads->examples - 1)) == 1 &&
            sc_rows_count(sc_table_rows(table, loads->examples)) > 1)
            return table;
    }
    return NULL;
}

static bool adopt_chosen(ScTeaching *teaching, ScLoads *loads, const ScTable *chosen,
                         GError **error)
{
    if (!sc_loads_show(loads, chosen) || !sc_teaching_load_held_out(teaching, loads, chosen))
        return sc_teaching_adopt_table(teaching, loads, chosen, error);

    g_autoptr(ScSource) page = sc_loads_page(loads);
    g_autoptr(GPtrArray) tables = propose(teaching, loads, NULL);
    const ScTable *again = tables ? find_again(tables, chosen) : NULL;
    const ScTable *widened = tables && chosen->is_record ? find_widened(tables, loads) : NULL;

    if (widened) {
        teaching->saw_single_results = false;
        again = widened;
    }

    sc_evidence_read(&page->evidence, (ScTable *)chosen);
    return sc_teaching_adopt_table(teaching, loads, again ? again : chosen, error);
}

bool sc_teaching_find_rows(ScTeaching *teaching, GError **error)
{
    g_autoptr(ScLoads) loads = sc_teaching_loads(teaching, teaching->plan->wants);
    g_autoptr(GPtrArray) tables = propose_contrasted(teaching, loads, error);
    g_autoptr(ScSource) page = sc_loads_page(loads);

    if (!tables)
        return false;
    /* An answer with no structure, such as plain text, is given whole. */
    if (!tables->len)
        return page ? refuse_no_rows(teaching, loads, error)
                    : sc_teaching_adopt_recipe(teaching, NULL, teaching->plan->runs[0].request,
                                               error);

    const ScTable *chosen = lead_or_ask(teaching, tables, error);

    if (!chosen)
        return false;
    list_runners_up(teaching, loads, tables, chosen);
    teaching->proposed_recipe = true;
    teaching->saw_single_results =
        chosen->is_record && chosen->recipe->html && !teaching->plan->one_record;
    return adopt_chosen(teaching, loads, chosen, error);
}
