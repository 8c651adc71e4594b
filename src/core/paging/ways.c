#include "paging/ways.h"

#include <string.h>

#include "paging/envelope.h"
#include "paging/position.h"
#include "spec/site.h"

#define MAX_WAYS 40
#define MAX_STRIDE 1000

static void way_free(void *pointer)
{
    sc_operation_free(((ScWay *)pointer)->op);
    g_free(pointer);
}

GPtrArray *sc_ways_new(void)
{
    return g_ptr_array_new_with_free_func(way_free);
}

ScPaging *sc_paging_rule_new(ScPagingKind kind, const char *next)
{
    ScPaging *paging = sc_paging_new();

    paging->kind = kind;
    paging->next = g_strdup(next);
    return paging;
}

ScPaging *sc_paging_rule_at(const char *place)
{
    bool in_header = g_str_has_prefix(place, SC_AT_HEADER);

    return sc_paging_rule_new(in_header ? SC_PAGING_TOKEN : SC_PAGING_PATH, strchr(place, ':') + 1);
}

static bool is_listed(const GPtrArray *ways, const ScOperation *op)
{
    g_autoptr(ScJson) json = sc_operation_to_json(op);

    for (guint i = 0; i < ways->len; i++) {
        g_autoptr(ScJson) other = sc_operation_to_json(((const ScWay *)ways->pdata[i])->op);

        if (sc_json_equal(json, other))
            return true;
    }
    return false;
}

/* Returns the rule as the user's own asks for it, or NULL if they disagree. */
static ScPaging *as_asked(const ScListPage *page, const ScPaging *rule)
{
    const ScPaging *asked = page->asked;

    if (asked && !sc_paging_counts(asked))
        return sc_paging_copy(asked);
    if (asked && (!sc_paging_counts(rule) || (!page->counts_either && rule->kind != asked->kind)))
        return NULL;

    ScPaging *copy = sc_paging_copy(rule);

    copy->param = g_strdup(asked ? asked->param : NULL);
    return copy;
}

void sc_ways_add(GPtrArray *ways, const ScListPage *page, const ScPaging *rule, ScPagePlace place,
                 ScWay way)
{
    g_autoptr(ScPaging) paging = ways->len < MAX_WAYS ? as_asked(page, rule) : NULL;

    place.is_sure |= page->asked != NULL;
    way.is_marked = place.is_sure;
    way.op = paging ? sc_paging_attach(page, paging, &place) : NULL;
    if (way.op && !is_listed(ways, way.op))
        g_ptr_array_add(ways, g_memdup2(&way, sizeof way));
    else
        sc_operation_free(way.op);
}

void sc_ways_add_counting(GPtrArray *ways, const ScListPage *page, ScPagePlace place, gint64 from,
                          gint64 to, ScWay way)
{
    gint64 stride = to - from;

    if (from < 0 || stride < 1 || stride > MAX_STRIDE)
        return;
    /* A page may lose some rows after they were counted. A longer step would skip rows unseen. */
    if (stride > 1 && page->rows &&
        (stride < (gint64)page->rows || stride > 2 * (gint64)page->rows))
        return;

    g_autoptr(ScPaging) rule = sc_paging_rule_new(
        stride > 1 && stride == (gint64)page->rows ? SC_PAGING_OFFSET : SC_PAGING_NUMBERED, NULL);

    rule->first = stride == 1 ? MIN(from, 1) : from % stride;
    rule->stride = stride > 1 && rule->kind == SC_PAGING_NUMBERED ? stride : 0;
    way.guesses_first |= stride == 1 && from > 1;
    sc_ways_add(ways, page, rule, place, way);
}

void sc_ways_add_counting_to(GPtrArray *ways, const ScListPage *page, ScPagePlace place, gint64 to,
                             ScWay way, bool is_sure)
{
    gint64 rows = (gint64)page->rows;

    if (to == 2 || (to == 1 && is_sure))
        sc_ways_add_counting(ways, page, place, to - 1, to, way);
    if (to == rows || to == rows + 1)
        sc_ways_add_counting(ways, page, place, to - rows, to, way);
    else if (to > 2 && is_sure)
        sc_ways_add_counting(ways, page, place, 0, to, way);
}
