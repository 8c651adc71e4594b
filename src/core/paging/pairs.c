#include "paging/pairs.h"

#include "base/regex.h"
#include "base/text.h"
#include "paging/flag.h"
#include "paging/onward.h"
#include "paging/position.h"
#include "paging/ways.h"
#include "spec/site.h"
#include "template/layers.h"

#define INCIDENTAL "^[0-9a-f.-]{10,}$"
#define SMALL_NUMBER "^\\d{1,3}$"
#define MAX_LOOK_BACK 50

static void pair_free(void *pointer)
{
    ScPagePair *pair = pointer;

    sc_paging_free(pair->paging);
    g_free(pair->value);
    g_free(pair->flag);
    g_free(pair);
}

static const ScResponse *list_answer(const ScCapture *capture, const ScExchange *exchange)
{
    const ScResponse *answer = sc_capture_last_hop(capture, exchange)->response;

    return exchange->kind <= SC_RESOURCE_FETCH && !exchange->redirected_from && answer &&
                   answer->status < SC_FIRST_REDIRECT
               ? answer
               : NULL;
}

/* Times and ids that get past caches are long, and headers are not the page's question. */
static bool differs_elsewhere(const ScRequest *first, const ScRequest *second, char *const *at)
{
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(first);

    for (guint i = 0; i < leaves->len; i++) {
        const ScLeaf *leaf = leaves->pdata[i];
        g_autofree char *later = sc_layers_read_text(second, leaf->at);

        if (!leaf->encloses && !sc_place_within(leaf->at, at) &&
            !sc_place_starts_in(leaf->at, SC_LAYER_HEADER) && !sc_text_equal(leaf->text, later) &&
            !sc_regex_occurs(INCIDENTAL, leaf->text, -1))
            return true;
    }
    return false;
}

static ScPagePair *pair_by(const ScOperation *paged, const ScExchange *first,
                           const ScExchange *second)
{
    const ScSlot *slot = paged->slots->pdata[0];
    g_autoptr(ScPaging) paging = sc_paging_new();

    /* With no rows to compare, /item/1 and /item/2 cannot be told from two pages. */
    if (slot->template || sc_place_in_path(slot->at))
        return NULL;
    paging->param = g_strdup(paged->paging->param);
    paging->next = g_strdup(paged->paging->next);
    paging->kind = paged->paging->stride ? SC_PAGING_OFFSET : paged->paging->kind;

    g_autofree char *flag = sc_paging_flag(paging);

    if (!flag || differs_elsewhere(first->request, second->request, slot->at))
        return NULL;

    ScPagePair pair = {.first = first, .second = second, .flag = g_steal_pointer(&flag)};

    pair.paging = g_steal_pointer(&paging);
    pair.value = sc_layers_read_text(second->request, slot->at);
    return g_memdup2(&pair, sizeof pair);
}

static ScPagePair *try_pair(const ScResponse *response, const ScExchange *first,
                            const ScExchange *second)
{
    g_autoptr(ScOperation) op = sc_operation_new();
    g_autoptr(ScAnswer) answer = sc_answer_new(response);
    g_autoptr(GPtrArray) ways = sc_ways_new();

    op->name = g_strdup("list");
    op->trigger->url = g_strdup(first->request->url);
    op->request = sc_request_copy(first->request);
    sc_ways_add_seen(ways, &(ScListPage){.op = op, .request = first->request, .answer = answer},
                     second->request);
    for (guint i = 0; i < ways->len; i++) {
        const ScOperation *paged = ((const ScWay *)ways->pdata[i])->op;
        g_autofree char *value =
            sc_layers_read_text(second->request, ((const ScSlot *)paged->slots->pdata[0])->at);

        /* With no rows to count, a small number equals a total or a page's size by chance. */
        if (sc_paging_counts(paged->paging) || !sc_regex_occurs(SMALL_NUMBER, value, -1))
            return pair_by(paged, first, second);
    }
    return NULL;
}

GPtrArray *sc_learn_page_pairs(const ScCapture *capture)
{
    GPtrArray *pairs = g_ptr_array_new_with_free_func(pair_free);
    g_autoptr(GHashTable) paired = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < capture->exchanges->len; i++) {
        const ScExchange *second = capture->exchanges->pdata[i];

        for (guint k = i; list_answer(capture, second) && k-- > 0 && i - k <= MAX_LOOK_BACK;) {
            const ScExchange *first = capture->exchanges->pdata[k];

            if (!list_answer(capture, first) ||
                !sc_requests_are_siblings(first->request, second->request))
                continue;

            bool is_known = g_hash_table_contains(paired, first);
            ScPagePair *pair =
                is_known ? NULL : try_pair(list_answer(capture, first), first, second);

            if (pair)
                g_ptr_array_add(pairs, pair);
            if (pair || is_known)
                g_hash_table_add(paired, (void *)second);
            break;
        }
    }
    return pairs;
}
