/* Finds a slot that no call could fill. */
#include "spec/site.h"
#include "template/clock.h"
#include "template/fill.h"
#include "template/layers.h"

static bool check_slot(const ScRequest *stored, const ScSlot *slot, GError **error)
{
    g_autoptr(ScRequest) request = sc_request_copy(stored);
    g_autofree char *time =
        slot->source == SC_SLOT_CLOCK ? sc_clock_render(&slot->clock, 0, error) : g_strdup("0");

    return time && sc_layers_replace_text(request, slot->at, time, error);
}

static bool check_request(ScRequest *request, GPtrArray *slots, void *error)
{
    for (guint i = 0; i < slots->len; i++) {
        if (!check_slot(request, slots->pdata[i], error)) {
            g_prefix_error(error, "slots[%u]: ", i);
            return false;
        }
    }
    return true;
}

bool sc_template_check(const ScOperation *operation, GError **error)
{
    return sc_operation_each_request(operation, check_request, error);
}
