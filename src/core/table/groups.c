#include "table/groups.h"

#define MAX_ROWS_COMPARED 80
#define MAX_LENGTH_RATIO 2
#define SLACK_BYTES 20 /* short rows differ in length more freely */
#define MIN_SAMPLE_ROWS 3
#define SAMPLE_NODES_PER_ROW 200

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

guint sc_group_hash(const ScGroup *group)
{
    const ScNode *root = sc_node_root(sc_node_at(group->rows, 0));
    guint hash = 0;

    for (guint i = 0; i < group->rows->len; i++)
        hash = sc_hash_mix(hash, (guint)(sc_node_at(group->rows, i) - root));
    return hash;
}

/* Of groups with equal scores, the one that starts first wins: that is the outer of two that wrap
 * the same rows. */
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

void sc_groups_keep_best(GPtrArray *groups, guint count)
{
    g_autoptr(GPtrArray) best = g_ptr_array_new();

    for (guint i = 0; i < groups->len; i++) {
        guint place = best->len;

        while (place > 0 && compare_scores(&groups->pdata[i], &best->pdata[place - 1]) < 0)
            place--;
        g_ptr_array_insert(best, (int)place, g_steal_pointer(&groups->pdata[i]));
        if (best->len > count)
            sc_group_free(g_ptr_array_steal_index(best, count));
    }
    g_ptr_array_set_size(groups, 0);
    g_ptr_array_extend(groups, best, NULL, NULL);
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

static double bytes_of(const ScGroup *group)
{
    double bytes = 0;

    for (guint i = 0; i < group->rows->len; i++)
        bytes += SLACK_BYTES + sc_group_row_bytes(group, i);
    return bytes;
}

bool sc_group_includes(const ScGroup *whole, const ScGroup *part)
{
    for (guint i = 0; i < part->rows->len; i++) {
        const ScNode *row = sc_node_at(part->rows, i);
        int index = sc_group_find_row(whole, row);

        if (index < 0 || sc_node_at(whole->rows, (guint)index)->text_length != row->text_length ||
            whole->span != part->span)
            return false;
    }
    return whole->rows->len > part->rows->len;
}

bool sc_group_adds_longer_rows(const ScGroup *whole, const ScGroup *part)
{
    double added = (bytes_of(whole) - bytes_of(part)) / (whole->rows->len - part->rows->len);

    return whole->parents > part->parents && part->rows->len > MIN_SAMPLE_ROWS &&
           added > MAX_LENGTH_RATIO * bytes_of(part) / part->rows->len;
}

void sc_group_sample(const ScGroup *group, guint first, guint most, ScRowSample *sample)
{
    guint total = group->rows->len;
    guint64 nodes = 1;

    for (guint i = 0; i < total; i++)
        nodes += (guint64)(sc_group_row_end(group, i) - sc_node_at(group->rows, i));

    guint64 affordable = MAX((guint64)SAMPLE_NODES_PER_ROW * most * total / nodes, MIN_SAMPLE_ROWS);
    guint count = (guint)MIN(MIN(total, most), affordable);

    for (guint i = 0; i <= count && sample->count < SC_MAX_SAMPLE_ROWS; i++) {
        guint index = i ? sc_spread(i - 1, count, total) : first;

        if (i && index == first)
            continue;
        sample->rows[sample->count] = sc_node_at(group->rows, index);
        sample->ends[sample->count++] = sc_group_row_end(group, index);
    }
}
