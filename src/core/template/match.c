#include "template/match.h"

#include <string.h>

#include "base/text.h"
#include "template/fill.h"
#include "template/holes.h"
#include "template/layers.h"
#include "template/rpc.h"
#include "template/slots.h"
#include "template/submit.h"

#define ONE_SEGMENT "*"
#define SOME_SEGMENTS "**"

/* On a mismatch, only the latest ** takes one more segment, so the work is at most quadratic. */
static bool segments_match(char *const *pattern, char *const *segments)
{
    char *const *after_wildcard = NULL, *const *resume = NULL;

    while (*segments) {
        if (sc_text_equal(*pattern, SOME_SEGMENTS)) {
            after_wildcard = ++pattern;
            resume = ++segments;
        } else if (sc_text_equal(*pattern, ONE_SEGMENT) || sc_text_equal(*pattern, *segments)) {
            pattern++;
            segments++;
        } else if (after_wildcard) {
            pattern = after_wildcard;
            segments = ++resume;
        } else {
            return false;
        }
    }
    return !*pattern;
}

bool sc_match_request(const ScMatch *match, const ScRequest *request)
{
    if (match->method && !sc_text_equal_ascii_case(match->method, request->method))
        return false;

    g_autoptr(ScUrl) url = sc_url_parse(request->url, NULL);

    if (!url || (match->host && !sc_text_equal_ascii_case(match->host, url->host)))
        return false;
    if (match->path) {
        g_auto(GStrv) pattern = g_strsplit(match->path, "/", -1);
        g_auto(GStrv) segments = g_strsplit(url->path, "/", -1);

        if (!segments_match(pattern, segments))
            return false;
    }

    g_autofree char *name = match->operation_name ? sc_request_operation_name(request) : NULL;

    return sc_text_equal(match->operation_name, name);
}

/* Returns whether a slot fills that segment, and sets `layer` to that slot's first step. */
static bool find_segment_slot(const GPtrArray *slots, guint index, ScLayer *layer)
{
    for (guint i = 0; slots && i < slots->len; i++) {
        const ScSlot *slot = slots->pdata[i];

        if (sc_place_in_path(slot->at) && sc_layer_parse(slot->at[0], layer, NULL) &&
            layer->index <= index && index <= layer->last)
            return true;
    }
    return false;
}

static char *stable_path(const char *path, const GPtrArray *slots)
{
    g_auto(GStrv) segments = g_strsplit(path + 1, "/", -1);
    GString *stable = g_string_new(segments[0] ? NULL : "/");

    for (guint i = 0; segments[i]; i++) {
        ScLayer layer;
        bool filled = find_segment_slot(slots, i, &layer);

        if (filled && layer.kind == SC_LAYER_SPAN)
            g_string_append(stable, i == layer.index ? "/" SOME_SEGMENTS : "");
        else if (filled || sc_text_is_hash_like(segments[i]))
            g_string_append(stable, "/" ONE_SEGMENT);
        else
            g_string_append_printf(stable, "/%s", segments[i]);
    }
    return g_string_free(stable, FALSE);
}

/* Returns whether the operation's name comes from a slot, and so may differ on each call. */
static bool slot_fills_name(const ScRequest *request, const GPtrArray *slots, const char *name)
{
    for (guint i = 0; name && slots && i < slots->len; i++) {
        g_autofree char *text = sc_layers_read_text(request, ((ScSlot *)slots->pdata[i])->at);

        if (sc_text_equal(text, name))
            return true;
    }
    return false;
}

ScMatch *sc_match_from_request(const ScRequest *request, const GPtrArray *slots)
{
    g_autoptr(ScUrl) url = sc_url_parse(request->url, NULL);
    g_autofree char *name = sc_request_operation_name(request);
    ScMatch *match = sc_match_new();

    match->method = g_strdup(request->method);
    if (url) {
        match->host = g_strdup(url->host);
        match->path = stable_path(url->path, slots);
    }
    if (!slot_fills_name(request, slots, name))
        match->operation_name = g_steal_pointer(&name);
    return match;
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

/* Forms send each line break as CRLF. */
static bool same_text(const char *one, const char *other)
{
    g_autofree char *plain_one = sc_text_replace(one ? one : "", "\r\n", "\n");
    g_autofree char *plain_other = sc_text_replace(other ? other : "", "\r\n", "\n");

    return sc_text_equal(plain_one, plain_other);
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

    if (!filled)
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
