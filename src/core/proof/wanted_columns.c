#include "proof/wanted_columns.h"

#include "base/limits.h"
#include "base/text.h"
#include "html/grid.h"
#include "proof/account.h"
#include "proof/exact.h"
#include "selector/css.h"
#include "selector/pattern.h"

#define MAX_HITS_IN_ROW 4
#define MAX_DECORATION_BYTES 8

static const char *value_of(const ScWanting *wanting, guint want)
{
    return sc_json_scalar_text(sc_json_at(wanting->wants, want));
}

const ScNode *sc_place_anchor(const ScPlace *place)
{
    const ScNode *last = sc_hit_at(place->hits, 0)->node;

    for (guint i = 1; i < place->hits->len; i++)
        last = MAX(last, sc_hit_at(place->hits, i)->node);
    return last;
}

char *sc_wanting_exact_spec(ScWanting *wanting, guint want, const ScRowSample *sample,
                            const char *css)
{
    char *spec = sc_exact_spec(sample, css, value_of(wanting, want));

    if (spec || wanting->inexact)
        return spec;

    const ScNode *node = sc_wanting_hit(wanting, want)->node;
    g_autofree char *text =
        sc_text_shorten(sc_node_text_data(node), node->text_length, SC_MAX_QUOTE_CHARACTERS);

    sc_fail(&wanting->inexact, SC_ERROR_INPUT,
            "the value wanted for %s is only a part of the text \"%s\", and nothing bounds that "
            "part in the other rows",
            sc_json_key_at(wanting->wants, want), text);
    sc_advise(&wanting->inexact, "give --want the whole text");
    return NULL;
}

/* Returns the outermost wrapper that adds only a bullet or a check box to the node's text, since in
 * other rows the value may have more parts. It stops at a named block, which is the value's own. */
static const ScNode *value_around(const ScLayout *layout, const ScNode *node, const ScNode *row)
{
    while (node->depth > row->depth && sc_grid_column_of(node) < 0 &&
           node->parent->text_length <= node->text_length + MAX_DECORATION_BYTES &&
           !(node->is_block && sc_layout_is_named(layout, node))) {
        g_autofree char *whole = sc_node_text(node->parent);
        g_autofree char *part = sc_node_text(node);

        if (!sc_reads_the_same(whole, part))
            break;
        node = node->parent;
    }
    return node;
}

static bool is_in_row(const ScRowSample *sample, const ScNode *node)
{
    const ScNode *row = sample->rows[0];

    for (guint i = 0; i < sc_grid_width(row); i++) {
        if (sc_grid_cell(row, i) && sc_node_contains(sc_grid_cell(row, i), node))
            return true;
    }
    return node >= row && node < sample->ends[0];
}

static ScColumn *column_in_row(const ScRowSample *sample, const ScHit *hit)
{
    const ScNode *row = sample->rows[0];
    const ScNode *outer = value_around(sample->layout, hit->node, row);

    if (hit->attribute)
        return sc_column_of(sample, 0, hit->node);
    if (sc_node_is(hit->node, "option") && sc_node_closest(hit->node, "select") > row)
        return sc_column_chosen(sample, 0, hit->node);
    return outer == row && !sc_grid_width(row) && !sc_node_find(row, row->name)
               ? sc_column_of(sample, 0, row)
               : sc_column_of_text(sample, 0, outer);
}

/* A row may show a value twice. Of those, the one whose like is surest in the other rows is taken,
 * and `*hit` is set to it. */
static ScColumn *surest_column(const ScRowSample *sample, const GArray *hits, const ScHit **hit)
{
    ScColumn *best = column_in_row(sample, *hit);
    const ScHit *nearest = *hit;

    for (guint i = 0, tried = 0; i < hits->len && tried < MAX_HITS_IN_ROW; i++) {
        const ScHit *other = sc_hit_at(hits, i);

        if (other->node == nearest->node || other->is_exact < nearest->is_exact ||
            !is_in_row(sample, other->node) || other->attribute != nearest->attribute)
            continue;

        g_autoptr(ScColumn) column = column_in_row(sample, other);

        tried++;
        if (column && (!best || column->found > best->found ||
                       (column->found == best->found && column->cost < best->cost))) {
            sc_column_free(best);
            best = g_steal_pointer(&column);
            *hit = other;
        }
    }
    return best;
}

/* A heading is a column only if the first page's rows stand under more than one, and share some. */
static ScColumn *column_above(const ScRowSample *sample, const ScHit *hit)
{
    g_autoptr(ScColumn) column = hit->attribute ? NULL : sc_column_above(sample, 0, hit->node);

    g_autoptr(GHashTable) headings = g_hash_table_new(NULL, NULL);
    guint rows = 0;

    for (guint i = 0; column && column->found == sample->count && i < sample->count; i++) {
        if (sc_node_root(sample->rows[i]) == sc_node_root(hit->node) && ++rows)
            g_hash_table_add(headings, (void *)column->nodes[i]);
    }
    if (g_hash_table_size(headings) > 1 && g_hash_table_size(headings) < rows)
        return g_steal_pointer(&column);
    return NULL;
}

/* Whether the value is one of a run of its like inside the row, which is then the better list. */
static bool is_one_of_many(const ScLayout *layout, const ScNode *node, const ScNode *row)
{
    for (; node->depth > row->depth; node = node->parent) {
        const ScNode *neighbours[] = {sc_node_previous_sibling(node), sc_node_next_sibling(node)};
        bool is_item = sc_tag_in(node, "li tr") || (node->is_block && !sc_node_is(node, "td") &&
                                                    sc_layout_is_named(layout, node));

        for (size_t i = 0; is_item && i < G_N_ELEMENTS(neighbours); i++) {
            if (neighbours[i] &&
                sc_facts(layout, neighbours[i])->kind == sc_facts(layout, node)->kind)
                return true;
        }
    }
    return false;
}

/* Whether the rows are a record's labels and values, of which one value is wanted: each row has a
 * label of its own, and the markup says so or the values are of several forms. */
static bool are_labelled_values(const ScRowSample *sample, const ScColumn *column)
{
    const ScNode *row = sample->rows[0], *value = sc_text_wrapper(column->nodes[0], row);
    const ScNode *label = sc_label_of(value);
    bool is_marked = label && label >= row && !sc_node_find(label, "a");
    guint forms = 0, same_labels = 0;

    if (value < row || sc_has_heading(value) || !sc_count_worded_texts(row, value) ||
        (!is_marked && (sc_count_worded_texts(row, value) > 1 ||
                        sc_count_worded_texts(sc_node_end(value), sample->ends[0]))))
        return false;

    g_autofree char *own = g_strndup(sc_node_text_data(row), value->text_start - row->text_start);

    for (guint i = 1; i < sample->count; i++) {
        const ScNode *other = column->nodes[i];

        same_labels += sc_node_root(sample->rows[i]) == sc_node_root(row) &&
                       g_str_has_prefix(sc_node_text_data(sample->rows[i]), own);
        forms += !other || sc_text_form(sc_node_text_data(other), other->text_length) !=
                               sc_text_form(sc_node_text_data(value), value->text_length);
    }
    return !same_labels && (is_marked || 3 * forms >= sample->count);
}

/* Notes whether a value that is outside the anchor's row stands in another column of the list. */
static void note_straddling(ScWanting *wanting, const ScGroup *group, const ScRowSample *sample,
                            const ScNode *outside)
{
    ScRowSample other = {.layout = sample->layout};

    sc_group_sample(group, (guint)sc_group_find_row(group, outside), SC_WANTED_SAMPLE_ROWS, &other);

    g_autoptr(ScColumn) one = sc_column_of(sample, 0, sc_place_anchor(wanting->place));
    g_autoptr(ScColumn) another = sc_column_of(&other, 0, outside);

    wanting->straddles |= one && another && group->rows->len > 2 && !group->is_columns &&
                          2 * one->found > sample->count && 2 * another->found > other.count &&
                          !sc_text_equal(one->css, another->css) &&
                          !are_labelled_values(sample, one) &&
                          !are_labelled_values(&other, another);
}

static char *spec_of(ScWanting *wanting, guint want, const ScHit *hit, const ScRowSample *sample,
                     const ScColumn *column)
{
    g_autofree char *picture = hit->attribute && sc_node_is(hit->node, "img") &&
                                       strchr(sc_node_attribute(hit->node, hit->attribute), '/')
                                   ? sc_column_picture_spec(sample, column)
                                   : NULL;

    if (picture && strstr(picture, " || "))
        return g_steal_pointer(&picture);
    if (hit->attribute)
        return sc_css_field_spec(column->css, hit->attribute);

    g_autofree char *spec = sc_wanting_exact_spec(wanting, want, sample, column->css);
    char *linked = sc_text_equal(spec, column->css) ? sc_column_linked_spec(sample, column) : NULL;

    return linked ? linked : g_steal_pointer(&spec);
}

double sc_wanting_add_columns(ScWanting *wanting, ScTable *table, const ScGroup *group,
                              const ScRowSample *sample)
{
    guint count = wanting->place->hits->len;
    double most = 0, cover = 0, doubt = 1;

    for (guint i = 0; i < count; i++) {
        const ScHit *hit = sc_wanting_hit(wanting, i);
        bool is_inside = is_in_row(sample, hit->node);

        if (!is_inside && sc_group_find_row(group, hit->node) >= 0) {
            note_straddling(wanting, group, sample, hit->node);
            return 0;
        }

        g_autoptr(ScColumn) column =
            is_inside ? surest_column(sample, wanting->place->all->pdata[i], &hit)
                      : column_above(sample, hit);

        if (!column || (count == 1 && are_labelled_values(sample, column)))
            return 0;

        g_autofree char *spec = spec_of(wanting, i, hit, sample, column);
        double share = sample->count > 1 ? (column->found - 1.0) / (sample->count - 1) : 1;

        if (!spec)
            return 0;
        sc_table_add_column(table, sc_json_key_at(wanting->wants, i), spec);
        most = is_inside ? MAX(most, share) : most;
        cover += share / count;
        if (is_inside && is_one_of_many(sample->layout, hit->node, sample->rows[0]))
            doubt = SC_DOUBTFUL_FACTOR;
    }
    return 2 * most >= 1 ? cover * doubt : 0;
}
