/* Turns a page's ranked groups into candidates, with selectors and fields. */
#include "html/selector.h"
#include "selector/locator.h"
#include "table/fields.h"
#include "table/lone_row.h"
#include "table/page.h"
#include "table/rank.h"

/* Below this share of the best score, a structure is not worth a person's look. */
#define MIN_SHARE_OF_BEST 0.01
#define INNER_FACTOR 0.5  /* of a lone row's score: the most that a list inside it gets */
#define SPARE_GROUPS 3    /* located beyond the limit, since locating changes the order */
#define NATURAL_COST 14.0 /* the highest cost of a selector that leaves the score as it is */

/* The lists inside a page's one result, such as its tags, rank below it. */
static void add_lone_row(GPtrArray *groups, const ScLayout *layout, const char *const *terms)
{
    ScGroup *lone = sc_lone_row_find(layout, terms);

    if (!lone)
        return;
    for (guint i = 0; i < groups->len; i++) {
        ScGroup *group = groups->pdata[i];

        if (sc_group_find_row(lone, sc_node_at(group->rows, 0)) == 0 &&
            sc_group_find_row(lone, sc_last_node(group->rows)) == 0)
            group->score = MIN(group->score, INNER_FACTOR * lone->score);
    }
    g_ptr_array_add(groups, lone);
    sc_groups_sort(groups);
}

/* Returns a table from the best groups to their selectors. Rows that only a contrived selector
 * finds are seldom a list that the page's author meant, so their score is lowered. */
static GHashTable *locate_groups(GPtrArray *groups, const ScLayout *layout, guint limit)
{
    GHashTable *selectors = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    double least_score =
        groups->len ? MIN_SHARE_OF_BEST * ((const ScGroup *)groups->pdata[0])->score : 0;

    for (guint i = 0; i < groups->len && g_hash_table_size(selectors) < limit + SPARE_GROUPS; i++) {
        ScGroup *group = groups->pdata[i];
        ScTarget target = {.nodes = group->rows, .is_lone_row = group->rows->len == 1};
        int cost;
        char *items = group->score >= least_score ? sc_locate(layout, &target, &cost) : NULL;

        if (!items)
            continue;
        if (!target.is_lone_row)
            group->score *= NATURAL_COST / MAX(NATURAL_COST, (cost + NATURAL_COST) / 2);
        g_hash_table_insert(selectors, group, items);
    }
    sc_groups_sort(groups);
    return selectors;
}

GPtrArray *sc_suggest_page_rows(const ScDocument *document, const char *const *terms, guint limit)
{
    g_autoptr(ScLayout) layout = sc_layout_new(document);
    g_autoptr(GPtrArray) groups = sc_groups_rank(layout, terms);

    add_lone_row(groups, layout, terms);

    g_autoptr(GHashTable) selectors = locate_groups(groups, layout, limit);
    GPtrArray *candidates = sc_candidates_new();

    for (guint i = 0; i < groups->len && candidates->len < limit; i++) {
        const ScGroup *group = groups->pdata[i];
        const char *items = g_hash_table_lookup(selectors, group);

        if (!items)
            continue;

        ScCandidate *candidate = sc_candidate_for_rows(group, items);

        sc_candidate_discover_fields(candidate, group, layout);
        g_ptr_array_add(candidates, candidate);
    }
    return candidates;
}

ScCandidate *sc_suggest_page_fields(const ScDocument *document, const char *items, GError **error)
{
    g_autoptr(ScSelector) selector = sc_selector_parse(items, error);

    if (!selector)
        return NULL;

    g_autoptr(GPtrArray) rows = sc_selector_all(selector, sc_document_visible(document));

    if (!rows->len || !sc_node_at(rows, 0)->parent) {
        sc_fail(error, SC_ERROR_INPUT, "the selector \"%s\" finds nothing on the page", items);
        sc_advise(error, "run `sitecall inspect URL` to see the page's repeated structures");
        return NULL;
    }

    g_autoptr(ScLayout) layout = sc_layout_new(document);
    g_autoptr(ScGroup) group = sc_group_new(rows);

    sc_group_measure(group, layout);
    group->score = 1;

    ScCandidate *candidate = sc_candidate_for_rows(group, items);

    sc_candidate_discover_fields(candidate, group, layout);
    return candidate;
}
