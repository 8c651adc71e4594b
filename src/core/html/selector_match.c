/* Finds the elements that a chain of compounds leads to, without ever backtracking.
 *
 * A search walks the tree once and carries, as bits, the compounds that could match next. :has()
 * and a leading ~ would repeat that walk for every element, so for them one walk backward through
 * the tree finds the first match from every scope at once. */
#include "base/text.h"
#include "html/selector_parts.h"
#include "html/tree.h"

#define NO_NODE G_MAXUINT32

/* A set of a chain's compounds, with one bit for each. */
typedef guint64 Compounds;

/* The compounds that one element's children could match next, by the combinator before each. */
typedef struct {
    Compounds by[SC_COMBINATOR_COUNT];
} Level;

typedef struct {
    const ScChain *chain;
    Level after;    /* the compounds that follow each combinator */
    GArray *levels; /* of Level; the first is that of the scope and its siblings */
} Search;

static const ScCompound *compound_at(const ScChain *chain, guint index)
{
    return chain->compounds->pdata[index];
}

static bool leads_sideways(const ScChain *chain, guint index)
{
    ScCombinator combinator = compound_at(chain, index)->combinator;

    return combinator == SC_COMBINATOR_NEXT || combinator == SC_COMBINATOR_LATER;
}

static Compounds awaited_at(const Level *level)
{
    return level->by[SC_COMBINATOR_DESCENDANT] | level->by[SC_COMBINATOR_CHILD] |
           level->by[SC_COMBINATOR_NEXT] | level->by[SC_COMBINATOR_LATER];
}

/* Tests an element against the awaited compounds, and hands the successors of those that it matches
 * on to its siblings and its children. Returns whether it matches the chain's last compound. */
static bool visit(Search *search, const ScNode *node, guint depth, Compounds awaited)
{
    Compounds following = 0;

    for (guint i = 0; awaited >> i; i++) {
        if ((awaited >> i & 1) && sc_compound_matches(compound_at(search->chain, i), node))
            following |= (Compounds)2 << i;
    }
    if (search->levels->len < depth + 2)
        g_array_set_size(search->levels, depth + 2);

    const Compounds *after = search->after.by;
    Compounds *siblings = g_array_index(search->levels, Level, depth).by;

    siblings[SC_COMBINATOR_NEXT] = following & after[SC_COMBINATOR_NEXT];
    siblings[SC_COMBINATOR_LATER] |= following & after[SC_COMBINATOR_LATER];
    g_array_index(search->levels, Level, depth + 1) = (Level){{
        [SC_COMBINATOR_DESCENDANT] =
            siblings[SC_COMBINATOR_DESCENDANT] | (following & after[SC_COMBINATOR_DESCENDANT]),
        [SC_COMBINATOR_CHILD] = following & after[SC_COMBINATOR_CHILD],
    }};
    return following >> search->chain->compounds->len;
}

/* The scope is tested against compound 0, which stands for it. It may also match compound 1, as a
 * row `li` does for the field `li > a`. */
static Compounds awaited_at_scope(const ScChain *chain, const ScNode *scope)
{
    bool may_start_chain = !chain->anchored && sc_node_is_element(scope) &&
                           chain->compounds->len > 2 && !leads_sideways(chain, 2);

    return may_start_chain ? 1 | 2 : 1;
}

/* Adds every match to `found` and returns NULL. If `found` is NULL, returns the first match
 * instead. */
static const ScNode *walk_chain(const ScChain *chain, const ScNode *scope, GPtrArray *found)
{
    g_autoptr(GArray) levels = g_array_sized_new(FALSE, TRUE, sizeof(Level), 16);
    Search search = {.chain = chain, .levels = levels};
    const ScNode *end = sc_node_end(scope->parent ? scope->parent : scope);

    for (guint i = 1; i < chain->compounds->len; i++)
        search.after.by[compound_at(chain, i)->combinator] |= (Compounds)1 << i;
    for (const ScNode *node = scope; node < end;) {
        guint depth = node->depth - scope->depth;
        Compounds awaited = node == scope ? awaited_at_scope(chain, scope)
                                          : awaited_at(&g_array_index(levels, Level, depth));

        if (!awaited) {
            node = sc_node_end(node->parent);
            continue;
        }
        if (node->kind != SC_NODE_TEXT && visit(&search, node, depth, awaited)) {
            if (!found)
                return node;
            g_ptr_array_add(found, (void *)node);
        }
        node++;
    }
    return NULL;
}

/* Does the same, faster for the usual chain, which is wholly at or below a match of its first
 * compound. Nothing needs to be carried on the way to those. */
static const ScNode *search_chain(const ScChain *chain, const ScNode *scope, GPtrArray *found)
{
    bool is_single = chain->compounds->len == 2;

    if (chain->anchored || (!is_single && leads_sideways(chain, 2)))
        return walk_chain(chain, scope, found);

    const ScCompound *first = compound_at(chain, 1);
    const char *tag = first->tag;

    for (const ScNode *node = scope + is_single, *end = sc_node_end(scope); node < end; node++) {
        if ((tag && *tag != *node->name) || !sc_node_is_element(node) ||
            !sc_compound_matches(first, node))
            continue;

        const ScNode *match = is_single ? node : walk_chain(chain, node, found);

        if (!found && match)
            return match;
        if (is_single)
            g_ptr_array_add(found, (void *)node);
        else
            node = sc_node_end(node) - 1;
    }
    return NULL;
}

/* Takes one step backward through a chain. `from` holds, for each node, the chain's first match
 * supposing that the node matches `compound`. The new table holds, for each node, the first match
 * supposing that the node matches the compound before that one. */
static guint32 *step_back(const ScCompound *compound, const ScNode *root, guint32 *from)
{
    guint32 count = root->size;
    guint32 *first = g_new(guint32, count);

    for (guint32 i = 0; i < count; i++)
        first[i] = NO_NODE;
    for (guint32 i = count; i-- > 1;) {
        const ScNode *node = root + i;

        if (!sc_node_is_element(node))
            continue;
        if (from[i] != NO_NODE && !sc_compound_matches(compound, node))
            from[i] = NO_NODE;

        guint32 *above = &first[node->parent->index];
        const ScNode *next = sc_node_next_sibling(node);

        if (compound->combinator == SC_COMBINATOR_DESCENDANT)
            *above = MIN(*above, MIN(from[i], first[i]));
        else if (compound->combinator == SC_COMBINATOR_CHILD)
            *above = MIN(*above, from[i]);
        else if (next && compound->combinator == SC_COMBINATOR_NEXT)
            first[i] = from[next->index];
        else if (next)
            first[i] = MIN(from[next->index], first[next->index]);
    }
    return first;
}

/* Returns the chain's first match from `scope`, out of a table that is filled once for each
 * tree. */
static const ScNode *look_up_first(ScChain *chain, const ScNode *scope)
{
    const ScNode *root = sc_node_root(scope);

    if (sc_node_table_renew(&chain->first, scope)) {
        for (guint32 i = 0; i < root->size; i++)
            chain->first.values[i] = i;
        for (guint i = chain->compounds->len - 1; i > 0; i--) {
            g_autofree guint32 *from = chain->first.values;

            chain->first.values = step_back(compound_at(chain, i), root, from);
        }
    }

    guint32 index = chain->first.values[scope->index];

    return index != NO_NODE && sc_compound_matches(compound_at(chain, 0), scope) ? root + index
                                                                                 : NULL;
}

/* Whether a search may have to pass all of the scope's later siblings. */
static bool scans_later_siblings(const ScChain *chain)
{
    for (guint i = 1; i < chain->compounds->len && leads_sideways(chain, i); i++) {
        if (compound_at(chain, i)->combinator == SC_COMBINATOR_LATER)
            return true;
    }
    return false;
}

const ScNode *sc_selector_first(const ScSelector *selector, const ScNode *scope)
{
    const ScNode *first = NULL;

    for (guint i = 0; i < selector->chains->len; i++) {
        ScChain *chain = selector->chains->pdata[i];
        const ScNode *node = scans_later_siblings(chain) ? look_up_first(chain, scope)
                                                         : search_chain(chain, scope, NULL);

        if (node && (!first || node < first))
            first = node;
    }
    return first;
}

bool sc_selector_reaches(const ScSelector *selector, const ScNode *node)
{
    for (guint i = 0; i < selector->chains->len; i++) {
        if (look_up_first(selector->chains->pdata[i], node))
            return true;
    }
    return false;
}

static int compare_places(const void *one, const void *other)
{
    const ScNode *first = *(const ScNode *const *)one;
    const ScNode *second = *(const ScNode *const *)other;

    return (first > second) - (first < second);
}

GPtrArray *sc_selector_all(const ScSelector *selector, const ScNode *scope)
{
    GPtrArray *found = g_ptr_array_new();
    guint kept = 0;

    for (guint i = 0; i < selector->chains->len; i++)
        search_chain(selector->chains->pdata[i], scope, found);
    if (selector->chains->len == 1)
        return found;

    g_ptr_array_sort(found, compare_places);
    for (guint i = 0; i < found->len; i++) {
        if (!kept || found->pdata[i] != found->pdata[kept - 1])
            found->pdata[kept++] = found->pdata[i];
    }
    g_ptr_array_set_size(found, (int)kept);
    return found;
}

static bool chain_matches(ScChain *chain, const ScNode *node)
{
    if (!chain->anchored && chain->compounds->len == 2)
        return sc_node_is_element(node) && sc_compound_matches(compound_at(chain, 1), node);

    if (sc_node_table_renew(&chain->found, node)) {
        g_autoptr(GPtrArray) found = g_ptr_array_new();

        search_chain(chain, sc_node_root(node), found);
        for (guint i = 0; i < found->len; i++)
            chain->found.values[((const ScNode *)found->pdata[i])->index] = true;
    }
    return chain->found.values[node->index];
}

bool sc_selector_matches(const ScSelector *selector, const ScNode *node)
{
    for (guint i = 0; i < selector->chains->len; i++) {
        if (chain_matches(selector->chains->pdata[i], node))
            return true;
    }
    return false;
}

/* Whether the container has an element with the item's tag, or any element if `tag` is NULL. The
 * row of headings that an empty table keeps does not count. */
static bool holds_item(const ScNode *container, const char *tag)
{
    if (!tag)
        return sc_node_first_child(container);
    return sc_node_find(container, g_str_equal(tag, "tr") ? "td" : tag);
}

/* Adds the number of the chain's containers to `*count`. Returns false if one of them holds an
 * element like the item. */
static bool count_empty_containers(const ScChain *chain, const ScNode *root, guint *count)
{
    guint last = chain->compounds->len - 1;

    if (last < 2 || leads_sideways(chain, last))
        return true;

    const char *tag = compound_at(chain, last)->tag;
    g_autoptr(GPtrArray) containers = g_ptr_array_new();
    g_autoptr(GPtrArray) compounds = g_ptr_array_new();
    const ScNode *outer = NULL;

    for (guint i = 0; i < last; i++)
        g_ptr_array_add(compounds, chain->compounds->pdata[i]);
    search_chain(&(ScChain){.compounds = compounds, .anchored = chain->anchored}, root, containers);
    for (guint i = 0; i < containers->len; i++) {
        if (outer && sc_node_contains(outer, containers->pdata[i]))
            continue;
        outer = containers->pdata[i];
        if (holds_item(outer, tag))
            return false;
    }
    *count += containers->len;
    return true;
}

bool sc_selector_finds_empty_container(const ScSelector *selector, const ScNode *root)
{
    guint count = 0;

    for (guint i = 0; i < selector->chains->len; i++) {
        if (!count_empty_containers(selector->chains->pdata[i], root, &count))
            return false;
    }
    return count > 0;
}

/* A call's extraction and each of its checks ask for the same rows, so the last answer is kept. */
GPtrArray *sc_select_all(const ScNode *scope, const char *selector)
{
    ScTree *tree = (ScTree *)sc_node_tree(scope);
    bool is_root = !scope->parent;

    if (is_root && sc_text_equal(selector, tree->last_selector))
        return g_ptr_array_copy(tree->last_matches, NULL, NULL);

    g_autoptr(ScSelector) parsed = sc_selector_parse(selector, NULL);
    GPtrArray *matches = parsed ? sc_selector_all(parsed, scope) : g_ptr_array_new();

    if (is_root && matches->len) {
        g_free(tree->last_selector);
        g_clear_pointer(&tree->last_matches, g_ptr_array_unref);
        tree->last_selector = g_strdup(selector);
        tree->last_matches = g_ptr_array_copy(matches, NULL, NULL);
    }
    return matches;
}

const ScNode *sc_select_first(const ScNode *scope, const char *selector)
{
    g_autoptr(ScSelector) parsed = sc_selector_parse(selector, NULL);

    return parsed ? sc_selector_first(parsed, scope) : NULL;
}
