#include "table/data_lists.h"

#include <math.h>

#include "base/text.h"
#include "selector/sort.h"
#include "table/score.h"

#define SAMPLE_ROWS 32
#define SHORTLIST 40
#define WRAPPED_SHARE 0.85 /* of a row's weight, in the one member that is the row itself */
#define MIN_FINER_SHARE 0.65
#define MIN_FINER_COUNT 3 /* for each section */
#define PLAIN_RICHNESS 0.35
#define RECORD_RICHNESS 0.75
#define PART_FACTOR 0.6

static double total_weight(const GPtrArray *branches)
{
    double total = 1;

    for (guint i = 0; i < branches->len && !((const ScBranch *)branches->pdata[i])->parent; i++)
        total += ((const ScBranch *)branches->pdata[i])->weight;
    return total;
}

/* Returns the weight of the members that the rows with `child` have beside it. */
static double weight_beside(const ScBranch *child)
{
    const ScBranch *parent = child->parent;
    g_autofree bool *has_child = g_new0(bool, parent->values->len);
    double weight = 0;

    for (guint i = 0; i < child->owners->len; i++)
        has_child[g_array_index(child->owners, guint, i)] = true;
    for (guint i = 0; i < parent->children->len; i++) {
        const ScBranch *other = parent->children->pdata[i];

        for (guint k = 0; other != child && k < other->owners->len; k++)
            weight += has_child[g_array_index(other->owners, guint, k)] * other->weight /
                      other->owners->len;
    }
    return weight;
}

const ScBranch *sc_data_unwrap(const ScBranch *items)
{
    if (items->parent && sc_text_equal(items->parent->step, "entries()"))
        return items;

    for (guint i = 0; i < items->children->len; i++) {
        const ScBranch *child = items->children->pdata[i];

        if (child->key && 2 * child->values->len > items->values->len && child->children->len &&
            sc_json_is(child->values->pdata[0], SC_JSON_OBJECT) && !child->is_in_text &&
            child->weight >= WRAPPED_SHARE * (child->weight + weight_beside(child)) &&
            (items->children->len <= MIN_FINER_COUNT * 2 ||
             child->values->len < items->values->len))
            return sc_data_unwrap(child);
    }
    return items;
}

static double echo_of(const ScBranch *rows, const char *const *terms)
{
    guint sampled = MIN(rows->values->len, SAMPLE_ROWS), mentions = 0;

    for (guint i = 0; terms && *terms && i < sampled; i++) {
        g_autofree char *text = sc_json_to_text(rows->values->pdata[i]);
        const char *const *term = terms;

        while (*term && !sc_text_contains_folded(text, *term))
            term++;
        mentions += *term != NULL;
    }
    return (double)mentions / sampled;
}

/* Returns the branch's weight, with each part counted by the share of the rows that have it. */
static double shared_weight(const ScBranch *branch, const ScBranch *rows)
{
    const ScBranch *first = branch->children->len ? branch->children->pdata[0] : NULL;
    double weight = 0;

    if (!first || first->is_item || g_str_has_suffix(first->step, "()"))
        return branch->weight * MIN(1, (double)branch->values->len / rows->values->len);
    for (guint i = 0; i < branch->children->len; i++)
        weight += shared_weight(branch->children->pdata[i], rows);
    return weight;
}

static double score_list(const ScBranch *rows, double total, const char *const *terms)
{
    g_autoptr(GPtrArray) leaves = sc_branch_leaves(rows);
    ScMeasures measures = {rows->values->len, rows->weight / total,
                           MIN(1, (1 + shared_weight(rows, rows)) / (1 + rows->weight)),
                           .variety = sc_branch_variety(rows, rows), .echo = echo_of(rows, terms)};
    guint values = 0;

    for (guint i = 0; i < leaves->len; i++) {
        const ScBranch *leaf = leaves->pdata[i];

        measures.variety = MAX(measures.variety, sc_branch_variety(leaf, rows));
        values += !leaf->is_item && 2 * leaf->values->len > rows->values->len;
    }
    measures.richness = values > 2 ? 1 : values == 2 ? RECORD_RICHNESS : PLAIN_RICHNESS;
    return sc_score(&measures);
}

static bool are_sections(const ScBranch *outer, const ScBranch *inner)
{
    bool is_envelope = outer->values->len == 1 && inner->values->len > 1 &&
                       sc_json_is(inner->values->pdata[0], SC_JSON_OBJECT);

    return inner != outer && sc_branch_contains(outer, inner) &&
           (is_envelope || (inner->children->len > 1 &&
                            inner->values->len >= MIN_FINER_COUNT * outer->values->len)) &&
           inner->weight >= MIN_FINER_SHARE * outer->weight;
}

static ScDataList *list_at(const GArray *lists, guint index)
{
    return &g_array_index(lists, ScDataList, index);
}

static void compare_lists(GArray *lists)
{
    for (guint i = 0; i < lists->len; i++) {
        for (guint k = 0; k < lists->len; k++) {
            if (are_sections(list_at(lists, i)->rows, list_at(lists, k)->rows))
                list_at(lists, i)->score =
                    MIN(list_at(lists, i)->score, PART_FACTOR * list_at(lists, k)->score);
        }
    }
    sc_sort_by_score(lists, offsetof(ScDataList, score));
    for (guint i = 1; i < lists->len; i++) {
        ScDataList *list = list_at(lists, i);

        for (guint k = 0; k < i && !list->is_part; k++) {
            const ScBranch *own = sc_branch_rows(list->rows),
                           *better = sc_branch_rows(list_at(lists, k)->rows);

            list->is_part = sc_branch_contains(own, better) || sc_branch_contains(better, own);
        }
    }
}

GArray *sc_data_lists(const GPtrArray *branches, const char *const *terms)
{
    GArray *lists = g_array_new(FALSE, FALSE, sizeof(ScDataList));
    double total = total_weight(branches);

    for (guint i = 0; i < branches->len; i++) {
        const ScBranch *items = branches->pdata[i];
        ScDataList list = {items, items->weight * (1 - 1.0 / (1 + items->values->len))};

        if (items->is_item && items->weight > 0)
            g_array_append_val(lists, list);
    }
    sc_sort_by_score(lists, offsetof(ScDataList, score));
    g_array_set_size(lists, MIN(lists->len, SHORTLIST));
    for (guint i = 0; i < lists->len; i++) {
        ScDataList *list = list_at(lists, i);

        list->rows = sc_data_unwrap(list->rows);
        list->score = score_list(list->rows, total, terms);
    }
    compare_lists(lists);
    return lists;
}

/* A record's own values count as a list's rows do, and as its echo if one is the value asked for.
 */
static double score_record(const ScBranch *record, double total, const char *const *terms)
{
    ScMeasures measures = {1, 0, 1, RECORD_RICHNESS, 1};
    g_autoptr(GPtrArray) leaves = sc_branch_leaves(record);

    for (guint i = 0; i < leaves->len; i++) {
        const ScBranch *leaf = leaves->pdata[i];
        const char *text = leaf->is_item ? NULL : sc_json_scalar_text(leaf->values->pdata[0]);

        if (!text || !*text)
            continue;
        measures.count += leaf->parent == record;
        measures.size +=
            leaf->weight / total / pow(2, MAX((int)(leaf->depth - record->depth) - 2, 0));
        if (terms && sc_text_listed(text, terms) && !sc_branch_items(record))
            measures.echo = PLAIN_RICHNESS;
    }
    return sc_score(&measures);
}

ScDataList sc_data_record(const GPtrArray *branches, const char *const *terms)
{
    double total = total_weight(branches);
    ScDataList best = {0};

    for (guint i = 0; i < branches->len; i++) {
        const ScBranch *branch = branches->pdata[i];
        bool is_object = sc_json_is(branch->values->pdata[0], SC_JSON_OBJECT);
        const ScBranch *first = branch->children->len ? branch->children->pdata[0] : NULL;
        bool is_list = first && !first->key &&
                       !sc_json_is(sc_json_at(branch->values->pdata[0], 0), SC_JSON_NUMBER);
        double score = is_object && !is_list && !sc_branch_rows(branch) &&
                               !sc_branch_rows(branch->parent) &&
                               !(branch->parent && sc_branch_items(branch->parent))
                           ? score_record(branch, total, terms)
                           : 0;

        if (score > best.score)
            best = (ScDataList){branch, score};
    }
    return best;
}
