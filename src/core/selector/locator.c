/* A selector is the cheapest set of a few clues that are all true of the target's elements, and of
 * which at least one is false of each wrong element.
 *
 * Trying every such set on the page would cost far more than parsing it. So a set is chosen against
 * a few known wrong elements, and only that set is tried. Some of the wrong elements that it finds
 * join the known ones, and the choice is made again. */
#include "selector/locator.h"

#include <stdlib.h>
#include <string.h>

#include "selector/clues.h"

#define MAX_CLUES_IN_SELECTOR 4
#define OWN_ORDER "#.[:"
#define MAX_ROUNDS 12
#define WRONG_PER_ROUND 5
#define SAMPLE_NODES 12
#define MAX_COMBINATIONS 20000

/* The low bits of a clue's `excludes` stand for wrong elements on the site's other pages: those in
 * other places, and those among the rows, such as a "nothing found", or under another caption.
 * The rest stand for the wrong elements seen so far. */
#define ELSEWHERE ((guint64)1)
#define AMONG_ROWS ((guint64)2)
#define OTHER_CAPTION ((guint64)4)
#define FIRST_SEEN ((guint64)8)
G_STATIC_ASSERT((MAX_ROUNDS * WRONG_PER_ROUND) < 61);

typedef struct {
    const ScClue *clues[MAX_CLUES_IN_SELECTOR];
    guint count;
    int cost;
} Choice;

typedef struct {
    const ScLayout *layout;
    const ScTarget *target;
    GPtrArray *clues;
    GPtrArray *wrong;
    GPtrArray *useful; /* the clues that no cheaper one stands in for */
    Choice best;
    guint combinations_left;
} Search;

static void keep_true_clues(GPtrArray *clues, guint start, const ScNode *node)
{
    for (guint i = clues->len; i-- > start;) {
        if (!sc_clue_holds(clues->pdata[i], node))
            g_ptr_array_remove_index(clues, i);
    }
}

static bool holds_somewhere(const ScClue *clue, const ScLayout *page, const char *tag)
{
    for (const ScNode *node = page->body; node < sc_node_end(page->body); node++) {
        if (sc_node_is(node, tag) && sc_clue_holds(clue, node))
            return true;
    }
    return false;
}

/* Drops the clues that rest on what only this page has, such as its record's id or its heading. */
static void keep_shared_clues(Search *search)
{
    const char *tag = sc_node_at(search->target->nodes, 0)->name;

    for (const ScLayout *page = search->layout->next; page != search->layout; page = page->next) {
        for (guint i = search->clues->len; i-- > 0;) {
            if (!holds_somewhere(search->clues->pdata[i], page, tag))
                g_ptr_array_remove_index(search->clues, i);
        }
    }
}

static void mark_exclusion(ScClue *clue, const GPtrArray *wrong, guint index)
{
    if (!sc_clue_holds(clue, sc_node_at(wrong, index)))
        clue->excludes |= FIRST_SEEN << index;
}

/* Drops the clues from `start` on that are false of the target, and sets what the others
 * exclude. */
static void admit_clues(Search *search, guint start)
{
    const GPtrArray *nodes = search->target->nodes;
    guint count = MIN(nodes->len, SAMPLE_NODES);

    for (guint i = 0; i < count; i++)
        keep_true_clues(search->clues, start, sc_node_at(nodes, sc_spread(i, count, nodes->len)));
    for (guint i = start; i < search->clues->len; i++) {
        ScClue *clue = search->clues->pdata[i];

        clue->excludes = (clue->is_telling ? ELSEWHERE : 0) | (clue->is_own_mark ? AMONG_ROWS : 0) |
                         (clue->is_caption ? OTHER_CAPTION : 0);
        for (guint k = 0; k < search->wrong->len; k++)
            mark_exclusion(clue, search->wrong, k);
    }
}

static void add_wrong(Search *search, const ScNode *node)
{
    guint count = search->clues->len;

    g_ptr_array_add(search->wrong, (void *)node);
    for (guint i = 0; i < count; i++)
        mark_exclusion(search->clues->pdata[i], search->wrong, search->wrong->len - 1);

    const ScNode *first = sc_node_at(search->target->nodes, 0);

    /* Ruling an element out by what it is suits an intruder among the rows, and nothing else. */
    if (sc_node_root(node) == search->target->other_page ||
        sc_facts(search->layout, node->parent)->kind !=
            sc_facts(search->layout, first->parent)->kind)
        return;

    sc_clues_add_against(search->clues, search->layout, node);
    if (search->target->frame && g_ptr_array_find((GPtrArray *)search->target->frame, node, NULL))
        sc_clues_add_against_text(search->clues, node);
    admit_clues(search, count);
}

/* Whether the clue can be written in one selector with those chosen so far. */
static bool fits_with(const ScClue *clue, const Choice *choice)
{
    for (guint i = 0; i < choice->count; i++) {
        const ScClue *other = choice->clues[i];
        const ScClue *lower = clue->height < other->height ? clue : other;
        const ScClue *upper = lower == clue ? other : clue;

        if (clue->kind != SC_CLUE_OWN && other->kind != SC_CLUE_OWN &&
            (upper->kind == SC_CLUE_PATH || upper->height == lower->height))
            return false;
    }
    return true;
}

/* Searches depth first for the cheapest choice that excludes the bits in `left`. Some clue has to
 * exclude the lowest of them, so each level tries only the clues that do. */
static void extend(Search *search, Choice choice, guint64 left)
{
    if (!left) {
        search->best = choice;
        return;
    }
    for (guint i = 0; choice.count < MAX_CLUES_IN_SELECTOR && i < search->useful->len; i++) {
        const ScClue *clue = search->useful->pdata[i];
        Choice longer = choice;

        if (choice.cost + clue->cost >= search->best.cost || !search->combinations_left)
            return;
        if (!(clue->excludes & left & -left) || !fits_with(clue, &choice))
            continue;
        search->combinations_left--;
        longer.clues[longer.count++] = clue;
        longer.cost += clue->cost;
        extend(search, longer, left & ~clue->excludes);
    }
}

static int compare_costs(const void *one, const void *other)
{
    return (*(ScClue *const *)one)->cost - (*(ScClue *const *)other)->cost;
}

/* Whether a cheaper clue excludes all that this one does, and fits wherever it does. */
static gboolean stands_in_for(const void *cheaper_pointer, const void *clue_pointer)
{
    const ScClue *cheaper = cheaper_pointer, *clue = clue_pointer;

    return !(clue->excludes & ~cheaper->excludes) &&
           (cheaper->kind == SC_CLUE_OWN ||
            (cheaper->kind == clue->kind && cheaper->height == clue->height));
}

/* Sets the search's best choice against the wrong elements known so far. False if there is none. */
static bool choose(Search *search)
{
    const ScNode *first = sc_node_at(search->target->nodes, 0);
    bool tag_is_telling = strchr(first->name, '-') || sc_tag_in(first, "h1 main title") ||
                          (search->target->is_on_every_page && sc_node_is(first, "article"));
    guint64 all = ((FIRST_SEEN << search->wrong->len) - FIRST_SEEN) |
                  (tag_is_telling ? 0 : ELSEWHERE) |
                  (search->target->caption.place ? OTHER_CAPTION : 0);

    g_ptr_array_sort(search->clues, compare_costs);
    g_ptr_array_set_size(search->useful, 0);
    for (guint i = 0; i < search->clues->len; i++) {
        ScClue *clue = search->clues->pdata[i];

        if (search->target->nodes->len > 1)
            all |= clue->excludes & AMONG_ROWS;
        if (clue->excludes &&
            !g_ptr_array_find_with_equal_func(search->useful, clue, stands_in_for, NULL))
            g_ptr_array_add(search->useful, clue);
    }
    search->best = (Choice){.cost = G_MAXINT};
    search->combinations_left = MAX_COMBINATIONS;
    extend(search, (Choice){0}, all);
    return search->best.cost != G_MAXINT;
}

static int compare_written_order(const void *one, const void *other)
{
    const ScClue *first = *(ScClue *const *)one, *second = *(ScClue *const *)other;

    if (first->kind != second->kind)
        return (int)second->kind - (int)first->kind;
    if (first->kind != SC_CLUE_OWN)
        return (int)second->height - (int)first->height;
    return (int)(strchr(OWN_ORDER, first->css[0]) - strchr(OWN_ORDER, second->css[0]));
}

static char *write_choice(Choice choice, const char *tag)
{
    GString *css = g_string_new("");
    guint i = 0;

    qsort(choice.clues, choice.count, sizeof *choice.clues, compare_written_order);
    for (; i < choice.count && choice.clues[i]->kind != SC_CLUE_OWN; i++)
        g_string_append(css, choice.clues[i]->css);
    sc_selector_append_name(css, tag);
    for (; i < choice.count; i++)
        g_string_append(css, choice.clues[i]->css);
    return g_string_free(css, FALSE);
}

/* Adds what the selector should not have found to `wrong`. Returns an element of the target that it
 * missed, or NULL. */
static const ScNode *try_selector(const Search *search, const char *css, GPtrArray *wrong)
{
    const ScTarget *target = search->target;
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    guint next = 0;

    for (guint i = 0; i < target->nodes->len; i++) {
        const ScNode *root = sc_node_root(sc_node_at(target->nodes, i));

        if (!i || root != sc_node_root(sc_node_at(target->nodes, i - 1)))
            g_ptr_array_extend_and_steal(found, sc_select_all(root, css));
    }
    for (guint i = 0; i < found->len; i++) {
        const ScNode *node = sc_node_at(found, i);

        if (next < target->nodes->len && node == sc_node_at(target->nodes, next))
            next++;
        else if (!(target->first_is_enough && next) &&
                 !(target->is_harmless && target->is_harmless(node, target->data)))
            g_ptr_array_add(wrong, (void *)node);
    }
    if (target->other_page)
        g_ptr_array_extend_and_steal(wrong, sc_select_all(target->other_page, css));
    return next < target->nodes->len ? sc_node_at(target->nodes, next) : NULL;
}

static char *run_search(Search *search)
{
    const char *tag = sc_node_at(search->target->nodes, 0)->name;

    for (int round = 0; round < MAX_ROUNDS && choose(search); round++) {
        g_autofree char *css = write_choice(search->best, tag);
        g_autoptr(GPtrArray) wrong = g_ptr_array_new();
        const ScNode *missed = try_selector(search, css, wrong);
        guint clue_count = search->clues->len, count = MIN(wrong->len, WRONG_PER_ROUND);

        if (!missed && !wrong->len)
            return g_steal_pointer(&css);
        if (missed)
            keep_true_clues(search->clues, 0, missed);
        /* Each clue alone is true of the missed element, but not their combination, so one goes. */
        if (missed && clue_count == search->clues->len && search->best.count)
            g_ptr_array_remove(search->clues, (void *)search->best.clues[search->best.count - 1]);
        for (guint i = 0; i < count; i++)
            add_wrong(search, sc_node_at(wrong, sc_spread(i, count, wrong->len)));
    }
    return NULL;
}

static void allow_for_more_rows(GPtrArray *clues, const ScLayout *layout, const ScNode *row)
{
    for (guint i = clues->len; i-- > 0;) {
        if (((const ScClue *)clues->pdata[i])->fits_only_one)
            g_ptr_array_remove_index(clues, i);
    }
    sc_clues_add_body_path(clues, layout, row);
}

char *sc_locate(const ScLayout *layout, const ScTarget *target, int *cost)
{
    const ScNode *first = sc_node_at(target->nodes, 0);

    layout = sc_layout_of(layout, first);

    g_autoptr(GPtrArray) clues = sc_clues_for(layout, first);
    g_autoptr(GPtrArray) wrong = g_ptr_array_new();
    g_autoptr(GPtrArray) useful = g_ptr_array_new();
    Search search = {layout, target, clues, wrong, useful};

    if (target->is_lone_row)
        allow_for_more_rows(clues, layout, first);
    else if (!target->without_positions)
        sc_clues_add_positions(clues, layout, first);
    for (int i = 0; target->own_tests && target->own_tests[i]; i++)
        sc_clues_add_own(clues, target->own_tests[i], target->own_test_cost + i);
    if (target->caption.place)
        sc_clues_add_caption(clues, target->caption);
    admit_clues(&search, 0);
    if (target->is_on_every_page)
        keep_shared_clues(&search);

    char *css = run_search(&search);

    if (cost)
        *cost = search.best.cost;
    return css;
}

char *sc_locate_one(const ScLayout *layout, const ScNode *node, ScTarget options, int *cost)
{
    g_autoptr(GPtrArray) nodes = sc_nodes_of_one(node);

    options.nodes = nodes;
    return sc_locate(layout, &options, cost);
}
