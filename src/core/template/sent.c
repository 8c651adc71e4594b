#include "template/sent.h"

#include <string.h>

#include "base/text.h"
#include "base/url.h"
#include "template/boxes.h"
#include "template/fill.h"
#include "template/holes.h"
#include "template/layers.h"
#include "template/match.h"
#include "template/slots.h"
#include "template/submit.h"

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

static bool agrees_at(const ScRequest *request, const ScOperation *write, char **place)
{
    if (sc_slots_find_at(write->slots, place))
        return true;

    g_autoptr(ScJson) stored = sc_layers_read(write->request, place);
    g_autoptr(ScJson) sent = sc_layers_read(request, place);

    if (!stored && sc_slots_send_back(write->slots, place))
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

static bool has_span(const GPtrArray *slots)
{
    for (guint i = 0; i < slots->len; i++) {
        if (sc_place_starts_in(((ScSlot *)slots->pdata[i])->at, SC_LAYER_SPAN))
            return true;
    }
    return false;
}

static char *decoded_path(const ScRequest *request)
{
    g_autoptr(ScUrl) url = sc_url_parse(request->url, NULL);

    return g_string_free(sc_percent_decode(url ? url->path : "", -1), FALSE);
}

static bool same_text(const char *one, const char *other)
{
    return sc_text_equal_lines(one ? one : "", other ? other : "");
}

static bool template_carries(const ScSlot *slot, const char *sent, const char *expected,
                             const ScJson *arguments)
{
    g_auto(GStrv) holes = sc_holes_names(slot->template);

    if (same_text(sent, expected))
        return true;

    /* A reference in the same text, or another spelling of an escape, may be all that differs. */
    for (size_t i = 0; holes[i]; i++) {
        const ScJson *argument = sc_json_get(arguments, holes[i]);
        g_autofree char *text = argument ? sc_json_to_text(argument) : NULL;
        g_autofree char *found =
            text && sent ? sc_holes_extract(slot->template, slot->escape, holes[i], sent) : NULL;

        if (text && (!found || !same_text(found, text)))
            return false;
    }
    return true;
}

static bool slot_carries(const ScSlot *slot, const ScRequest *request, const ScRequest *expected,
                         const ScJson *arguments)
{
    g_autoptr(ScJson) sent = sc_layers_read(request, slot->at);
    g_autoptr(ScJson) wanted = sc_layers_read(expected, slot->at);
    g_autofree char *sent_text = g_strdup(sc_json_scalar_text(sent));
    g_autofree char *wanted_text = g_strdup(sc_json_scalar_text(wanted));

    /* Some pages write a space in a path as a plus. */
    if (sc_place_in_path(slot->at) && sent_text && wanted_text && !strchr(wanted_text, '+'))
        g_strdelimit(sent_text, "+", ' ');
    if (slot->template)
        return template_carries(slot, sent_text, wanted_text, arguments);
    if (sc_json_is_container(sent) || sc_json_is_container(wanted))
        return sc_json_equal(sent, wanted);
    return same_text(sent_text, wanted_text);
}

/* Returns whether the slot should show an argument: one that was given, or an omitted cursor. */
static bool shows_argument(const ScOperation *operation, const ScSlot *slot,
                           const ScJson *arguments)
{
    if (sc_place_is_echo(slot->at))
        return false;
    if (slot->template)
        return true;
    return slot->source == SC_SLOT_PARAM &&
           (sc_json_get(arguments, slot->name) ||
            sc_text_equal(slot->name, sc_template_cursor(operation)));
}

static bool has_key_slot(const GPtrArray *slots)
{
    for (guint i = 0; i < slots->len; i++) {
        if (sc_place_is_key(((ScSlot *)slots->pdata[i])->at))
            return true;
    }
    return false;
}

/* A key that was filled has moved the places under it. So each value that the filling changed or
 * moved is looked for at its new place. */
static bool carries_under_keys(const ScRequest *request, const ScOperation *operation,
                               const ScRequest *expected)
{
    g_autoptr(GPtrArray) leaves = sc_layers_leaves(expected);

    for (guint i = 0; i < leaves->len; i++) {
        const ScLeaf *leaf = leaves->pdata[i];
        const ScSlot *slot = sc_slots_find_at(operation->slots, leaf->at);
        g_autofree char *stored = sc_layers_read_text(operation->request, leaf->at);
        g_autofree char *sent = sc_layers_read_text(request, leaf->at);
        bool is_checked = slot ? slot->source == SC_SLOT_PARAM : !stored;

        if (is_checked && !leaf->encloses && !sc_place_is_echo(leaf->at) &&
            !(sent && same_text(sent, leaf->text)))
            return false;
    }
    return true;
}

/* The form's other fields may stand between those of one name, and an option that an argument
 * names by its label is sent by its value. */
static bool form_carries(const ScSlot *form, const ScSlot *slot, const ScRequest *request,
                         const ScRequest *expected)
{
    g_autoptr(GPtrArray) sent = sc_entries_read(request);
    g_autofree char *name = sc_place_name(slot->at);
    g_autofree char *value = sc_layers_read_text(expected, slot->at);

    return sent &&
           sc_entries_find(sent, name, sc_submit_lists(form, "labels", name) ? NULL : value);
}

bool sc_request_carries(const ScRequest *request, const ScOperation *operation,
                        const ScJson *arguments)
{
    ScValues values = {.arguments = arguments};
    g_autoptr(ScFilled) filled = sc_template_fill(operation, &values, NULL);

    if (!filled || !sc_boxes_are_shown(operation, arguments, request, false))
        return false;

    /* A span moves the segments after it, so the paths are then compared whole. */
    bool whole_path = has_span(operation->slots);
    g_autofree char *path = decoded_path(request);
    g_autofree char *expected_path = decoded_path(filled->request);

    if (whole_path && !sc_text_equal(path, expected_path))
        return false;
    if (has_key_slot(operation->slots))
        return carries_under_keys(request, operation, filled->request);

    const ScSlot *form = sc_slots_find_form(operation->slots);

    for (guint i = 0; i < operation->slots->len; i++) {
        const ScSlot *slot = operation->slots->pdata[i];
        bool compared = (whole_path && sc_place_in_path(slot->at)) ||
                        (form && sc_place_is_form_field(slot->at) &&
                         form_carries(form, slot, request, filled->request));

        if (!compared && shows_argument(operation, slot, arguments) &&
            !slot_carries(slot, request, filled->request, arguments))
            return false;
    }
    return true;
}
