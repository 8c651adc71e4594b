#include "proof/extent.h"

#include <string.h>

#include "base/text.h"

static GHashTable *texts_of(const ScGroup *group)
{
    GHashTable *texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < group->rows->len; i++)
        g_hash_table_add(texts, sc_node_text(sc_node_at(group->rows, i)));
    return texts;
}

static bool is_among(GHashTable *texts, const ScNode *row)
{
    g_autofree char *text = sc_node_text(row);

    return g_hash_table_contains(texts, text);
}

ScGroup *sc_extent_with_sequel(const ScGroup *group, const ScLayout *layout)
{
    const ScNode *last = sc_last_node(group->rows), *container = last->parent;
    const ScFacts *own = sc_facts(layout, last);

    /* For linked rows and tables, sc_account() has settled it by the headings. */
    if (!sc_layout_is_named(layout, last) || sc_node_find(last, "a") || sc_node_is(last, "tr") ||
        !container->parent)
        return NULL;

    const ScNode *section =
        container->parent->parent ? container->parent->parent : container->parent;
    g_autoptr(GHashTable) texts = texts_of(group);
    g_autoptr(GPtrArray) rows = g_ptr_array_copy(group->rows, NULL, NULL);

    for (const ScNode *node = sc_node_end(container); node < sc_node_end(section); node++) {
        if (sc_node_is(node, last->name) && sc_facts(layout, node)->kind == own->kind &&
            sc_facts(layout, node->parent)->kind != sc_facts(layout, container)->kind &&
            sc_facts(layout, node)->prominence >= own->prominence && !is_among(texts, node))
            g_ptr_array_add(rows, (void *)node);
    }
    return rows->len > group->rows->len ? sc_group_new(rows) : NULL;
}

static bool is_named_in_words(const ScNode *node)
{
    const char *id = sc_node_attribute(node, "id");

    return id && !strpbrk(id, G_CSET_DIGITS);
}

ScGroup *sc_extent_own_run(const ScGroup *group, const ScNode *anchor)
{
    int anchored = sc_group_find_row(group, anchor);
    const ScNode *container =
        anchored < 0 ? NULL : sc_node_at(group->rows, (guint)anchored)->parent;
    g_autoptr(GPtrArray) run = g_ptr_array_new();
    bool has_other = false;

    for (guint i = 0; is_named_in_words(container) && i < group->rows->len; i++) {
        const ScNode *row = sc_node_at(group->rows, i);

        if (row->parent == container)
            g_ptr_array_add(run, (void *)row);
        else
            has_other |= is_named_in_words(row->parent);
    }
    return has_other && run->len > 1 ? sc_group_new(run) : NULL;
}

bool sc_extent_overruns(const ScGroup *group, const ScGroup *copy)
{
    g_autoptr(GHashTable) texts = texts_of(copy);
    guint shared = 0;

    for (guint start = 0, end = 0; start < group->rows->len; start = end) {
        guint copied = 0;

        for (; end < group->rows->len &&
               sc_node_at(group->rows, end)->parent == sc_node_at(group->rows, start)->parent;
             end++)
            copied += is_among(texts, sc_node_at(group->rows, end));
        shared += 2 * copied > end - start ? end - start : 0;
    }
    return shared == copy->rows->len && shared < group->rows->len && 2 * shared > group->rows->len;
}
