/* Finds the fields of a detail page again. For each field it tries the old spec, every element that
 * shows the example's value, and every element after the field's old label. */
#include <string.h>

#include "base/text.h"
#include "html/field.h"
#include "repair/bag.h"
#include "repair/page.h"
#include "repair/traits.h"
#include "selector/text_index.h"
#include "table/record.h"

#define MAX_PLACES 24
#define MIN_TELLING_BYTES 8
#define MIN_LIKENESS 0.5
#define CLEAR_LEAD 0.5

/* What counts for a place. A telling value, the label or the old spec is enough alone. */
#define MIN_SCORE 2.0
#define WEIGHT_TELLING_VALUE 2.0
#define WEIGHT_SHORT_VALUE 1.0
#define WEIGHT_LABEL 2.0
#define WEIGHT_NAME 1.0
#define WEIGHT_SAME_SPEC 2.0
#define WEIGHT_TAG 0.6
#define WEIGHT_PROMINENCE 0.6

/* The search for one field. */
typedef struct {
    const ScLayout *layout;
    const GPtrArray *rows; /* the body alone */
    const ScField *field;
    const ScJson *learned;
    char *spec, *value; /* of the best place so far */
    double score, rival_score;
} Hunt;

static double score_place(const Hunt *hunt, const ScJson *now, const char *spec, const ScNode *node)
{
    const ScJson *traits = sc_json_get(hunt->learned, "traits");
    const ScJson *samples = sc_json_get(traits, "samples");
    const char *label = sc_json_get_string(hunt->learned, "label");
    bool is_same = sc_json_equal(samples, sc_json_get(sc_json_get(now, "traits"), "samples"));
    bool is_telling = strlen(sc_json_string(sc_json_at(samples, 0))) >= MIN_TELLING_BYTES;
    g_autoptr(ScJson) names = sc_json_copy(sc_json_get(hunt->learned, "names"));

    if (!is_same && sc_traits_likeness(traits, sc_json_get(now, "traits")) < MIN_LIKENESS)
        return 0;
    sc_bag_add(names, hunt->field->name, -1);
    return is_same * (is_telling ? WEIGHT_TELLING_VALUE : WEIGHT_SHORT_VALUE) +
           WEIGHT_LABEL *
               (label && sc_text_equal_ascii_case(label, sc_json_get_string(now, "label"))) +
           WEIGHT_NAME * sc_bags_meet(names, sc_json_get(now, "names")) +
           WEIGHT_SAME_SPEC * (sc_text_equal(spec, hunt->field->spec) && !strstr(spec, ":nth-")) +
           WEIGHT_TAG * sc_text_equal(node->name, sc_json_get_string(hunt->learned, "tag")) +
           WEIGHT_PROMINENCE * sc_facts(hunt->layout, node)->prominence;
}

/* Keeps the spec if it scores best so far. One that reads the same value as the best is no
 * rival. */
static void try_spec(Hunt *hunt, const char *spec)
{
    g_autoptr(ScJson) now = spec ? sc_page_column_profile(spec, hunt->rows, hunt->layout) : NULL;

    if (!now)
        return;

    g_autoptr(ScHtmlField) field = sc_html_field_parse(spec, NULL);
    g_autofree char *value = sc_html_field_read(field, hunt->layout->body);
    double score = score_place(hunt, now, spec, sc_html_field_find(field, hunt->layout->body));

    if (!sc_text_equal(value, hunt->value))
        hunt->rival_score = MAX(hunt->rival_score, MIN(score, hunt->score));
    if (score <= hunt->score)
        return;
    g_free(hunt->spec);
    g_free(hunt->value);
    hunt->spec = g_strdup(spec);
    hunt->value = g_steal_pointer(&value);
    hunt->score = score;
}

static void try_node(Hunt *hunt, const ScNode *node, const char *attribute)
{
    g_autofree char *spec = node ? sc_record_spec(hunt->layout, node, attribute, NULL) : NULL;

    try_spec(hunt, spec);
}

static void try_places(Hunt *hunt, const ScTextIndex *index)
{
    g_autoptr(ScHtmlField) old = sc_html_field_parse(hunt->field->spec, NULL);
    const char *attribute = sc_html_field_attribute(old);
    const char *label = sc_json_get_string(hunt->learned, "label");
    const char *value = sc_json_get_string(hunt->learned, "value");

    try_spec(hunt, hunt->field->spec);
    if (!value || sc_html_field_is_list(old))
        return;

    g_autoptr(GArray) hits = attribute ? sc_find_attribute_value(hunt->layout->body, value)
                                       : sc_text_index_find(index, value, true);
    g_autoptr(GArray) labels = label && !attribute ? sc_text_index_find(index, label, true) : NULL;

    for (guint i = 0; i < MIN(hits->len, MAX_PLACES); i++) {
        const ScHit *hit = &g_array_index(hits, ScHit, i);

        if (hit->is_exact)
            try_node(hunt, hit->node, hit->attribute);
    }
    for (guint i = 0; labels && i < MIN(labels->len, MAX_PLACES); i++) {
        const ScNode *caption = sc_text_wrapper(g_array_index(labels, ScHit, i).node, NULL);

        try_node(hunt, sc_node_next_sibling(caption), NULL);
    }
}

void sc_page_repair_record(ScRepair *repair, const ScJson *profile, const ScRecipe *recipe,
                           const ScLayout *layout)
{
    const ScJson *columns = sc_json_get(sc_json_get(profile, "page"), "columns");
    g_autoptr(ScTextIndex) index = sc_text_index_new(layout->body);
    g_autoptr(GPtrArray) rows = sc_nodes_of_one(layout->body);
    g_autoptr(GPtrArray) specs = g_ptr_array_new_with_free_func(g_free);
    bool found_any = false;

    for (guint i = 0; i < recipe->html->fields->len; i++) {
        const ScField *field = recipe->html->fields->pdata[i];
        Hunt hunt = {layout, rows, field, sc_json_get(columns, field->name)};

        if (hunt.learned)
            try_places(&hunt, index);
        if (hunt.learned && !repair->doubt &&
            (hunt.score < MIN_SCORE || hunt.score - hunt.rival_score < CLEAR_LEAD))
            repair->doubt =
                g_strdup_printf("the field \"%s\" has no clear counterpart", field->name);
        found_any |= hunt.spec != NULL;
        g_ptr_array_add(specs, hunt.spec ? hunt.spec : g_strdup(field->spec));
        g_free(hunt.value);
    }
    if (found_any)
        repair->recipe = sc_page_recipe_with(recipe, "body", specs, layout);
}
