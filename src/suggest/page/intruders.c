#include "suggest/page/intruders.h"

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

/* `widest` is the row with the most cells. */
static bool is_caption_row(const ScNode *row, const ScNode *widest)
{
    const ScNode *next = sc_node_next_sibling(row);

    if (!sc_node_is(row, "tr"))
        return false;
    if (row->child_count < widest->child_count && spans_columns(row) && !spans_columns(widest))
        return row->child_count == 1 || !next;
    return row->position == 1 && row->child_count > 1 && next && is_all_bold(row) &&
           !is_all_bold(next);
}

void sc_group_drop_intruders(ScGroup *group, const ScLayout *layout)
{
    const ScNode *widest = sc_node_at(group->rows, 0);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();

    for (guint i = 0; i < group->rows->len; i++) {
        if (sc_node_at(group->rows, i)->child_count > widest->child_count)
            widest = sc_node_at(group->rows, i);
    }
    for (guint i = 0; i < group->rows->len; i++) {
        const ScNode *row = sc_node_at(group->rows, i);

        if (!sc_facts(layout, row)->is_advert && !is_caption_row(row, widest))
            g_ptr_array_add(kept, (void *)row);
    }
    if (kept->len)
        sc_group_set_rows(group, kept);
}
