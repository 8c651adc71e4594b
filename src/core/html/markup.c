#include "html/markup.h"

#include "base/limits.h"
#include "base/text.h"

#define STRING_BLOCK_BYTES (64 * SC_KIB)

ScMarkup *sc_markup_new(void)
{
    ScMarkup *markup = g_new0(ScMarkup, 1);

    markup->nodes = g_array_new(FALSE, FALSE, sizeof(ScParsedNode));
    markup->attributes = g_array_new(FALSE, TRUE, sizeof(ScAttribute));
    markup->strings = g_string_chunk_new(STRING_BLOCK_BYTES);
    g_array_set_size(markup->attributes, 1);
    return markup;
}

void sc_markup_free(ScMarkup *markup)
{
    if (!markup)
        return;
    g_array_unref(markup->nodes);
    g_array_unref(markup->attributes);
    g_string_chunk_free(markup->strings);
    if (markup->page)
        g_string_free(markup->page, TRUE);
    g_free(markup);
}

/* A shadow root that is being drawn. */
typedef struct Scope {
    const struct Scope *outer; /* the one that its host stands in */
    GHashTable *unslotted;     /* by slot name, a GArray of the indexes of the host's children */
} Scope;

typedef struct {
    guint index;
    guint depth;
    const Scope *scope;
} Pending;

typedef struct {
    const ScMarkup *markup;
    const guint *ends; /* for each node, the index just past its subtree */
    GArray *pending;   /* a stack, because a page may nest deeper than ours could */
    GPtrArray *scopes;
} Flattening;

static const ScParsedNode *node_at(const ScMarkup *markup, guint index)
{
    return &g_array_index(markup->nodes, ScParsedNode, index);
}

static const char *attribute_of(const ScMarkup *markup, guint index, const char *name,
                                const char *fallback)
{
    guint first = node_at(markup, index)->first_attribute;

    for (const ScAttribute *at = &g_array_index(markup->attributes, ScAttribute, first); at->name;
         at++) {
        if (g_str_equal(at->name, name))
            return at->value;
    }
    return fallback;
}

static bool is_shadow_root(const ScMarkup *markup, guint index)
{
    static const char *const modes[] = {"open", "closed", NULL};
    const ScParsedNode *node = node_at(markup, index);

    return node->first_attribute && *node->name == 't' && g_str_equal(node->name, "template") &&
           sc_text_listed(attribute_of(markup, index, "shadowrootmode", ""), modes);
}

static bool has_shadow_root(const ScMarkup *markup)
{
    for (guint i = 0; i < markup->nodes->len; i++) {
        if (is_shadow_root(markup, i))
            return true;
    }
    return false;
}

static guint *find_ends(const ScMarkup *markup)
{
    guint count = markup->nodes->len;
    guint *ends = g_new0(guint, count);

    for (guint i = count; i-- > 0;) {
        guint end = i + 1;

        while (end < count && node_at(markup, end)->depth > node_at(markup, i)->depth)
            end = ends[end];
        ends[i] = end;
    }
    return ends;
}

static void scope_free(void *pointer)
{
    Scope *scope = pointer;

    g_hash_table_unref(scope->unslotted);
    g_free(scope);
}

static GArray *children_of(const Flattening *flattening, guint parent)
{
    GArray *children = g_array_new(FALSE, FALSE, sizeof(guint));

    for (guint i = parent + 1; i < flattening->ends[parent]; i = flattening->ends[i])
        g_array_append_val(children, i);
    return children;
}

static void push_all(Flattening *flattening, const GArray *indexes, guint depth, const Scope *scope)
{
    for (guint i = indexes->len; i-- > 0;) {
        Pending next = {g_array_index(indexes, guint, i), depth, scope};

        g_array_append_val(flattening->pending, next);
    }
}

static const Scope *enter_host(Flattening *flattening, const GArray *children, const Scope *outer)
{
    Scope *scope = g_new(Scope, 1);

    scope->outer = outer;
    scope->unslotted =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
    g_ptr_array_add(flattening->scopes, scope);
    for (guint i = 0; i < children->len; i++) {
        guint child = g_array_index(children, guint, i);
        const char *name = attribute_of(flattening->markup, child, "slot", "");
        GArray *slotted = g_hash_table_lookup(scope->unslotted, name);

        if (is_shadow_root(flattening->markup, child))
            continue;
        if (!slotted) {
            slotted = g_array_new(FALSE, FALSE, sizeof(guint));
            g_hash_table_insert(scope->unslotted, (void *)name, slotted);
        }
        g_array_append_val(slotted, child);
    }
    return scope;
}

/* Only the first slot of a name is filled. Returns whether this is one. */
static bool fill_slot(Flattening *flattening, const Pending *slot)
{
    if (!slot->scope || !sc_text_equal(node_at(flattening->markup, slot->index)->name, "slot"))
        return false;

    const char *name = attribute_of(flattening->markup, slot->index, "name", "");
    const GArray *slotted = g_hash_table_lookup(slot->scope->unslotted, name);

    if (slotted)
        push_all(flattening, slotted, slot->depth + 1, slot->scope->outer);
    return g_hash_table_remove(slot->scope->unslotted, name);
}

static void push_content(Flattening *flattening, const Pending *parent)
{
    g_autoptr(GArray) children = children_of(flattening, parent->index);

    for (guint i = 0; i < children->len; i++) {
        guint child = g_array_index(children, guint, i);

        if (!is_shadow_root(flattening->markup, child))
            continue;

        g_autoptr(GArray) content = children_of(flattening, child);

        push_all(flattening, content, parent->depth + 1,
                 enter_host(flattening, children, parent->scope));
        return;
    }
    push_all(flattening, children, parent->depth + 1, parent->scope);
}

GArray *sc_markup_as_drawn(const ScMarkup *markup)
{
    if (!has_shadow_root(markup))
        return g_array_ref(markup->nodes);

    g_autofree guint *ends = find_ends(markup);
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(Pending));
    g_autoptr(GPtrArray) scopes = g_ptr_array_new_with_free_func(scope_free);
    Flattening flattening = {markup, ends, pending, scopes};
    GArray *flat = g_array_sized_new(FALSE, FALSE, sizeof(ScParsedNode), markup->nodes->len);

    for (guint top = 0; top < markup->nodes->len; top = ends[top]) {
        g_array_append_vals(pending, &(Pending){top, 1, NULL}, 1);
        while (pending->len) {
            Pending next = g_array_index(pending, Pending, pending->len - 1);
            ScParsedNode node = *node_at(markup, next.index);

            g_array_set_size(pending, pending->len - 1);
            node.depth = next.depth;
            g_array_append_val(flat, node);
            if (node.name && !fill_slot(&flattening, &next))
                push_content(&flattening, &next);
        }
    }
    return flat;
}
