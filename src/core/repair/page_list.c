/* Decides whether the best list that page_search.h found is surely the learned one. Where the
 * recorded values recur, they decide. Where the content has changed too, the values must be alike,
 * and several independent signs must agree. In both cases the list must be whole, and have no close
 * rival. */

#include "html/selector.h"
#include "repair/page_search.h"
#include "selector/locator.h"

#define NEAR_BYTES 200     /* of text */
#define MIN_TELLING_SIZE 5 /* in nodes, of a row that its build identifies */

#define NEARLY_EQUAL 0.9
#define MIN_LIKENESS 0.55
#define MIN_SIGNS 2.0
#define CLEAR_LEAD 0.5

/* Whether `whole` has all of `part`'s rows, and further ones that are placed as they are. */
static bool completes(const ScGroup *whole, const ScGroup *part, const ScLayout *layout)
{
    const ScFacts *model = sc_facts(layout, part->rows->pdata[0]);
    guint shared = 0;

    for (guint i = 0; i < whole->rows->len; i++) {
        const ScNode *row = whole->rows->pdata[i];

        if (shared < part->rows->len && row == part->rows->pdata[shared])
            shared++;
        else if (sc_facts(layout, row)->lineage != model->lineage)
            return false;
    }
    return shared == part->rows->len && whole->rows->len > shared;
}

/* Returns the best list, or a longer one that completes it. */
static const ScList *choose_list(const GPtrArray *lists, const ScLayout *layout)
{
    const ScList *best = lists->pdata[0];

    for (guint i = 1; i < lists->len; i++) {
        const ScList *list = lists->pdata[i];

        if (completes(list->group, best->group, layout))
            best = list;
    }
    return best;
}

/* Whether two groups are copies of one list. Copies for different screens may differ in a few
 * rows. */
static bool show_the_same(const ScGroup *one, const ScGroup *other)
{
    guint same = 0;

    for (guint i = 0; one->rows->len == other->rows->len && i < one->rows->len; i++) {
        same +=
            sc_page_text_digest(one->rows->pdata[i]) == sc_page_text_digest(other->rows->pdata[i]);
    }
    return same == one->rows->len || (2 * same > one->rows->len && !sc_groups_overlap(one, other));
}

/* Returns how far the best list is ahead. Against another list of some size, being ranked as the
 * page's main list says little, so that sign is not counted. */
static double lead_over(const ScList *list, const ScList *best)
{
    bool is_peer = !list->is_foreign && 2 * list->group->rows->len > best->group->rows->len &&
                   !sc_groups_overlap(list->group, best->group);

    return best->score - list->score - (best->is_main && is_peer);
}

static bool is_rival(const ScListSearch *search, const ScList *list, const ScList *best)
{
    if (list == best || lead_over(list, best) >= CLEAR_LEAD ||
        (list->is_foreign && sc_groups_overlap(list->group, best->group)) ||
        completes(best->group, list->group, search->layout) ||
        show_the_same(list->group, best->group))
        return false;
    /* Two levels of the same rows are one list, from which the fields take what they need. */
    if (list->group->rows->len == best->group->rows->len &&
        sc_groups_overlap(list->group, best->group))
        return search->value_is_row && best->recall < SC_SAME_ROWS;
    return best->recall < SC_SAME_ROWS ||
           (list->precision >= best->precision && list->group->rows->len != best->group->rows->len);
}

static bool are_built_alike(const ScLayout *layout, const ScNode *one, const ScNode *other)
{
    for (guint i = 1; one->size == other->size && i < one->size; i++) {
        if (one[i].kind != other[i].kind ||
            sc_facts(layout, one + i)->kind != sc_facts(layout, other + i)->kind)
            return false;
    }
    return one->size == other->size && one->size >= MIN_TELLING_SIZE;
}

static bool is_near(const ScGroup *group, const ScNode *node)
{
    const ScNode *first = group->rows->pdata[0], *last = sc_last_node(group->rows);

    return node->text_start + node->text_length + NEAR_BYTES >= first->text_start &&
           node->text_start <= last->text_start + last->text_length + NEAR_BYTES;
}

/* Whether an element is an advert or stands beside the content, and so is no missing row. */
static bool is_extra(const ScListSearch *search, const ScNode *node)
{
    g_autoptr(GPtrArray) alone = sc_nodes_of_one(node);

    return sc_facts(search->layout, node)->is_advert ||
           sc_page_rows_are_beside(search->page, alone, search->layout);
}

/* Whether the element is a row or a part of one. A reply inside a comment is neither. */
static bool is_in_rows(const ScLayout *layout, const ScGroup *group, const ScNode *node)
{
    int index = sc_group_find_row(group, node);
    const ScNode *row = index < 0 ? NULL : group->rows->pdata[index];

    return row && (row == node || !sc_layout_is_named(layout, row) ||
                   sc_facts(layout, row)->kind != sc_facts(layout, node)->kind);
}

/* Whether an element beside the rows, and no copy of one, is built as they are or holds a recorded
 * value that they lack. */
static bool leaves_out_a_row(const ScListSearch *search, const ScGroup *group)
{
    const ScNode *first = group->rows->pdata[0], *body = search->layout->body;
    g_autofree bool *found = g_new0(bool, search->values->len + 1);
    g_autoptr(GHashTable) texts = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < group->rows->len; i++) {
        const ScNode *value = sc_list_search_value(search, group->rows->pdata[i]);

        g_hash_table_add(texts, GINT_TO_POINTER(sc_page_text_digest(group->rows->pdata[i])));
        if (value)
            found[search->nearest[value->index]] = true;
    }
    for (const ScNode *node = body; node < sc_node_end(body); node++) {
        if (!sc_node_is(node, first->name) || !node->text_length || !is_near(group, node) ||
            is_in_rows(search->layout, group, node) ||
            g_hash_table_contains(texts, GINT_TO_POINTER(sc_page_text_digest(node))))
            continue;

        const ScNode *value = sc_list_search_value(search, node);

        if (value && !found[search->nearest[value->index]] &&
            search->closeness[value->index] >= NEARLY_EQUAL)
            return true;
        if (!value && are_built_alike(search->layout, first, node) && !is_extra(search, node))
            return true;
    }
    return false;
}

/* Whether enough speaks for a list whose values are all new. */
static bool is_confirmed(const ScListSearch *search, const ScList *list)
{
    gint64 enough = MIN(sc_json_get_integer(search->page, "count", 0), SC_MIN_UNKNOWN_ROWS);

    return list->likeness >= MIN_LIKENESS && list->signs >= MIN_SIGNS &&
           list->group->rows->len >= enough;
}

static const char *find_doubt(const ScListSearch *search, const GPtrArray *lists,
                              const ScList *best)
{
    /* The parts of a row would pass for a list that holds all the recorded values. */
    if (sc_json_get_integer(search->page, "count", 0) < 2)
        return "the example had one row, which is too little to know its list by";
    if (best->fields.doubt)
        return best->fields.doubt;
    if (best->recall < 1 && leaves_out_a_row(search, best->group))
        return "the nearest rows are only a part of the list";
    if (best->recall < SC_SAME_ROWS && best->is_foreign)
        return "the nearest rows are those of another list";
    if (best->recall < SC_SAME_ROWS && !is_confirmed(search, best))
        return "too little shows that the nearest rows are the ones that were learned";
    for (guint i = 0; i < lists->len; i++) {
        if (is_rival(search, lists->pdata[i], best))
            return "another list fits nearly as well";
    }
    return NULL;
}

/* The old selector stays where only the fields have changed. */
static char *locate_rows(const ScListSearch *search, const ScGroup *group)
{
    g_autoptr(GPtrArray) old = sc_select_all(search->layout->root, search->recipe->items);
    const ScTarget target = {.nodes = group->rows};

    if (sc_nodes_equal(old, group->rows))
        return g_strdup(search->recipe->items);
    return sc_locate(search->layout, &target, NULL);
}

void sc_page_repair_list(ScRepair *repair, const ScJson *profile, const ScRecipe *recipe,
                         const ScLayout *layout)
{
    g_autoptr(ScListSearch) search = sc_list_search_new(profile, recipe->html, layout);
    g_autoptr(GPtrArray) lists = sc_list_search_run(search);
    const ScList *best = lists->len ? choose_list(lists, layout) : NULL;
    g_autofree char *items = best ? locate_rows(search, best->group) : NULL;

    if (!items)
        return;
    repair->recipe = sc_page_recipe_with(recipe, items, best->fields.specs, layout);
    repair->doubt = g_strdup(find_doubt(search, lists, best));
}
