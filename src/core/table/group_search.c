/* Finds a page's groups in one pass over it.
 *
 * Each element joins a few sets, one for each thing that it may share with other rows: its tag, its
 * kind or one of its marks. A set that ends up with two members is a group. Most sets reach only
 * as far as the children of one parent. Those are closed as soon as that parent is done, so the
 * tables stay small however large the page is. */
#include "table/groups.h"

typedef struct {
    gint64 key; /* what the members share; first, since a set is its own key in the table */
    const ScNode *last;
    GPtrArray *rows; /* NULL while `last` is the only member, as it is in most sets */
    bool is_named;
} Set;

typedef struct {
    GHashTable *by_key;
    GPtrArray *list; /* the same sets, owned, in the order in which they were opened */
} Sets;

typedef struct {
    const ScLayout *layout;
    Sets siblings;  /* among the children of the present parent */
    Sets cousins;   /* among the children of all parents with one lineage */
    Sets namesakes; /* among the elements with one naming mark, wherever they stand */
    GPtrArray *groups;
    GHashTable *seen; /* the same groups, by their rows */
} Search;

static void set_free(void *pointer)
{
    Set *set = pointer;

    g_clear_pointer(&set->rows, g_ptr_array_unref);
    g_free(set);
}

static Sets sets_new(void)
{
    return (Sets){g_hash_table_new(g_int64_hash, g_int64_equal),
                  g_ptr_array_new_with_free_func(set_free)};
}

static void sets_free(Sets sets)
{
    g_hash_table_unref(sets.by_key);
    g_ptr_array_unref(sets.list);
}

/* Adds the node to the set for that place and trait, unless it is inside the last member. */
static void join(Sets *sets, const ScNode *node, guint place, guint trait, bool is_named)
{
    gint64 key = (gint64)((guint64)trait << 32 | sc_hash_mix(place, trait));
    Set *set = g_hash_table_lookup(sets->by_key, &key);

    if (!set) {
        set = g_new(Set, 1);
        *set = (Set){key, node, NULL, is_named};
        g_hash_table_add(sets->by_key, set);
        g_ptr_array_add(sets->list, set);
    } else if (node >= sc_node_end(set->last)) {
        if (!set->rows)
            set->rows = sc_nodes_of_one(set->last);
        g_ptr_array_add(set->rows, (void *)node);
        set->last = node;
    }
}

static gboolean have_same_rows(const void *one, const void *other)
{
    return sc_nodes_equal(((const ScGroup *)one)->rows, ((const ScGroup *)other)->rows);
}

static void add_group(Search *search, const Set *set, bool are_cousins)
{
    g_autoptr(ScGroup) group = sc_group_new(set->rows);

    /* Cousins that each have a parent of their own are a part of those parents, and no list. */
    if (are_cousins && group->parents == group->rows->len)
        return;

    ScGroup *twin = g_hash_table_lookup(search->seen, group);

    if (twin) {
        twin->is_named |= set->is_named;
        return;
    }
    group->is_named = set->is_named;
    g_hash_table_add(search->seen, group);
    g_ptr_array_add(search->groups, g_steal_pointer(&group));
}

static void close_sets(Search *search, Sets *sets)
{
    for (guint i = 0; i < sets->list->len; i++) {
        const Set *set = sets->list->pdata[i];

        if (set->rows)
            add_group(search, set, sets == &search->cousins);
    }
    g_hash_table_remove_all(sets->by_key);
    g_ptr_array_set_size(sets->list, 0);
}

static bool may_be_row(const ScLayout *layout, const ScNode *node)
{
    return node->text_length || sc_layout_images(layout, node + 1, sc_node_end(node));
}

static void join_far_sets(Search *search, const ScNode *node)
{
    const ScFacts *facts = sc_facts(search->layout, node);

    for (guint i = 0; i < facts->marks->len; i++) {
        const ScMark *mark = facts->marks->pdata[i];

        if (mark->is_constant && (mark->is_naming || (mark->is_generated && node->child_count)))
            join(&search->namesakes, node, g_str_hash(node->name), mark->hash, true);
    }

    guint lineage = sc_facts(search->layout, node->parent)->lineage;

    join(&search->cousins, node, lineage, facts->kind, false);
    if (sc_tag_in(node, "li tr"))
        join(&search->cousins, node, lineage, g_str_hash(node->name), false);
}

static void group_children(Search *search, const ScNode *parent)
{
    for (const ScNode *node = sc_node_first_child(parent); node;
         node = sc_node_next_sibling(node)) {
        const ScFacts *facts = sc_facts(search->layout, node);
        guint tag = g_str_hash(node->name);

        if (!may_be_row(search->layout, node))
            continue;
        for (guint i = 0; i < facts->marks->len; i++) {
            const ScMark *mark = facts->marks->pdata[i];

            if (mark->is_constant || !mark->words)
                join(&search->siblings, node, tag, mark->hash, mark->is_naming);
        }
        join(&search->siblings, node, tag, facts->kind, false);
        join(&search->siblings, node, tag, tag, false);
    }
    close_sets(search, &search->siblings);
}

GPtrArray *sc_groups_find(const ScLayout *layout)
{
    g_autoptr(GHashTable) seen = g_hash_table_new((GHashFunc)sc_group_hash, have_same_rows);
    Search search = {layout, sets_new(), sets_new(), sets_new(), sc_groups_new(), seen};

    for (const ScNode *node = layout->body; node < sc_node_end(layout->body); node++) {
        if (node->child_count > 1)
            group_children(&search, node);
        if (node != layout->body && sc_node_is_element(node) && may_be_row(layout, node))
            join_far_sets(&search, node);
    }
    close_sets(&search, &search.cousins);
    close_sets(&search, &search.namesakes);
    sets_free(search.siblings);
    sets_free(search.cousins);
    sets_free(search.namesakes);
    return search.groups;
}
