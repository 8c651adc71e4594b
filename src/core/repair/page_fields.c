/* Finds each field of a recipe again in a group's rows.
 *
 * Every column of the first rows is an option for every field. An option scores for the recorded
 * values that it holds, for values of a like kind, and for like words, names and place. The best is
 * trusted only if it is good enough and clearly ahead of the second. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "html/field.h"
#include "html/selector.h"
#include "repair/bag.h"
#include "repair/page.h"
#include "repair/traits.h"
#include "selector/column.h"
#include "selector/sort.h"

#define SAMPLE_ROWS 12
#define MAX_ROWS_READ 60
#define MAX_ROWS_EXPLORED 3
#define MAX_OPTIONS 48
#define MAX_NODES_EXPLORED 400

#define RECURS 0.4 /* the share of the recorded values that settles the matter */
#define MIN_LIKENESS 0.5
#define MIN_COVER_RATIO 0.6
#define CLEAR_LEAD 0.12
#define IDENTIFYING 0.7

/* What counts for a column, beside the likeness of its values, which counts 1. */
#define WEIGHT_RECURRENCE 2.0
#define WEIGHT_WORDS 0.4
#define WEIGHT_NAMES 0.5
#define WEIGHT_MEANING 0.25
#define WEIGHT_SAME_SPEC 0.2
#define WEIGHT_ROLE 0.15 /* each, for being a link and being a heading */
#define WEIGHT_PLACE 0.1
#define WEIGHT_COVER 0.5

typedef struct {
    char *spec;
    GPtrArray *values;
    ScJson *column;
    double score, likeness, recurrence, wording;
    bool is_named;
    bool is_misnamed; /* its names say that it is another thing */
} Option;

static void option_free(void *pointer)
{
    Option *option = pointer;

    g_free(option->spec);
    g_ptr_array_unref(option->values);
    sc_json_unref(option->column);
    g_free(option);
}

/* Returns a field spec of the selector, with the `all:` and `@attribute` of the old spec. */
static char *with_selector(const char *old_spec, const char *css)
{
    g_autoptr(ScHtmlField) field = sc_html_field_parse(old_spec, NULL);
    const char *attribute = sc_html_field_attribute(field);

    return g_strconcat(sc_html_field_is_list(field) ? "all:" : "", css, attribute ? "@" : NULL,
                       attribute, NULL);
}

ScRecipe *sc_page_recipe_with(const ScRecipe *recipe, const char *items, const GPtrArray *specs,
                              const ScLayout *layout)
{
    ScRecipe *copy = sc_recipe_copy(recipe);

    g_free(copy->html->items);
    copy->html->items = g_strdup(items);
    for (guint i = 0; i < specs->len; i++) {
        ScField *field = copy->html->fields->pdata[i];

        g_free(field->spec);
        field->spec = g_strdup(specs->pdata[i]);
    }
    /* A marker that shows beside rows no longer means that there are none. */
    if (copy->html->empty && sc_select_first(layout->root, copy->html->empty))
        g_clear_pointer(&copy->html->empty, g_free);
    return copy;
}

static bool same_values(const GPtrArray *one, const GPtrArray *other)
{
    for (guint i = 0; i < one->len; i++) {
        if (!sc_text_equal(one->pdata[i], other->pdata[i]))
            return false;
    }
    return true;
}

/* Adds the spec as an option, unless it reads nothing or the same values as an earlier one. */
static void add_option(GPtrArray *options, const char *spec, const ScRowSample *sample)
{
    g_autoptr(GPtrArray) values = sc_page_values(spec, sample->all, MAX_ROWS_READ);

    for (guint i = 0; i < options->len; i++) {
        if (same_values(((Option *)options->pdata[i])->values, values))
            return;
    }

    ScJson *column = sc_page_column_profile(spec, sample->all, sample->layout);

    if (!column)
        return;

    Option *option = g_new0(Option, 1);

    *option = (Option){g_strdup(spec), g_steal_pointer(&values), column};
    g_ptr_array_add(options, option);
}

static void add_options_of_row(GPtrArray *options, const ScField *field, const ScRowSample *sample,
                               guint row)
{
    g_autoptr(ScHtmlField) old = sc_html_field_parse(field->spec, NULL);
    const char *attribute = sc_html_field_attribute(old);
    const ScNode *top = sample->rows[row];
    const ScNode *end = MIN(sample->ends[row], top + MAX_NODES_EXPLORED);

    for (const ScNode *node = top; node < end && options->len < MAX_OPTIONS; node++) {
        bool is_wrapped =
            node != top && node->parent != top && node->parent->text_length == node->text_length;

        if (!sc_node_is_element(node))
            continue;
        if (attribute ? !sc_node_attribute(node, attribute) : !node->text_length || is_wrapped)
            continue;

        g_autoptr(ScColumn) column = attribute || node == top
                                         ? sc_column_of(sample, row, node)
                                         : sc_column_of_text(sample, row, node);
        g_autofree char *spec = column ? with_selector(field->spec, column->css) : NULL;

        if (spec)
            add_option(options, spec, sample);
    }
}

static double number_at(const ScJson *column, const char *key)
{
    return sc_json_double(sc_json_get(sc_json_get(column, "traits"), key), 0);
}

static bool agree_on(const ScJson *one, const ScJson *other, const char *key)
{
    return sc_json_equal(sc_json_get(one, key), sc_json_get(other, key));
}

/* Whether a spec rests on a name. A position or a bare tag finds something in any row. */
static bool is_telling(const char *spec)
{
    return strpbrk(spec, ".#[") && !sc_page_is_by_position(spec);
}

static void weigh(Option *option, const ScField *field, const ScJson *learned)
{
    const ScJson *now = option->column;
    g_autoptr(ScJson) names = sc_json_new_object();

    sc_json_merge(names, sc_json_get(learned, "names"));
    sc_bag_add(names, field->name, -1);

    guint meant = sc_bag_meanings(names), means = sc_bag_meanings(sc_json_get(now, "names"));

    option->likeness =
        sc_traits_likeness(sc_json_get(learned, "traits"), sc_json_get(now, "traits"));
    option->recurrence = sc_traits_recurrence(sc_json_get(learned, "traits"), option->values);
    option->wording = sc_bag_likeness(sc_json_get(learned, "words"), sc_json_get(now, "words"));
    option->is_named = sc_bags_meet(names, sc_json_get(now, "names"));
    option->is_misnamed = !option->is_named && meant && means && !(meant & means);
    option->score =
        option->likeness + WEIGHT_RECURRENCE * option->recurrence + WEIGHT_WORDS * option->wording +
        WEIGHT_NAMES * sqrt(sc_bag_likeness(names, sc_json_get(now, "names"))) +
        WEIGHT_MEANING * (!option->is_named && (meant & means)) +
        WEIGHT_SAME_SPEC * (sc_text_equal(option->spec, field->spec) && is_telling(field->spec)) +
        WEIGHT_ROLE * (agree_on(learned, now, "isLink") + agree_on(learned, now, "isHeading")) +
        WEIGHT_PLACE * agree_on(learned, now, "place") -
        WEIGHT_COVER * fabs(number_at(learned, "cover") - number_at(now, "cover"));
}

static bool is_whole_row(const char *spec, const ScJson *column)
{
    return !*spec || (sc_json_get_boolean(column, "isWholeRow") && !strchr(spec, '@'));
}

/* What a row's whole text is to the recipe. */
typedef enum {
    ROW_IS_THE_FIELD, /* the recipe has no other */
    ROW_MAY_BE_A_FIELD,
    ROW_HOLDS_THE_FIELDS,
} RowPart;

static RowPart part_of_row(const ScJson *page, const ScHtmlRecipe *recipe, const ScGroup *group)
{
    if (recipe->fields->len == 1)
        return ROW_IS_THE_FIELD;
    return sc_json_get_boolean(page, "fieldsAreApart") && !group->span ? ROW_HOLDS_THE_FIELDS
                                                                       : ROW_MAY_BE_A_FIELD;
}

/* Returns an Option for each column that could be the field, the likeliest first. */
static GPtrArray *find_options(const ScField *field, const ScJson *learned,
                               const ScRowSample *sample, RowPart part)
{
    GPtrArray *options = g_ptr_array_new_with_free_func(option_free);

    if (part == ROW_IS_THE_FIELD && is_whole_row(field->spec, learned)) {
        add_option(options, "", sample);
    } else {
        add_option(options, field->spec, sample);
        for (guint row = 0; row < MIN(sample->count, MAX_ROWS_EXPLORED); row++)
            add_options_of_row(options, field, sample, row);
    }
    for (guint i = options->len; i-- > 0;) {
        Option *option = options->pdata[i];

        if (part == ROW_HOLDS_THE_FIELDS && is_whole_row(option->spec, option->column))
            g_ptr_array_remove_index(options, i);
        else
            weigh(option, field, learned);
    }
    sc_sort_pointers_by_score(options, offsetof(Option, score));
    return options;
}

/* Whether the same rows would show the same values. Titles do, but counts and dates move on. */
static bool should_recur(const ScJson *learned)
{
    const char *kind = sc_traits_kind(sc_json_get(learned, "traits"));

    return sc_text_equal(kind, "text") && number_at(learned, "distinct") >= IDENTIFYING &&
           !sc_json_get(sc_json_get(learned, "words"), "#");
}

static const char no_counterpart[] = "a field has no clear counterpart";

/* Returns why the best option cannot be trusted, or NULL if it can. */
static const char *find_doubt(const GPtrArray *options, const ScJson *learned, bool same_rows)
{
    const Option *best = options->pdata[0];
    const Option *second = options->len > 1 ? options->pdata[1] : NULL;

    if (number_at(best->column, "cover") < MIN_COVER_RATIO * number_at(learned, "cover"))
        return "a field is missing from many of the rows";
    if (second && best->score - second->score < CLEAR_LEAD)
        return "two parts of a row fit one field equally well";
    if (best->recurrence >= RECURS || (same_rows && !*best->spec))
        return NULL;
    if (best->likeness < MIN_LIKENESS || best->is_misnamed ||
        (same_rows && should_recur(learned) && !best->is_named))
        return no_counterpart;
    return NULL;
}

/* Whether an earlier field, which read other values at learning, was matched with the same spec. */
static bool is_taken(const char *spec, const ScJson *learned, GPtrArray *earlier_specs,
                     const ScHtmlRecipe *recipe, const ScJson *columns)
{
    guint index;

    if (!g_ptr_array_find_with_equal_func(earlier_specs, spec, g_str_equal, &index))
        return false;

    const ScField *earlier = recipe->fields->pdata[index];

    return !agree_on(learned, sc_json_get(columns, earlier->name), "traits");
}

ScFieldMatch sc_page_match_fields(const ScJson *profile, const ScHtmlRecipe *recipe,
                                  const ScGroup *group, const ScLayout *layout, bool same_rows)
{
    const ScJson *columns = sc_json_get(sc_json_get(profile, "page"), "columns");
    RowPart part = part_of_row(sc_json_get(profile, "page"), recipe, group);
    ScRowSample sample = {.layout = layout, .all = group->rows};

    sc_group_sample(group, 0, SAMPLE_ROWS, &sample);

    ScFieldMatch match = {.specs = g_ptr_array_new_with_free_func(g_free)};

    for (guint i = 0; i < recipe->fields->len; i++) {
        const ScField *field = recipe->fields->pdata[i];
        const ScJson *learned = sc_json_get(columns, field->name);
        g_autoptr(GPtrArray) options = learned ? find_options(field, learned, &sample, part) : NULL;
        const Option *best = options && options->len ? options->pdata[0] : NULL;
        const char *doubt = best ? find_doubt(options, learned, same_rows) : NULL;

        if (learned && (!best || is_taken(best->spec, learned, match.specs, recipe, columns)))
            doubt = no_counterpart;
        /* The nearest recipe is offered to the user. A lost field must read nothing there, rather
         * than another field's value. */
        g_ptr_array_add(match.specs,
                        g_strdup(best && doubt != no_counterpart ? best->spec : field->spec));
        match.doubt = match.doubt ? match.doubt : doubt;
        if (!best)
            continue;
        match.likeness += fmax(best->likeness, best->recurrence) / sc_json_length(columns);
        match.leads_elsewhere |= sc_page_links_differ(learned, best->values);
        if (sc_bags_meet(sc_json_get(learned, "words"), sc_json_get(best->column, "words")))
            match.wording = fmax(match.wording, best->wording);
    }
    return match;
}
