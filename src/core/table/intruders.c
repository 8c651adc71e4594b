#include "table/intruders.h"

#define MAX_OFFER_BYTES 48
#define MAX_OFFER_DISTANCE 200   /* in bytes of text */
#define MIN_PROMINENCE_RATIO 0.5 /* of a row's parent to the most prominent one */

/* Words of the headings over what a page offers beside its content, or in its place. */
#define OFFER_WORDS                                                                             \
    "also popular recommendations recommended related similar sponsored suggested suggestions " \
    "trending viewed"

static bool spans_columns(const ScNode *row)
{
    for (const ScNode *cell = sc_node_first_child(row); cell; cell = sc_node_next_sibling(cell)) {
        if (sc_node_attribute(cell, "colspan"))
            return true;
    }
    return false;
}

static bool is_bold(const ScNode *node)
{
    while (node && !sc_tag_in(node, "b strong th"))
        node = sc_text_holder(node);
    return node != NULL;
}

static bool is_all_bold(const ScNode *row)
{
    for (const ScNode *cell = sc_node_first_child(row); cell; cell = sc_node_next_sibling(cell)) {
        if (cell->text_length && !is_bold(cell))
            return false;
    }
    return true;
}

/* Whether a table's last row is a total: it says so, or it alone starts with a <th>. */
static bool is_total_row(const ScNode *row)
{
    const ScNode *above = sc_node_previous_sibling(row);

    return sc_total_label(row) || (sc_node_is(sc_node_first_child(row), "th") && above &&
                                   sc_node_is(sc_node_first_child(above), "td"));
}

/* Whether a table's row is a heading, a subheading or a total. `widest` has the most cells. */
static bool is_caption_row(const ScNode *row, const ScNode *widest)
{
    const ScNode *next = sc_node_next_sibling(row);

    if (!sc_node_is(row, "tr"))
        return false;
    if (sc_node_is(row->parent, "tfoot") || (!next && is_total_row(row)))
        return true;
    if (row->child_count < widest->child_count && spans_columns(row) && !spans_columns(widest))
        return row->child_count == 1 || !next;
    return row->position == 1 && row->child_count > 1 && next && is_all_bold(row) &&
           !is_all_bold(next);
}

bool sc_follows_offer(const ScNode *row, const ScNode *limit)
{
    const ScNode *node = row - 1;

    for (; node > limit && !sc_tag_in(node, SC_HEADING_TAGS); node--) {
        if (node->text_length && node->text_start + MAX_OFFER_DISTANCE < row->text_start)
            return false;
    }
    /* A long or linked heading is a story's title, and <h1> may repeat a search's words. */
    if (node <= limit || sc_node_is(node, "h1") || node->text_length > MAX_OFFER_BYTES ||
        node->text_start + MAX_OFFER_DISTANCE < row->text_start || sc_node_find(node, "a") ||
        sc_node_closest(node, "a"))
        return false;

    g_autofree char *heading = sc_node_text(node);

    return sc_vocabulary_meets(OFFER_WORDS, heading);
}

/* Drops the lists of offers that end the rows. One that more rows follow is kept, since it may be
 * a section like the others, such as "Popular music". */
static void drop_final_offers(GPtrArray *rows)
{
    for (guint start = rows->len; start-- > 1;) {
        const ScNode *row = sc_node_at(rows, start), *earlier = sc_node_at(rows, start - 1);

        if (row->parent == earlier->parent)
            continue;
        if (start + 1 == rows->len || !sc_follows_offer(row, sc_node_end(earlier) - 1))
            return;
        g_ptr_array_set_size(rows, (gint)start);
    }
}

void sc_group_drop_intruders(ScGroup *group, const ScLayout *layout)
{
    const GPtrArray *rows = group->rows;
    const ScNode *widest = sc_node_at(rows, 0);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    double prominence = 0;

    for (guint i = 0; i < rows->len; i++) {
        const ScNode *row = sc_node_at(rows, i);

        prominence = MAX(prominence, sc_facts(layout, row->parent)->prominence);
        if (row->child_count > widest->child_count)
            widest = row;
    }
    for (guint i = 0; i < rows->len; i++) {
        const ScNode *row = sc_node_at(rows, i);
        /* Where each row has a parent of its own, that parent is a part of the row and no list. */
        bool is_in_margin =
            group->parents < rows->len &&
            sc_facts(layout, row->parent)->prominence < MIN_PROMINENCE_RATIO * prominence;

        if (!is_in_margin && !sc_facts(layout, row)->is_advert && !is_caption_row(row, widest))
            g_ptr_array_add(kept, (void *)row);
    }
    drop_final_offers(kept);
    if (kept->len && kept->len < rows->len)
        sc_group_set_rows(group, kept);
}
