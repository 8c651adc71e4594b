#include "heal/data_source.h"

#include "base/names.h"
#include "extract/extract.h"
#include "extract/pick.h"
#include "extract/shape.h"
#include "proof/align.h"
#include "template/match.h"
#include "template/trigger.h"

#define MAX_ANSWERS_SEARCHED 40
#define AS_TEXT "~(.+)"

/* One run cannot show where a request takes an argument that the page was not given. */
static bool page_takes_every_param(const ScOperation *op, const ScJson *arguments)
{
    g_auto(GStrv) holes = sc_trigger_hole_names(op->trigger);

    for (guint i = 0; i < op->params->len; i++) {
        const char *name = ((const ScParam *)op->params->pdata[i])->name;

        if (!g_strv_contains((const char *const *)holes, name) || !sc_json_get(arguments, name))
            return false;
    }
    return !op->paging;
}

/* Returns a recipe that gives the shown rows from the answer, under the same names, or NULL. */
static ScRecipe *recipe_reading(const ScJson *rows, const ScJson *whole_row, ScAnswer *answer)
{
    g_auto(ScLoneVisit) lone = sc_lone_visit(answer, whole_row);
    g_autoptr(ScTable) shown = sc_table_new(SC_FORMAT_HTML, "");

    for (size_t i = 0; i < sc_json_length(whole_row); i++) {
        if (!sc_json_string(sc_json_at(whole_row, i)))
            return NULL;
        sc_table_add_column(shown, sc_json_key_at(whole_row, i), "");
    }
    g_ptr_array_add(shown->rows, sc_json_ref(rows));
    g_ptr_array_add(shown->answers, NULL);

    g_autoptr(ScTable) aligned = shown->columns->len ? sc_align_data(shown, &lone.evidence) : NULL;

    return aligned ? sc_table_recipe(aligned) : NULL;
}

/* The fields read from a page were all text, and the operation's users rely on that. */
static void keep_numbers_as_text(ScRecipe *recipe, ScAnswer *answer)
{
    g_autoptr(ScJson) rows = sc_extract_data(recipe, answer, NULL, NULL);

    for (char **entry = recipe->pick; entry && *entry; entry++) {
        g_autofree char *name = sc_pick_entry_name(*entry);
        g_autofree char *path = sc_pick_entry_path(*entry);

        if (sc_json_is(sc_json_get(sc_json_at(rows, 0), name), SC_JSON_NUMBER)) {
            g_free(*entry);
            *entry = g_strconcat(name, "=", path, AS_TEXT, NULL);
        }
    }
}

static bool gives_rows(const ScRecipe *recipe, const ScExchange *exchange, const ScJson *rows)
{
    g_autoptr(ScAnswer) answer =
        exchange && exchange->response ? sc_answer_new(exchange->response) : NULL;
    g_autoptr(ScJson) found = answer ? sc_extract_data(recipe, answer, NULL, NULL) : NULL;

    return found && sc_json_equal(found, rows);
}

/* Returns a row that has every field that the operation names, or NULL. */
static const ScJson *whole_row(const ScOperation *op, const ScJson *rows)
{
    g_auto(GStrv) names = sc_recipe_field_names(op->recipe);

    for (size_t i = 0; i < sc_json_length(rows); i++) {
        if (sc_json_length(sc_json_at(rows, i)) >= g_strv_length(names))
            return sc_json_at(rows, i);
    }
    return NULL;
}

/* Returns a copy of the operation that matches this exchange and reads the rows from it, or NULL if
 * the rows are not there. */
static ScOperation *point_at(const ScOperation *op, const ScExchange *exchange, const ScJson *rows)
{
    g_autoptr(ScAnswer) answer = sc_answer_new(exchange->response);
    g_autoptr(ScRecipe) recipe = recipe_reading(rows, whole_row(op, rows), answer);

    if (!recipe)
        return NULL;
    keep_numbers_as_text(recipe, answer);
    if (!gives_rows(recipe, exchange, rows))
        return NULL;
    recipe->shape = sc_shape_learn(recipe, answer);
    for (char **filter = op->recipe->where; filter && *filter; filter++)
        sc_strv_add(&recipe->where, *filter);
    recipe->required = g_strdupv(op->recipe->required);
    recipe->key = g_strdup(op->recipe->key);

    ScOperation *pointed = sc_operation_copy(op);

    sc_recipe_free(pointed->recipe);
    pointed->recipe = g_steal_pointer(&recipe);
    sc_match_free(pointed->match);
    pointed->match = sc_match_from_request(exchange->request, NULL);
    return pointed;
}

static bool may_hold_data(const ScExchange *exchange)
{
    return exchange->response && exchange->response->status < 300 && !exchange->body_missing &&
           (exchange->kind == SC_RESOURCE_DOCUMENT || exchange->kind == SC_RESOURCE_FETCH);
}

ScLearned *sc_data_source_learn(const ScOperation *op, const ScCapture *capture,
                                const ScJson *arguments, const ScJson *rows)
{
    guint searched = 0;

    if (!page_takes_every_param(op, arguments))
        return NULL;
    for (guint i = 0; i < capture->exchanges->len && searched < MAX_ANSWERS_SEARCHED; i++) {
        const ScExchange *exchange = capture->exchanges->pdata[i];

        if (!may_hold_data(exchange))
            continue;
        searched++;

        g_autoptr(ScOperation) pointed = point_at(op, exchange, rows);
        g_autoptr(ScLearned) learned =
            pointed ? sc_relearn(pointed, capture, arguments, NULL) : NULL;

        if (!learned || !gives_rows(pointed->recipe, learned->answers[0], rows))
            continue;

        ScOperation *found = learned->operation;

        sc_match_free(found->match);
        found->match = sc_match_from_request(found->request, found->slots);
        return g_steal_pointer(&learned);
    }
    return NULL;
}
