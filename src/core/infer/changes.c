/* Describes what a heal changed, in lines that hold no argument and no secret. */
#include "base/text.h"
#include "infer/heal.h"
#include "infer/storable.h"
#include "template/layers.h"
#include "template/session.h"
#include "template/slots.h"

#define MAX_LINES 12
#define MAX_VALUE_CHARACTERS 80

static void describe_request(ScJson *parts, const char *prefix, const ScRequest *request,
                             const GPtrArray *slots);

static char *describe_slot(const ScSlot *slot)
{
    g_autofree char *rules = slot->form ? sc_json_to_canonical(slot->form) : NULL;

    if (rules)
        return g_strdup_printf("{form:%s}", rules);
    if (slot->template)
        return g_strdup(slot->template);

    switch (slot->source) {
    case SC_SLOT_PARAM:
        return g_strdup_printf("{%s}", slot->name);
    case SC_SLOT_COOKIE:
        return g_strdup_printf("{" SC_COOKIE_PREFIX "%s}", slot->name);
    case SC_SLOT_SESSION:
        return g_strdup_printf("{" SC_SESSION_PREFIX "%s}", slot->name);
    case SC_SLOT_UUID:
        return g_strdup("{uuid}");
    case SC_SLOT_CLOCK:
        return g_strdup_printf("{clock:%s}", slot->clock.format);
    case SC_SLOT_LOOKUP:
    case SC_SLOT_HANDSHAKE:
        break;
    }
    return g_strdup_printf("{lookup:%s}", slot->read.expression);
}

static void set_part(ScJson *parts, const char *prefix, const char *name, const char *text)
{
    g_autofree char *key = g_strconcat(prefix, name, NULL);

    sc_json_set_string(parts, key, text);
}

static char *describe_path(const GPtrArray *leaves, const GPtrArray *slots)
{
    GString *path = g_string_new(NULL);
    const ScSlot *last = NULL;

    for (guint i = 0; i < leaves->len; i++) {
        const ScLeaf *leaf = leaves->pdata[i];
        const ScSlot *slot = sc_slots_find_around(slots, leaf->at);
        g_autofree char *text = slot ? describe_slot(slot) : g_strdup(leaf->text);

        if (sc_place_in_path(leaf->at) && !leaf->encloses && (!slot || slot != last))
            g_string_append_printf(path, "/%s", text);
        last = slot;
    }
    return g_string_free(path, FALSE);
}

static void describe_slots(ScJson *parts, const char *prefix, const GPtrArray *slots)
{
    for (guint i = 0; i < slots->len; i++) {
        const ScSlot *slot = slots->pdata[i];
        g_autofree char *place = sc_place_describe(slot->at);
        g_autofree char *text = describe_slot(slot);
        g_autofree char *inner = g_strdup_printf("%slookup for %s, ", prefix, place);

        if (!sc_place_in_path(slot->at) && !sc_place_is_echo(slot->at))
            set_part(parts, prefix, place, text);
        if (slot->lookup)
            describe_request(parts, inner, slot->lookup->request, slot->lookup->slots);
    }
}

/* Returns the request's leaves. Some words, such as "edit", are also valid base64, so a plain text
 * in base64 is listed as it is written, unless a slot fills it. */
static GPtrArray *list_leaves(const ScRequest *request, const GPtrArray *slots)
{
    GPtrArray *leaves = sc_layers_leaves(request);

    for (guint i = leaves->len; i-- > 1;) {
        const ScLeaf *leaf = leaves->pdata[i];
        const char *last_step = leaf->at[g_strv_length(leaf->at) - 1];

        if (sc_text_equal(last_step, SC_STEP_BASE64) && !leaf->encloses &&
            !sc_slots_find_around(slots, leaf->at)) {
            ((ScLeaf *)leaves->pdata[i - 1])->encloses = false;
            g_ptr_array_remove_index(leaves, i);
        }
    }
    return leaves;
}

/* Leaves out the headers that the browser writes: a newer browser or another Referer does not mean
 * that the site changed. */
static void describe_request(ScJson *parts, const char *prefix, const ScRequest *request,
                             const GPtrArray *slots)
{
    g_autoptr(ScRequest) stored = sc_request_storable(request);
    g_autoptr(GPtrArray) leaves = list_leaves(stored, slots);
    g_autofree char *origin = sc_url_origin(request->url);
    g_autofree char *path = describe_path(leaves, slots);

    set_part(parts, prefix, "method", request->method);
    set_part(parts, prefix, "origin", origin);
    set_part(parts, prefix, "path", path);
    for (guint i = 0; i < leaves->len; i++) {
        const ScLeaf *leaf = leaves->pdata[i];
        g_autofree char *place = sc_place_describe(leaf->at);

        if (!leaf->encloses && !sc_place_in_path(leaf->at) && !sc_place_is_echo(leaf->at) &&
            !sc_place_is_browser_made(leaf->at) && !sc_slots_find_around(slots, leaf->at))
            set_part(parts, prefix, place, leaf->text);
    }
    describe_slots(parts, prefix, slots);
}

static void add_line(GPtrArray *lines, const char *place, const char *before, const char *after)
{
    if (sc_text_equal(before, after))
        return;

    g_autofree char *old = before ? sc_text_shorten(before, -1, MAX_VALUE_CHARACTERS) : NULL;
    g_autofree char *fresh = after ? sc_text_shorten(after, -1, MAX_VALUE_CHARACTERS) : NULL;

    if (old && fresh)
        g_ptr_array_add(lines, g_strdup_printf("%s: %s -> %s", place, old, fresh));
    else
        g_ptr_array_add(lines, g_strdup_printf("%s: %s %s", place, old ? "removed" : "added",
                                               old ? old : fresh));
}

char **sc_learn_changes(const ScOperation *before, const ScOperation *after)
{
    g_autoptr(ScJson) old = sc_json_new_object();
    g_autoptr(ScJson) fresh = sc_json_new_object();
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);

    describe_request(old, "", before->request, before->slots);
    describe_request(fresh, "", after->request, after->slots);
    for (size_t i = 0; i < sc_json_length(old); i++)
        add_line(lines, sc_json_key_at(old, i), sc_json_string(sc_json_at(old, i)),
                 sc_json_get_string(fresh, sc_json_key_at(old, i)));
    for (size_t i = 0; i < sc_json_length(fresh); i++) {
        if (!sc_json_get(old, sc_json_key_at(fresh, i)))
            add_line(lines, sc_json_key_at(fresh, i), NULL, sc_json_string(sc_json_at(fresh, i)));
    }
    if (lines->len > MAX_LINES) {
        char *rest = g_strdup_printf("and %u more", lines->len - (MAX_LINES - 1));

        g_ptr_array_set_size(lines, MAX_LINES - 1);
        g_ptr_array_add(lines, rest);
    }
    g_ptr_array_add(lines, NULL);
    return (char **)g_ptr_array_free(lines, FALSE);
}
