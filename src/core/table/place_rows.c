#include "table/place_rows.h"

#include <math.h>

#include "selector/css.h"
#include "table/column.h"
#include "table/rank.h"

#define MIN_LIST_REGULARITY 0.5
#define MAX_DECORATION_BYTES 8
#define OWN_ROW_DISCOUNT 0.9 /* of the one row in which the value is known to be */

/* What a fit is multiplied by. */
#define REPEATED_VALUE_FACTOR 0.5  /* the value is in a list of its own inside the row */
#define SAME_VALUES_FACTOR 0.3     /* no field differs from row to row */
#define SELECTOR_COST_FACTOR 0.995 /* for each unit of a column's cost */

static bool is_of_kind(const ScLayout *layout, const ScNode *node, guint kind)
{
    return node && sc_facts(layout, node)->kind == kind;
}

/* Whether the value is one of a run of its like inside the row, which is then the better list. */
static bool is_one_of_many(const ScLayout *layout, const ScNode *node, const ScNode *row)
{
    for (; node->depth > row->depth; node = node->parent) {
        guint kind = sc_facts(layout, node)->kind;
        bool is_named_block =
            node->is_block && sc_layout_is_named(layout, node) && !sc_node_is(node, "td");
        bool has_twin = is_of_kind(layout, sc_node_previous_sibling(node), kind) ||
                        is_of_kind(layout, sc_node_next_sibling(node), kind);

        if (has_twin && (is_named_block || sc_tag_in(node, "li tr")))
            return true;
    }
    return false;
}

/* Whether the column reads the same text in every row of the sample. */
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

/* Whether `outer` adds only a bullet, a check box or the like to the text of `inner`. */
static bool adds_no_words(const ScNode *outer, const ScNode *inner)
{
    if (outer->text_length > inner->text_length + MAX_DECORATION_BYTES)
        return false;

    g_autofree char *whole = sc_text_squash(sc_node_text_data(outer), outer->text_length);
    g_autofree char *part = sc_text_squash(sc_node_text_data(inner), inner->text_length);

    return g_str_equal(whole, part);
}

/* Returns the outermost wrapper that adds no words to the node, since in other rows the value may
 * have more inline parts. It stops at a named block, which is the value's own element. */
static const ScNode *value_around(const ScLayout *layout, const ScNode *node, const ScNode *row)
{
    while (node->depth > row->depth && adds_no_words(node->parent, node) &&
           !(node->is_block && sc_layout_is_named(layout, node)))
        node = node->parent;
    return node;
}

/* Returns a factor for how many rows have the named element in which the value stands. Rows that
 * lack it are likely something else. */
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

/* Returns the index of the row that holds all the place's values, or -1. */
static int row_of(const ScGroup *group, const ScPlace *place)
{
    int row = sc_group_find_row(group, sc_hit_at(place->hits, 0)->node);

    for (guint i = 1; i < place->hits->len; i++) {
        if (sc_group_find_row(group, sc_hit_at(place->hits, i)->node) != row)
            return -1;
    }
    return row;
}

GPtrArray *sc_place_columns(const ScPlace *place, const ScGroup *group, const ScLayout *layout,
                            double *fit)
{
    int row = row_of(group, place);

    if (row < 0)
        return NULL;

    ScRowSample sample = sc_sample_rows(layout, group, (guint)row);
    g_autoptr(GPtrArray) specs = g_ptr_array_new_with_free_func(g_free);
    double best = 0, total = 0;
    bool varies = false;

    for (guint i = 0; i < place->hits->len; i++) {
        double own_fit = read_hit(&sample, sc_hit_at(place->hits, i), specs, &varies);

        best = MAX(best, own_fit);
        total += own_fit;
    }
    if (specs->len < place->hits->len)
        return NULL;
    /* One field that every row has says more than an optional one takes away. */
    *fit = best * sqrt(total / specs->len) * (varies ? 1 : SAME_VALUES_FACTOR);
    return g_steal_pointer(&specs);
}

/* Whether two elements stand in the same place in their rows. */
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

bool sc_place_straddles_rows(const ScPlace *place, const ScGroup *group, const ScLayout *layout)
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
