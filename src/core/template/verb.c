#include "template/verb.h"

#include "template/layers.h"
#include "template/match.h"
#include "template/slots.h"

static const char *const verb_names[] = {
    "action",  "_action", "act", "cmd",       "command", "do",   "intent", "method",
    "_method", "mode",    "op",  "operation", "task",    "type", "verb",   "x-http-method-override",
};

/* Where such a name is looked for: an outer step or NULL, and the start of the step that ends in
 * the name. */
static const char *const verb_layers[][2] = {
    {NULL, "query:"}, {NULL, "form:"}, {NULL, "part:"}, {NULL, "header:"}, {"body", "json:/"}};

bool sc_name_is_verb(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(verb_names); i++) {
        if (g_str_equal(name, verb_names[i]))
            return true;
    }
    return false;
}

/* What the write does not store there belongs to the form or the record that it sends back. */
static bool is_completed_by_lookup(const ScOperation *write, char *const *place)
{
    for (guint i = 0; i < write->slots->len; i++) {
        const ScSlot *slot = write->slots->pdata[i];

        if (slot->form ? sc_place_is_form_field(place)
                       : slot->merges && sc_place_within(place, slot->at))
            return true;
    }
    return false;
}

static bool agrees_at(const ScRequest *request, const ScOperation *write, char **place)
{
    if (sc_slots_find_at(write->slots, place))
        return true;

    g_autoptr(ScJson) stored = sc_layers_read(write->request, place);
    g_autoptr(ScJson) sent = sc_layers_read(request, place);

    if (!stored && is_completed_by_lookup(write, place))
        return true;
    return g_strcmp0(sc_json_scalar_text(stored), sc_json_scalar_text(sent)) == 0;
}

bool sc_request_is_same_write(const ScRequest *request, const ScOperation *write)
{
    g_autoptr(ScMatch) identity = sc_match_from_request(write->request, write->slots);

    if (!sc_match_request(write->match, request) || !sc_match_request(identity, request))
        return false;
    for (size_t layer = 0; layer < G_N_ELEMENTS(verb_layers); layer++) {
        for (size_t name = 0; name < G_N_ELEMENTS(verb_names); name++) {
            g_autofree char *outer = g_strdup(verb_layers[layer][0]);
            g_autofree char *step = g_strconcat(verb_layers[layer][1], verb_names[name], NULL);
            char *place[] = {outer, step, NULL};

            if (!agrees_at(request, write, outer ? place : place + 1))
                return false;
        }
    }
    return true;
}
