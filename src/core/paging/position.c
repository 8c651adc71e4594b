#include "paging/position.h"

#include "base/text.h"
#include "paging/envelope.h"
#include "spec/site.h"

bool sc_paging_counts(const ScPaging *paging)
{
    return paging->kind == SC_PAGING_NUMBERED || paging->kind == SC_PAGING_OFFSET ||
           paging->kind == SC_PAGING_CONTROL || paging->kind == SC_PAGING_STEP;
}

gint64 sc_paging_first(const ScOperation *op)
{
    const ScParam *param = sc_operation_find_param(op, op->paging->param);
    gint64 first = op->paging->first;

    if (first < 0 && param)
        first = sc_envelope_count(param->default_value);
    return first >= 0 ? first : op->paging->kind != SC_PAGING_OFFSET;
}

gint64 sc_page_number(const ScOperation *op, const ScJson *arguments)
{
    const ScJson *page = sc_json_get(arguments, op->paging->param);

    return sc_json_scalar_text(page) ? sc_envelope_count(page) : sc_paging_first(op);
}

bool sc_page_is_first(const ScOperation *op, const ScJson *arguments)
{
    const ScParam *param = sc_operation_find_param(op, op->paging->param);
    const char *page = sc_json_scalar_text(sc_json_get(arguments, op->paging->param));
    const char *first = param ? sc_json_scalar_text(param->default_value) : NULL;
    gint64 number = sc_page_number(op, arguments);

    if (sc_paging_counts(op->paging))
        return number == 0 || number == sc_paging_first(op);
    return !page || !*page || number == 0 || sc_text_equal(page, first ? first : "1");
}

gint64 sc_page_rows_before(const ScOperation *op, const ScJson *arguments)
{
    const ScPaging *paging = op->paging;

    if (!paging || sc_page_is_first(op, arguments))
        return 0;

    gint64 distance = sc_page_number(op, arguments) - sc_paging_first(op);

    if (!sc_paging_counts(paging) || distance < 0 || paging->kind == SC_PAGING_STEP)
        return -1;
    if (paging->kind == SC_PAGING_OFFSET)
        return distance;
    return paging->size ? distance / MAX(paging->stride, 1) * paging->size : -1;
}

ScJson *sc_paging_count_on(const ScOperation *op, const ScJson *arguments, size_t rows)
{
    const ScPaging *paging = op->paging;
    gint64 current = sc_page_number(op, arguments);

    if (!sc_paging_counts(paging) || rows == 0 || current < 0)
        return NULL;
    return sc_json_new_integer(
        current + (paging->kind == SC_PAGING_OFFSET ? (gint64)rows : MAX(paging->stride, 1)));
}

ScJson *sc_page_arguments(const ScOperation *op, const ScJson *arguments, const ScJson *page)
{
    ScJson *changed = arguments ? sc_json_copy(arguments) : sc_json_new_object();

    if (page)
        sc_json_set(changed, op->paging->param, page);
    else
        sc_json_remove(changed, op->paging->param);
    return changed;
}

ScOperation sc_paging_later_view(const ScOperation *op)
{
    ScOperation view = *op;

    if (op->paging && op->paging->later) {
        view.request = op->paging->later->request;
        view.slots = op->paging->later->slots;
    }
    return view;
}
