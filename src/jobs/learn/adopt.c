#include "learn/adopt.h"

#include "base/text.h"
#include "extract/extract.h"
#include "extract/where.h"
#include "learn/captured.h"
#include "learn/extra_loads.h"
#include "learn/tables.h"
#include "proof/align.h"
#include "spec/params.h"
#include "template/match.h"
#include "template/place.h"
#include "template/sent.h"
#include "template/slots.h"
#include "json/rows.h"

static ScPin pin_of(const ScTeaching *teaching)
{
    return (ScPin){teaching->plan->match, teaching->plan->runs[0].request};
}

ScLoads *sc_teaching_loads(const ScTeaching *teaching, const ScJson *wants)
{
    ScLoads *loads = sc_loads_new(wants, teaching->plan->one_record);

    for (guint i = 0; i < teaching->run_count; i++) {
        const ScJson *examples = teaching->plan->runs[i].examples;

        sc_loads_add(loads, sc_load_new(teaching->captures[i], examples), true);
    }
    return loads;
}

/* The rows of a search that fills up are those of the last answer, which a call has to wait for. */
static bool wait_until_finished(const ScLoads *loads, const ScTable *table, ScRecipe *recipe,
                                GError **error)
{
    for (guint i = 0; i < loads->examples && !recipe->until; i++) {
        g_autoptr(GPtrArray) earlier = sc_loads_earlier_answers(loads, table, i);
        g_autoptr(ScJson) first = earlier->len ? sc_extract_data(recipe, earlier->pdata[0],
                                                                 sc_loads_arguments(loads, i), NULL)
                                               : NULL;

        if (!earlier->len || sc_rows_count(first) >= sc_rows_count(sc_table_rows(table, i)))
            continue;
        recipe->until = sc_align_finished_test(table, i, earlier);
        if (!recipe->until)
            return sc_fail(error, SC_ERROR_INPUT,
                           "the page asks again until its rows are all there, and no answer says "
                           "when that is");
    }
    return true;
}

static bool follows_arguments(const ScOperation *op, const ScLoads *loads, const ScTable *table)
{
    for (guint i = 0; i < loads->list->len; i++) {
        const ScExchange *sent = sc_loads_request(loads, table, i);
        g_autoptr(ScJson) arguments =
            sc_params_bind(op->params, sc_loads_arguments(loads, i), NULL);

        if (sent && arguments && (i >= loads->examples || op->slots->len) &&
            !sc_request_carries(sent->request, op, arguments))
            return false;
    }
    return true;
}

static void set_transforms(ScOperation *op, ScTransform from, ScTransform to)
{
    for (guint i = 0; i < op->slots->len; i++) {
        ScSlot *slot = op->slots->pdata[i];

        if (slot->source == SC_SLOT_PARAM && slot->transform == from && !sc_place_is_echo(slot->at))
            slot->transform = to;
    }
}

/* Compares what the page sent for each held-out value with what the template builds. Examples in
 * lower case and of one word cannot show that the page respells a value, so that is tried too. */
static bool check_held_out_requests(ScReading *reading, const ScLoads *loads, const ScTable *table,
                                    GError **error)
{
    static const ScTransform respellings[] = {SC_TRANSFORM_LOWER, SC_TRANSFORM_UNDERSCORES,
                                              SC_TRANSFORM_SLUG};
    ScOperation *op = reading->learned->operation;

    if (loads->list->len == loads->examples || op->recipe->rendered ||
        follows_arguments(op, loads, table))
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(respellings); i++) {
        g_autoptr(ScOperation) respelling = sc_operation_copy(op);

        set_transforms(respelling, SC_TRANSFORM_NONE, respellings[i]);
        if (follows_arguments(respelling, loads, table)) {
            set_transforms(op, SC_TRANSFORM_NONE, respellings[i]);
            return true;
        }
    }

    g_autofree char *value = sc_json_to_string(sc_loads_arguments(loads, loads->examples));

    return sc_fail(error, SC_ERROR_INPUT, "the page rewrites a value such as %s before it sends it",
                   value);
}

/* The learner trusts a request that is picked for it, even one that has a value only in its
 * Referer. So with no second run to show that the value matters, the request has to carry it. */
static bool check_carried(const ScTeaching *teaching, const ScReading *reading, GError **error)
{
    const ScOperation *op = reading->learned->operation;
    g_auto(GStrv) filtered = sc_where_params((const char *const *)op->recipe->where);

    for (guint i = 0; teaching->run_count == 1 && !op->recipe->rendered &&
                      !teaching->plan->runs[0].request && i < op->params->len;
         i++) {
        const char *name = ((const ScParam *)op->params->pdata[i])->name;
        g_autofree char *line = sc_request_line(op->request);

        if (!sc_operation_sends(op, name) &&
            !g_strv_contains((const char *const *)filtered, name)) {
            sc_fail(error, SC_ERROR_INPUT,
                    "%s holds the rows, but does not carry every example value", line);
            return sc_advise(
                error, "give a second example, or --where if the page filters the rows itself");
        }
    }
    return true;
}

/* A request that left before a value was typed holds that value by chance, as one that lists every
 * row's name does. */
static bool check_sent_after_typing(const ScTeaching *teaching, const ScReading *reading,
                                    const ScExchange *sent, GError **error)
{
    const ScOperation *op = reading->learned->operation;

    for (guint i = 0; teaching->ran_page && sent && sent->step < 0 && i < op->params->len; i++) {
        const char *name = ((const ScParam *)op->params->pdata[i])->name;
        g_autofree char *hole = g_strdup_printf("{%s}", name);

        if (!op->recipe->rendered && op->trigger->steps->len && sc_operation_sends(op, name) &&
            !strstr(op->trigger->url, hole) && sc_json_get(teaching->plan->runs[0].examples, name))
            return sc_fail(error, SC_ERROR_INPUT,
                           "the request with these rows left before the steps gave the page %s",
                           name);
    }
    return true;
}

static void note_held_out(ScTeaching *teaching, const ScLoads *loads, const ScTable *table)
{
    sc_json_unref(teaching->held_out);
    teaching->held_out = sc_json_new_array();
    for (guint i = loads->examples; i < loads->list->len; i++) {
        ScJson *entry = sc_table_rows(table, i) ? sc_json_append_object(teaching->held_out) : NULL;

        if (entry) {
            sc_json_set(entry, "arguments", sc_loads_arguments(loads, i));
            sc_json_set(entry, "rows", sc_table_rows(table, i));
        }
    }
}

/* A "please wait" page is what a call gets for its request, and it leads on to the rows. */
static bool start_at_refresh(const ScLoads *loads, int requests[SC_MAX_RUNS])
{
    int waiting[SC_MAX_RUNS] = {0};

    for (guint i = 0; i < loads->examples; i++) {
        const ScExchange *page = sc_capture_page(sc_loads_capture(loads, i));
        const ScExchange *before = sc_capture_refreshing_page(sc_loads_capture(loads, i));

        if (!before || !page || page->id != requests[i])
            return false;
        waiting[i] = before->id;
    }
    memcpy(requests, waiting, sizeof waiting);
    return true;
}

static bool adopt(ScTeaching *teaching, const ScLoads *loads, const ScTable *table, GError **error)
{
    g_autoptr(ScRecipe) recipe = sc_table_recipe(table);
    int requests[SC_MAX_RUNS] = {0};

    for (guint i = 0; i < loads->examples; i++) {
        const ScExchange *request = sc_loads_request(loads, table, i);

        requests[i] = i && teaching->plan->runs[i].request ? teaching->plan->runs[i].request
                      : request                            ? request->id
                                                           : 0;
    }
    recipe->rendered = sc_loads_drew(loads, table);
    if (!recipe->rendered) {
        const ScCapture *first = sc_loads_capture(loads, 0);

        if (requests[0] == (sc_capture_page(first) ? sc_capture_page(first)->id : 0))
            recipe->charset = g_strdup(sc_capture_guessed_charset(first, table->answers->pdata[0]));
        recipe->follows_refresh = start_at_refresh(loads, requests);
        if (!wait_until_finished(loads, table, recipe, error))
            return false;
    }

    g_autoptr(ScReading) reading = sc_reading_new(teaching, recipe, requests, error);

    if (!reading || !check_carried(teaching, reading, error) ||
        !check_sent_after_typing(teaching, reading, sc_loads_request(loads, table, 0), error) ||
        (!recipe->follows_refresh && !check_held_out_requests(reading, loads, table, error)))
        return false;
    sc_teaching_adopt(teaching, g_steal_pointer(&reading));
    note_held_out(teaching, loads, table);
    return true;
}

/* A filter that fits the examples is tried on more values, and the sources are aligned again. */
static GPtrArray *align_sources(ScTeaching *teaching, ScLoads *loads, const ScTable *shown)
{
    g_autoptr(GPtrArray) tables = sc_loads_align(loads, pin_of(teaching), shown);

    if (!tables->len || !sc_teaching_load_filter_tests(teaching, loads, tables->pdata[0]))
        return g_steal_pointer(&tables);

    g_autoptr(ScSource) page = sc_loads_page(loads);

    sc_evidence_read(&page->evidence, (ScTable *)shown);
    return sc_loads_align(loads, pin_of(teaching), shown);
}

bool sc_teaching_adopt_source(ScTeaching *teaching, ScLoads *loads, const ScTable *shown,
                              GError **error)
{
    g_autoptr(GPtrArray) tables = align_sources(teaching, loads, shown);
    g_autoptr(GError) failure = NULL;

    for (guint i = 0; i < tables->len; i++) {
        if (adopt(teaching, loads, tables->pdata[i], failure ? NULL : &failure))
            return true;
    }
    if (failure)
        g_propagate_error(error, g_steal_pointer(&failure));
    else
        sc_fail(error, SC_ERROR_DRIFT,
                "no answer to a request of the page has the rows as they are shown, in number, "
                "order and text");
    return false;
}

/* Other failures than these say that the site could not be asked, or that a request may act. */
static bool leaves_drawn_page(const ScTeaching *teaching, const ScLoads *loads,
                              const ScTable *table, const GError *failure)
{
    const ScPlan *plan = teaching->plan;
    ScClass class = sc_error_class(failure);

    return (class == SC_CLASS_INPUT || class == SC_CLASS_DRIFT) && !plan->runs[0].request &&
           table->columns->len >= sc_json_length(plan->wants) &&
           (!plan->match ||
            sc_match_request(plan->match, sc_loads_request(loads, table, 0)->request) ||
            sc_loads_were_drawn(loads));
}

bool sc_teaching_adopt_table(ScTeaching *teaching, ScLoads *loads, const ScTable *table,
                             GError **error)
{
    g_autoptr(GError) failure = NULL;
    bool is_shown = sc_loads_show(loads, table);

    teaching->proof = is_shown && sc_loads_were_drawn(loads) ? "browser" : "markup";
    if (!is_shown)
        return adopt(teaching, loads, table, error);
    if (sc_teaching_adopt_source(teaching, loads, table, &failure))
        return true;
    if (!leaves_drawn_page(teaching, loads, table, failure) ||
        (!sc_loads_were_drawn(loads) && sc_error_class(failure) != SC_CLASS_DRIFT)) {
        failure->code = failure->code == SC_ERROR_DRIFT ? SC_ERROR_INPUT : failure->code;
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    g_free(teaching->why_drawn);
    teaching->why_drawn = g_strdup(failure->message);
    return adopt(teaching, loads, table, error);
}
