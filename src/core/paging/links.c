#include "paging/links.h"

#include <string.h>

#include "base/text.h"
#include "base/url.h"
#include "paging/control.h"
#include "paging/position.h"
#include "paging/ways.h"
#include "template/fill.h"
#include "template/layers.h"
#include "template/slots.h"

static const ScSlot *paging_slot(const ScOperation *op)
{
    for (guint i = 0; i < op->slots->len; i++) {
        if (sc_slot_sends_param(op->slots->pdata[i], op->paging->param))
            return op->slots->pdata[i];
    }
    return NULL;
}

static bool asks_alike(const ScRequest *request, const ScRequest *wanted, char *const *at)
{
    g_autofree char *value = request ? sc_layers_read_text(request, at) : NULL;
    g_autofree char *wanted_value = value ? sc_layers_read_text(wanted, at) : NULL;

    return value && sc_text_equal(value, wanted_value) && sc_requests_are_siblings(request, wanted);
}

static ScRequest *request_in(const ScDocument *document, const ScNode *node,
                             const ScAttribute *attribute, const char *base)
{
    if (g_str_equal(attribute->name, "value"))
        return sc_control_request(document, node, NULL);

    bool is_address = g_str_equal(attribute->name, "href") || strpbrk(attribute->value, "/?");
    g_autofree char *url =
        is_address && !sc_control_is_disabled(node) ? sc_url_resolve(base, attribute->value) : NULL;

    return url ? sc_request_new("GET", url) : NULL;
}

bool sc_page_links_to(const ScOperation *op, ScAnswer *answer, const ScJson *arguments,
                      const ScJson *page)
{
    ScOperation later = sc_paging_later_view(op);
    const ScSlot *slot = paging_slot(&later);
    const ScDocument *document =
        slot && op->recipe->html ? sc_answer_page(answer, op->recipe->html, NULL) : NULL;
    g_autoptr(ScJson) changed = document ? sc_page_arguments(op, arguments, page) : NULL;
    g_autoptr(ScFilled) wanted =
        changed ? sc_template_fill(&later, &(ScValues){.arguments = changed}, NULL) : NULL;

    if (!wanted)
        return false;

    const ScNode *root = sc_document_visible(document);
    const char *base =
        sc_node_base_url(root) ? sc_node_base_url(root) : sc_answer_response(answer)->url;

    /* From the end, where pagers are. */
    for (const ScNode *node = sc_node_end(root); --node > root;) {
        for (const ScAttribute *attribute = node->attributes;
             sc_node_is_element(node) && attribute->name; attribute++) {
            g_autoptr(ScRequest) request = strstr(attribute->value, sc_json_scalar_text(page))
                                               ? request_in(document, node, attribute, base)
                                               : NULL;

            if (asks_alike(request, wanted->request, slot->at))
                return true;
        }
    }
    return false;
}
