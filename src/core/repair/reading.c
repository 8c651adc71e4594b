#include "repair/reading.h"

#include "base/text.h"
#include "extract/page_rows.h"
#include "extract/pick.h"
#include "proof/hidden.h"
#include "repair/looks.h"

static void offer_free(void *pointer)
{
    ScOffer *offer = pointer;

    g_free(offer->spec);
    g_ptr_array_unref(offer->texts);
    sc_json_unref(offer->looks);
    g_free(offer);
}

static void reading_free(void *pointer)
{
    ScRowReading *reading = pointer;

    sc_table_free(reading->table);
    g_ptr_array_unref(reading->offers);
    sc_json_unref(reading->looks);
    sc_group_free(reading->group);
    g_free(reading);
}

/* A changed page may have begun to strike values out, or to draw rows that nobody sees. */
static char *find_hidden(const ScRecipe *recipe, const ScEvidence *evidence)
{
    const ScHtmlRecipe *html = recipe->html;

    if (!evidence || (html && (html->hidden || html->within)))
        return g_strdup(html ? html->hidden : NULL);
    return recipe->rendered ? sc_hidden_when_drawn(evidence) : sc_hidden_by_markup(evidence);
}

ScRowSurvey *sc_survey_new(const ScRecipe *recipe, ScAnswer *answer, const ScEvidence *evidence)
{
    ScRowSurvey *survey = g_new(ScRowSurvey, 1);
    const char *within = recipe->html ? recipe->html->within : NULL;

    *survey = (ScRowSurvey){answer, recipe, sc_lone_visit(answer, NULL),
                            .readings = g_ptr_array_new_with_free_func(reading_free)};
    if (!within &&
        ((!recipe->html && !recipe->embedded) || sc_answer_kind(answer) != SC_ANSWER_HTML))
        return survey;

    g_autofree char *hidden = find_hidden(recipe, evidence);

    survey->pages =
        sc_pages_new(evidence ? evidence : &survey->lone.evidence, hidden, within, NULL);
    return survey;
}

void sc_survey_free(ScRowSurvey *survey)
{
    if (!survey)
        return;
    g_ptr_array_unref(survey->readings);
    g_clear_pointer(&survey->branches, g_ptr_array_unref);
    sc_pages_free(survey->pages);
    sc_lone_visit_clear(&survey->lone);
    g_free(survey);
}

ScRowReading *sc_survey_add_reading(ScRowSurvey *survey, ScTable *table, guint count)
{
    ScRowReading *reading = g_new(ScRowReading, 1);

    *reading = (ScRowReading){table, g_ptr_array_new_with_free_func(offer_free), count,
                              sc_json_new_object()};
    if (table->is_record)
        sc_json_set_boolean(reading->looks, "isRecord", true);
    g_ptr_array_add(survey->readings, reading);
    return reading;
}

ScOffer *sc_reading_find(const ScRowReading *reading, const char *spec)
{
    for (guint i = 0; i < reading->offers->len; i++) {
        if (sc_text_equal(((const ScOffer *)reading->offers->pdata[i])->spec, spec))
            return reading->offers->pdata[i];
    }
    return NULL;
}

ScOffer *sc_reading_offer(ScRowReading *reading, const char *spec, GPtrArray *texts)
{
    ScJson *looks = sc_reading_find(reading, spec) ? NULL : sc_looks_measure(texts);

    if (!looks) {
        g_ptr_array_unref(texts);
        return NULL;
    }

    ScOffer *offer = g_new(ScOffer, 1);

    *offer = (ScOffer){g_strdup(spec), texts, looks};
    g_ptr_array_add(reading->offers, offer);
    return offer;
}

bool sc_readings_overlap(const ScRowReading *one, const ScRowReading *other)
{
    if (one->group && other->group)
        return sc_groups_overlap(one->group, other->group);
    return one->branch && other->branch &&
           (sc_branch_contains(one->branch, other->branch) ||
            sc_branch_contains(other->branch, one->branch));
}

ScTable *sc_recipe_columns(const ScRecipe *recipe)
{
    ScTable *table = sc_table_new(recipe->format, "");

    for (guint i = 0; recipe->html && i < recipe->html->fields->len; i++) {
        const ScField *field = recipe->html->fields->pdata[i];

        if (!strstr(field->name, SC_RECORD_FIELD_MARK))
            sc_table_add_column(table, field->name, field->spec);
    }
    for (char **entry = recipe->pick; !recipe->html && entry && *entry; entry++) {
        g_autofree char *name = sc_pick_entry_name(*entry);
        g_autofree char *path = sc_pick_entry_path(*entry);
        const char *regex = sc_pick_entry_regex(*entry);
        g_autofree char *spec = g_strconcat(path, regex ? "~" : NULL, regex, NULL);

        sc_table_add_column(table, name, spec);
    }
    return table;
}

ScRowReading *sc_survey_read_recipe(ScRowSurvey *survey)
{
    if (survey->recipe->format != SC_FORMAT_HTML)
        return sc_data_read_recipe(survey);
    return survey->recipe->html ? sc_page_read_recipe(survey) : NULL;
}

bool sc_reading_is_beside(const ScJson *learned, const ScRowReading *reading)
{
    bool has_new_heading = sc_json_get(reading->looks, "subheading") &&
                           !sc_json_get(learned, "subheading") &&
                           !sc_digests_meet(sc_json_get_string(learned, "heading"),
                                            sc_json_get_string(reading->looks, "subheading"));

    return has_new_heading ||
           (sc_json_get(reading->looks, "isAside") && !sc_json_get(learned, "isAside"));
}

bool sc_offers_are_nested(const ScOffer *one, const ScOffer *other)
{
    return one->node && other->node &&
           (sc_node_contains(one->node, other->node) || sc_node_contains(other->node, one->node));
}
