/* From values seen in one row to all the rows. Each place where the values stand close together is
 * tried as a row of each list around it, and as the record of a detail page. */
#include <math.h>

#include "base/limits.h"
#include "base/text.h"
#include "html/selector.h"
#include "suggest/page.h"
#include "suggest/page/column.h"
#include "suggest/page/css.h"
#include "suggest/page/field_name.h"
#include "suggest/page/fields.h"
#include "suggest/page/locator.h"
#include "suggest/page/lone_row.h"
#include "suggest/page/places.h"
#include "suggest/page/rank.h"
#include "suggest/page/record.h"
#include "suggest/page/stretch.h"
#include "suggest/sort.h"

#define MAX_GROUPS_PER_PLACE 32

#define REPEATED_VALUE_FACTOR 0.5
#define SAME_VALUES_FACTOR 0.3
#define SUBHEADED_FACTOR 0.8
#define SIZE_EXPONENT 0.08
#define SELECTOR_COST_FACTOR 0.995 /* for each unit of a column's cost */
#define OWN_ROW_DISCOUNT 0.9
#define MIN_LIST_REGULARITY 0.5
#define MAX_DECORATION_BYTES 8
#define LONE_ROW_SCORE 0.19
#define LONE_TABLE_ROW_SCORE 0.32
#define RESULT_TO_RECORD 1.5
#define RECORD_SCORE 0.15
#define TITLED_RECORD_SCORE 1.0

/* A way to read the wanted values. */
typedef struct {
    const ScPlace *place;
    const ScGroup *group; /* NULL for a record */
    GPtrArray *specs;
    double score;
} Reading;

typedef struct {
    const ScLayout *layout;
    const ScWant *wants;
    size_t count;
    bool is_search;
    GPtrArray *groups; /* keeps those that readings point to */
    GArray *readings;
} Wanting;

static void reading_clear(void *reading)
{
    g_clear_pointer(&((Reading *)reading)->specs, g_ptr_array_unref);
}

/* Whether the value is one of a run of its like inside the row, which is then the better list. */
static bool is_one_of_many(const ScLayout *layout, const ScNode *node, const ScNode *row)
{
    for (; node->depth > row->depth; node = node->parent) {
        const ScNode *before = sc_node_previous_sibling(node), *after = sc_node_next_sibling(node);
        guint kind = sc_facts(layout, node)->kind;

        if ((sc_tag_in(node, "li tr") ||
             (node->is_block && sc_layout_is_named(layout, node) && !sc_node_is(node, "td"))) &&
            ((before && sc_facts(layout, before)->kind == kind) ||
             (after && sc_facts(layout, after)->kind == kind)))
            return true;
    }
    return false;
}

static bool has_one_value(const ScColumn *column, guint count, const char *attribute)
{
    g_autofree char *first = sc_node_text(column->nodes[0]);

    for (guint i = 1; !attribute && i < count; i++) {
        g_autofree char *text = column->nodes[i] ? sc_node_text(column->nodes[i]) : NULL;

        if (text && !g_str_equal(text, first))
            return false;
    }
    return !attribute && count > 1;
}

/* A bullet or a check box is no part of a value, and no value of its own. */
static bool adds_no_words(const ScNode *outer, const ScNode *inner)
{
    if (outer->text_length > inner->text_length + MAX_DECORATION_BYTES)
        return false;

    g_autofree char *whole = sc_text_squash(sc_node_text_data(outer), outer->text_length);
    g_autofree char *part = sc_text_squash(sc_node_text_data(inner), inner->text_length);

    return g_str_equal(whole, part);
}

/* In other rows the value may have more inline parts, but it stays within a named block. */
static const ScNode *value_around(const ScLayout *layout, const ScNode *node, const ScNode *row)
{
    while (node->depth > row->depth && adds_no_words(node->parent, node) &&
           !(node->is_block && sc_layout_is_named(layout, node)))
        node = node->parent;
    return node;
}

/* Rows that lack the named element in which the value stands are likely something else. */
static double share_with_name(const ScRowSample *sample, const ScNode *node, const ScNode *outer)
{
    g_autoptr(ScColumn) column = node != outer && sc_layout_is_named(sample->layout, node)
                                     ? sc_column_of(sample, 0, node)
                                     : NULL;

    return column ? sqrt((double)column->found / sample->count) : 1;
}

/* Adds the spec that reads the hit in each row, and returns how well it does, from 0 to 1. */
static double read_hit(const ScRowSample *sample, const ScHit *hit, GPtrArray *specs, bool *varies)
{
    const ScNode *row = sc_sample_row(sample, 0);
    const ScNode *outer = value_around(sample->layout, hit->node, row);
    g_autoptr(ScColumn) column = hit->attribute || outer == row
                                     ? sc_column_of(sample, 0, hit->attribute ? hit->node : row)
                                     : sc_column_of_text(sample, 0, outer);

    if (!column)
        return 0;
    g_ptr_array_add(specs, sc_css_field_spec(column->css, hit->attribute));
    *varies |= !has_one_value(column, sample->count, hit->attribute);

    /* The row that the value came from is no evidence. */
    double found = sample->count > 1
                       ? (column->found - OWN_ROW_DISCOUNT) / (sample->count - OWN_ROW_DISCOUNT)
                       : 1;

    return found * share_with_name(sample, hit->node, outer) *
           pow(SELECTOR_COST_FACTOR, column->cost) *
           (is_one_of_many(sample->layout, hit->node, row) ? REPEATED_VALUE_FACTOR : 1);
}

static int row_of(const ScGroup *group, const ScPlace *place)
{
    int row = sc_group_find_row(group, sc_hit_at(place->hits, 0)->node);

    for (guint i = 1; i < place->hits->len; i++) {
        if (sc_group_find_row(group, sc_hit_at(place->hits, i)->node) != row)
            return -1;
    }
    return row;
}

static void read_as_rows(Wanting *wanting, const ScPlace *place, const ScGroup *group, double score)
{
    int row = row_of(group, place);

    if (row < 0)
        return;

    ScRowSample sample = sc_sample_rows(wanting->layout, group, (guint)row);
    g_autoptr(GPtrArray) specs = g_ptr_array_new_with_free_func(g_free);
    double best = 0, total = 0;
    bool varies = false;

    for (guint i = 0; i < place->hits->len; i++) {
        double fit = read_hit(&sample, sc_hit_at(place->hits, i), specs, &varies);

        best = MAX(best, fit);
        total += fit;
    }
    if (specs->len < place->hits->len)
        return;
    score *= best * sqrt(total / specs->len) * (varies ? 1 : SAME_VALUES_FACTOR) * place->quality;

    Reading reading = {place, group, g_steal_pointer(&specs), score};

    g_array_append_val(wanting->readings, reading);
}

static bool may_hold(const ScGroup *group, const ScNode *node)
{
    const ScNode *first = sc_node_at(group->rows, 0);
    const ScNode *last = sc_last_node(group->rows);

    /* Until the group is measured, any sibling of its rows may be a part of a record. */
    return sc_group_find_row(group, node) >= 0 ||
           (group->parents == 1 && sc_node_contains(first->parent, node) && node > first &&
            last->position - first->position >= 2 * (group->rows->len - 1));
}

/* Whether a heading stands between two sibling rows, so that they may be two lists. */
static bool is_subheaded(const ScGroup *group)
{
    for (guint i = 1; i < group->rows->len; i++) {
        const ScNode *before = sc_node_previous_sibling(sc_node_at(group->rows, i));

        if (sc_tag_in(before, SC_HEADING_TAGS) && before >= sc_group_row_end(group, i - 1) &&
            before->parent == sc_node_at(group->rows, i - 1)->parent)
            return true;
    }
    return false;
}

static void read_as_lists(Wanting *wanting, const ScPlace *place, const GPtrArray *all_groups)
{
    g_autoptr(GPtrArray) groups = sc_groups_new();

    for (guint i = 0; i < all_groups->len; i++) {
        const ScGroup *group = all_groups->pdata[i];
        const ScNode *node = sc_hit_at(place->hits, 0)->node;

        if (!may_hold(group, node))
            continue;

        int row = group->parents > 1 ? sc_group_find_row(group, node) : -1;
        g_autoptr(GPtrArray) rows = row < 0 ? g_ptr_array_ref(group->rows)
                                            : sc_group_stretch(group, (guint)row, wanting->layout);
        ScGroup *copy = sc_group_new(rows);

        copy->is_named = group->is_named;
        copy->score = sc_node_at(rows, 0)->depth;
        g_ptr_array_add(groups, copy);
    }
    sc_groups_keep_best(groups, MAX_GROUPS_PER_PLACE);
    sc_groups_refine(groups, wanting->layout);
    while (groups->len) {
        ScGroup *group = g_ptr_array_steal_index(groups, 0);

        g_ptr_array_add(wanting->groups, group);
        read_as_rows(wanting, place, group,
                     sc_group_regularity(group) * pow(group->rows->len, SIZE_EXPONENT) *
                         (is_subheaded(group) ? SUBHEADED_FACTOR : 1));
    }
}

/* On a search's page, even labelled values are a row: as a record they would hide later results. */
static void read_as_lone_row(Wanting *wanting, const ScPlace *place, double record_score)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();

    for (guint i = 0; i < place->hits->len; i++)
        g_ptr_array_add(values, (void *)sc_hit_at(place->hits, i)->node);

    ScGroup *group = sc_lone_row_around(wanting->layout, values, wanting->is_search);

    if (!group)
        return;

    double score =
        sc_node_is(sc_node_at(group->rows, 0), "tr") ? LONE_TABLE_ROW_SCORE : LONE_ROW_SCORE;

    if (wanting->is_search)
        score = MAX(score, RESULT_TO_RECORD * record_score);
    g_ptr_array_add(wanting->groups, group);
    read_as_rows(wanting, place, group, score);
}

static guint count_elements(const ScLayout *layout, const char *tag, const char *test)
{
    g_autofree char *css = g_strconcat(tag, test, NULL);
    g_autoptr(GPtrArray) found = sc_select_all(layout->body, css);

    return found->len;
}

/* The page's one heading, or a value whose one label is the wanted name, belongs to no list. */
static bool is_titled(const ScLayout *layout, const ScHit *hit, const char *name)
{
    const ScNode *label = sc_label_of(sc_text_wrapper(hit->node, NULL));

    /* A second <h1> is often the site's name. */
    if (!label)
        return sc_node_closest(hit->node, "h1") && count_elements(layout, "h1", NULL) <= 2;

    g_autofree char *caption = sc_name_from_text(sc_node_text_data(label), label->text_length);
    g_autofree char *test = sc_css_text_is(label);

    return caption && sc_text_contains_folded(caption, name) &&
           count_elements(layout, label->name, test) <= 1;
}

static bool play_one_part(const ScLayout *layout, const ScNode *one, const ScNode *other)
{
    return sc_facts(layout, one)->lineage == sc_facts(layout, other)->lineage &&
           (!sc_node_is(one, "td") || one->position == other->position);
}

static bool has_the_like(const ScLayout *layout, const ScNode *row, const ScNode *node)
{
    for (const ScNode *inner = row; inner < sc_node_end(row); inner++) {
        if (sc_node_is_element(inner) && play_one_part(layout, inner, node))
            return true;
    }
    return false;
}

/* One row's title and another's price would otherwise pass for a record, read by position. */
static bool straddles_rows(const ScLayout *layout, const ScGroup *group, const ScPlace *place)
{
    const ScNode *first = sc_hit_at(place->hits, 0)->node;
    int row =
        sc_group_regularity(group) < MIN_LIST_REGULARITY ? -1 : sc_group_find_row(group, first);

    for (guint i = 1; row >= 0 && i < place->hits->len; i++) {
        const ScNode *node = sc_hit_at(place->hits, i)->node;
        int other = sc_group_find_row(group, node);

        if (other >= 0 && other != row && !play_one_part(layout, first, node) &&
            !sc_label_of(sc_text_wrapper(node, NULL)) &&
            has_the_like(layout, sc_node_at(group->rows, (guint)row), node) &&
            has_the_like(layout, sc_node_at(group->rows, (guint)other), first))
            return true;
    }
    return false;
}

static double record_score(const Wanting *wanting, const ScPlace *place)
{
    for (guint i = 0; i < place->hits->len; i++) {
        if (is_titled(wanting->layout, sc_hit_at(place->hits, i), wanting->wants[i].name))
            return TITLED_RECORD_SCORE;
    }
    return RECORD_SCORE;
}

static void read_place(Wanting *wanting, const ScPlace *place, const GPtrArray *all_groups)
{
    guint reading_count = wanting->readings->len, group_count = wanting->groups->len;
    double score = record_score(wanting, place);
    Reading record = {.place = place, .score = score * place->quality};

    g_array_append_val(wanting->readings, record);
    if (!all_groups)
        return;
    read_as_lists(wanting, place, all_groups);
    read_as_lone_row(wanting, place, score);
    for (guint i = group_count; i < wanting->groups->len; i++) {
        if (straddles_rows(wanting->layout, wanting->groups->pdata[i], place))
            g_array_set_size(wanting->readings, reading_count);
    }
}

static ScCandidate *record_of(const Wanting *wanting, const ScPlace *place)
{
    g_autoptr(ScCandidate) record = sc_record_new(wanting->layout);

    for (guint i = 0; i < wanting->count; i++) {
        const ScHit *hit = sc_hit_at(place->hits, i);
        g_autofree char *spec = sc_record_spec(wanting->layout, hit->node, hit->attribute, NULL);

        if (!spec)
            return NULL;
        sc_record_add_field(record, wanting->layout, wanting->wants[i].name, spec);
    }
    return g_steal_pointer(&record);
}

static ScCandidate *list_of(const Wanting *wanting, const Reading *reading)
{
    const ScGroup *group = reading->group;
    ScTarget target = {.nodes = group->rows, .is_lone_row = group->rows->len == 1};
    g_autofree char *items = sc_locate(wanting->layout, &target, NULL);
    ScCandidate *candidate = items ? sc_candidate_for_rows(group, items) : NULL;

    for (guint i = 0; candidate && i < wanting->count; i++)
        sc_candidate_read_field(candidate, group, wanting->wants[i].name, reading->specs->pdata[i]);
    return candidate;
}

static bool check_whole(const ScLayout *layout, const ScGroup *group, const char *items,
                        GError **error)
{
    const ScNode *row = sc_group_find_sequel(group, layout);

    if (!row)
        return true;

    g_autofree char *text =
        sc_text_shorten(sc_node_text_data(row), row->text_length, SC_MAX_QUOTE_CHARACTERS);
    g_autofree char *word = sc_text_shell_word(items);

    sc_fail(error, SC_ERROR_INPUT,
            "the wanted values are in a list of %u rows, and the page does not show whether the "
            "like rows from \"%s\" on belong to it",
            group->rows->len, text);
    return sc_advise(error, "give --items %s for that list alone, or a selector that finds both",
                     word);
}

/* Returns the best reading that selectors can express. */
static ScCandidate *best_candidate(const Wanting *wanting, GError **error)
{
    sc_sort_by_score(wanting->readings, offsetof(Reading, score));
    for (guint i = 0; i < wanting->readings->len; i++) {
        const Reading *reading = &g_array_index(wanting->readings, Reading, i);
        g_autoptr(ScCandidate) candidate =
            reading->group ? list_of(wanting, reading) : record_of(wanting, reading->place);

        if (!candidate)
            continue;
        if (reading->group &&
            !check_whole(wanting->layout, reading->group, candidate->items, error))
            return NULL;
        candidate->score = MIN(reading->score, 1);
        for (guint k = 0; k < wanting->count; k++)
            candidate->is_inexact |= !sc_hit_at(reading->place->hits, k)->is_exact;
        return g_steal_pointer(&candidate);
    }
    sc_fail(error, SC_ERROR_INPUT,
            "the wanted values are on the page, but not in one row that a selector can tell");
    sc_advise(error, "take every value from the same row, or give the selectors yourself; "
                     "`sitecall inspect URL` suggests some");
    return NULL;
}

ScCandidate *sc_suggest_page_wanted(const ScDocument *document, const ScWant *wants, size_t count,
                                    ScWantShape shape, GError **error)
{
    g_return_val_if_fail(count > 0, NULL);

    g_autoptr(ScLayout) layout = sc_layout_new(document);
    g_autoptr(GPtrArray) kept_groups = sc_groups_new();
    g_autoptr(GArray) readings = g_array_new(FALSE, FALSE, sizeof(Reading));
    Wanting wanting = {layout, wants, count, sc_is_search_page(layout), kept_groups, readings};
    g_autoptr(GArray) places = sc_places_find(layout, wants, count, error);

    if (!places)
        return NULL;

    g_autoptr(GPtrArray) groups = shape == SC_WANT_ANY ? sc_groups_find(layout) : NULL;

    g_array_set_clear_func(readings, reading_clear);
    for (guint i = 0; i < places->len; i++)
        read_place(&wanting, &g_array_index(places, ScPlace, i), groups);
    return best_candidate(&wanting, error);
}
