/* Each element votes for the few groups that it could belong to; sorting the votes forms them. */
#include "suggest/page/groups.h"

#include <string.h>

#define MAX_ROWS_COMPARED 80

typedef enum {
    AMONG_SIBLINGS,
    AMONG_COUSINS, /* the children of parents with one lineage */
    ACROSS_PAGE,
} Reach;

typedef struct {
    guint64 group;
    guint32 node;
    guint8 reach;
    bool is_named;
} Vote;

void sc_group_set_rows(ScGroup *group, GPtrArray *rows)
{
    g_autoptr(GPtrArray) earlier = group->rows;

    group->rows = g_ptr_array_ref(rows);
    group->parents = 0;
    for (guint i = 0; i < rows->len; i++)
        group->parents += !i || sc_node_at(rows, i)->parent != sc_node_at(rows, i - 1)->parent;
}

ScGroup *sc_group_new(GPtrArray *rows)
{
    ScGroup *group = g_new0(ScGroup, 1);

    sc_group_set_rows(group, rows);
    return group;
}

ScGroup *sc_group_of_one(const ScNode *row)
{
    g_autoptr(GPtrArray) rows = sc_nodes_of_one(row);

    return sc_group_new(rows);
}

void sc_group_free(ScGroup *group)
{
    if (!group)
        return;
    g_ptr_array_unref(group->rows);
    g_free(group);
}

GPtrArray *sc_groups_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)sc_group_free);
}

static void vote(GArray *votes, const ScNode *node, Reach reach, guint place, guint trait,
                 bool is_named)
{
    Vote cast = {(guint64)sc_hash_mix(place, reach) << 32 | trait, node->index, reach, is_named};

    g_array_append_val(votes, cast);
}

static void vote_for_element(GArray *votes, const ScLayout *layout, const ScNode *node)
{
    const ScFacts *facts = sc_facts(layout, node);
    guint tag = g_str_hash(node->name);
    guint lineage = sc_facts(layout, node->parent)->lineage;
    bool has_siblings = node->parent->child_count > 1;

    for (guint i = 0; i < facts->marks->len; i++) {
        const ScMark *mark = facts->marks->pdata[i];
        guint trait = sc_hash_mix(tag, mark->hash);

        if (mark->is_constant && mark->is_naming)
            vote(votes, node, ACROSS_PAGE, 0, trait, true);
        if (has_siblings && (mark->is_constant || !mark->words))
            vote(votes, node, AMONG_SIBLINGS, node->parent->index, trait, mark->is_naming);
    }
    vote(votes, node, AMONG_COUSINS, lineage, facts->kind, false);
    if (has_siblings) {
        vote(votes, node, AMONG_SIBLINGS, node->parent->index, facts->kind, false);
        vote(votes, node, AMONG_SIBLINGS, node->parent->index, tag, false);
    }
}

static bool is_header_row(const ScNode *node)
{
    if (!sc_node_is(node, "tr"))
        return false;
    for (const ScNode *cell = sc_node_first_child(node); cell; cell = sc_node_next_sibling(cell)) {
        if (sc_node_is(cell, "td") && cell->text_length)
            return sc_node_is(node->parent, "thead");
    }
    return sc_node_find(node, "th");
}

static int compare_votes(const void *one, const void *other)
{
    guint64 first = ((const Vote *)one)->group, second = ((const Vote *)other)->group;

    return (first > second) - (first < second);
}

/* Of nested elements, the outer ones are the rows. */
static ScGroup *group_of(const ScLayout *layout, const Vote *votes, guint count)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_sized_new(count);
    const ScNode *end = layout->root;

    for (guint i = 0; i < count; i++) {
        const ScNode *node = layout->root + votes[i].node;

        if (node >= end) {
            g_ptr_array_add(rows, (void *)node);
            end = sc_node_end(node);
        }
    }

    g_autoptr(ScGroup) group = sc_group_new(rows);
    bool are_only_children = votes->reach == AMONG_COUSINS && group->parents == rows->len;

    group->is_named = votes->is_named;
    return rows->len < 2 || are_only_children ? NULL : g_steal_pointer(&group);
}

guint sc_group_hash(const ScGroup *group)
{
    guint hash = 0;

    for (guint i = 0; i < group->rows->len; i++)
        hash = sc_hash_mix(hash, sc_node_at(group->rows, i)->index);
    return hash;
}

static gboolean have_same_rows(const void *one, const void *other)
{
    const GPtrArray *rows = ((const ScGroup *)one)->rows;
    const GPtrArray *others = ((const ScGroup *)other)->rows;

    return rows->len == others->len &&
           memcmp(rows->pdata, others->pdata, rows->len * sizeof *rows->pdata) == 0;
}

GPtrArray *sc_groups_find(const ScLayout *layout)
{
    g_autoptr(GArray) votes = g_array_new(FALSE, FALSE, sizeof(Vote));
    g_autoptr(GHashTable) seen = g_hash_table_new((GHashFunc)sc_group_hash, have_same_rows);
    GPtrArray *groups = sc_groups_new();

    for (const ScNode *node = layout->body + 1; node < sc_node_end(layout->body); node++) {
        if (sc_node_is_element(node) && !is_header_row(node) &&
            (node->text_length || sc_layout_images(layout, node + 1, sc_node_end(node))))
            vote_for_element(votes, layout, node);
    }
    g_array_sort(votes, compare_votes);
    for (guint start = 0, end = 0; start < votes->len; start = end) {
        const Vote *first = &g_array_index(votes, Vote, start);

        while (end < votes->len && g_array_index(votes, Vote, end).group == first->group)
            end++;

        g_autoptr(ScGroup) group = end - start > 1 ? group_of(layout, first, end - start) : NULL;
        ScGroup *twin = group ? g_hash_table_lookup(seen, group) : NULL;

        if (twin) {
            twin->is_named |= group->is_named;
        } else if (group) {
            g_hash_table_add(seen, group);
            g_ptr_array_add(groups, g_steal_pointer(&group));
        }
    }
    return groups;
}

/* Of equals, the one that starts first, which is the outer of two that wrap the same rows. */
static int compare_scores(const void *one, const void *other)
{
    const ScGroup *first = *(ScGroup *const *)one, *second = *(ScGroup *const *)other;

    if (first->score != second->score)
        return first->score < second->score ? 1 : -1;
    return (int)(sc_node_at(first->rows, 0) - sc_node_at(second->rows, 0));
}

void sc_groups_sort(GPtrArray *groups)
{
    g_ptr_array_sort(groups, compare_scores);
}

static const ScNode *last_part(const ScGroup *group, guint index)
{
    const ScNode *part = sc_node_at(group->rows, index);
    const ScNode *next_row = index + 1 < group->rows->len ? group->rows->pdata[index + 1] : NULL;

    for (guint i = 0; i < group->span; i++) {
        const ScNode *next = sc_node_next_sibling(part);

        if (!next || (next_row && sc_node_contains(next, next_row)))
            break;
        part = next;
    }
    return part;
}

const ScNode *sc_group_row_end(const ScGroup *group, guint index)
{
    return sc_node_end(last_part(group, index));
}

guint sc_group_row_bytes(const ScGroup *group, guint index)
{
    const ScNode *last = last_part(group, index);
    guint start = sc_node_at(group->rows, index)->text_start;

    return MAX(last->text_start + last->text_length, start) - start;
}

int sc_group_find_row(const ScGroup *group, const ScNode *node)
{
    guint low = 0, high = group->rows->len;

    while (low < high) {
        guint middle = (low + high) / 2;

        if (sc_node_at(group->rows, middle) <= node)
            low = middle + 1;
        else
            high = middle;
    }
    return low && node < sc_group_row_end(group, low - 1) ? (int)low - 1 : -1;
}

static bool has_row_in(const ScGroup *inner, const ScGroup *outer)
{
    for (guint i = 0; i < MIN(inner->rows->len, MAX_ROWS_COMPARED); i++) {
        if (sc_group_find_row(outer, inner->rows->pdata[i]) >= 0)
            return true;
    }
    return false;
}

bool sc_groups_overlap(const ScGroup *one, const ScGroup *other)
{
    return has_row_in(one, other) || has_row_in(other, one);
}
