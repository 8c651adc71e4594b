#include "template/slots.h"

#include "base/text.h"
#include "template/holes.h"
#include "template/place.h"

bool sc_slot_sends_param(const ScSlot *slot, const char *name)
{
    g_auto(GStrv) holes = sc_holes_names(slot->template);

    return (slot->source == SC_SLOT_PARAM && sc_text_equal(slot->name, name)) ||
           g_strv_contains((const char *const *)holes, name);
}

bool sc_slot_sends_to_server(const ScSlot *slot, const char *name)
{
    return sc_slot_sends_param(slot, name) && !sc_place_is_echo(slot->at);
}

void sc_slot_set_escape(ScSlot *slot, ScEscape escape)
{
    slot->escape = escape;
    if (!slot->template)
        slot->template = g_strdup_printf("{%s}", slot->name);
}

typedef bool (*Relation)(char *const *at, char *const *slot_at);

static const ScSlot *find(const GPtrArray *slots, char *const *at, Relation holds)
{
    for (guint i = 0; i < slots->len; i++) {
        const ScSlot *slot = slots->pdata[i];

        if (!slot->form && !slot->merges && holds(at, slot->at))
            return slot;
    }
    return NULL;
}

static bool overlaps(char *const *one, char *const *other)
{
    return sc_place_within(one, other) || sc_place_within(other, one);
}

const ScSlot *sc_slots_find_at(const GPtrArray *slots, char *const *at)
{
    return find(slots, at, sc_place_equal);
}

const ScSlot *sc_slots_find_around(const GPtrArray *slots, char *const *at)
{
    return find(slots, at, sc_place_within);
}

bool sc_slots_fill_place(const GPtrArray *slots, char *const *at)
{
    return find(slots, at, overlaps);
}

const ScSlot *sc_slots_find_form(const GPtrArray *slots)
{
    for (guint i = 0; i < slots->len; i++) {
        if (((const ScSlot *)slots->pdata[i])->form)
            return slots->pdata[i];
    }
    return NULL;
}

bool sc_slots_send_back(const GPtrArray *slots, char *const *at)
{
    for (guint i = 0; i < slots->len; i++) {
        const ScSlot *slot = slots->pdata[i];

        if (slot->form ? sc_place_is_form_field(at) : slot->merges && sc_place_within(at, slot->at))
            return true;
    }
    return false;
}

bool sc_operation_sends(const ScOperation *operation, const char *param)
{
    for (guint i = 0; i < operation->slots->len; i++) {
        if (sc_slot_sends_to_server(operation->slots->pdata[i], param))
            return true;
    }
    return false;
}

bool sc_operation_sends_in_path(const ScOperation *operation, const char *param)
{
    for (guint i = 0; i < operation->slots->len; i++) {
        const ScSlot *slot = operation->slots->pdata[i];

        if (sc_slot_sends_param(slot, param) && sc_place_in_path(slot->at))
            return true;
    }
    return false;
}
