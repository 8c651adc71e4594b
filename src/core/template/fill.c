#include "template/fill.h"

#include <string.h>

#include "base/charset.h"
#include "base/clock.h"
#include "base/text.h"
#include "policy/names.h"
#include "policy/tokens.h"
#include "spec/site.h"
#include "template/boxes.h"
#include "template/clock.h"
#include "template/holes.h"
#include "template/labels.h"
#include "template/layers.h"
#include "template/quotes.h"
#include "template/session.h"
#include "template/submit.h"
#include "template/transform.h"

#define MAX_SHIFT_MS (100 * 366 * SC_DAY_MS)

typedef struct {
    const ScRequest *stored;
    const ScValues *values;
    const ScOperation *operation; /* NULL in a lookup */
    const GPtrArray *slots;
    ScUrl *url;
    ScFilled *filled;
    GPtrArray *unsent; /* of ScSlot: fields of the stored form that this record does not send */
    GPtrArray *labels; /* of char *: the references of a dry run */

    const ScSlot *slot; /* the one being filled */
    const ScJson *own;  /* its value */
    bool holds_secret;
} Filling;

void sc_filled_free(ScFilled *filled)
{
    if (!filled)
        return;
    sc_request_free(filled->request);
    g_ptr_array_unref(filled->secrets);
    g_ptr_array_unref(filled->secret_headers);
    g_ptr_array_unref(filled->missing);
    g_free(filled);
}

static void note_secret(Filling *filling, const char *text)
{
    filling->holds_secret = true;
    g_ptr_array_add(filling->filled->secrets, g_strdup(text));
}

static char *stored_reference(const Filling *filling, const char *prefix, const char *name)
{
    const ScCredentials *credentials = filling->values->credentials;

    if (!credentials)
        return NULL;
    if (sc_text_equal(prefix, SC_SESSION_PREFIX))
        return sc_session_value(credentials, name, filling->url->origin);

    const ScCookie *cookie =
        sc_jar_find(credentials->cookies, name, filling->url, filling->values->now);

    return cookie ? g_strdup(cookie->value) : NULL;
}

static const char *reference_prefix(const ScSlot *slot)
{
    if (slot->source == SC_SLOT_COOKIE)
        return SC_COOKIE_PREFIX;
    return slot->source == SC_SLOT_SESSION ? SC_SESSION_PREFIX : NULL;
}

/* Returns the value of a cookie or session reference. If there is none, notes it as missing and
 * returns NULL. */
static char *reference_text(Filling *filling, const char *prefix, const char *name,
                            ScTransform transform)
{
    if (filling->values->dry)
        return sc_labels_add(filling->labels, prefix, name);

    g_autofree char *stored = stored_reference(filling, prefix, name);

    if (!stored) {
        g_ptr_array_add(filling->filled->missing, g_strconcat(prefix, name, NULL));
        return NULL;
    }

    char *text = sc_transform_apply(stored, transform);

    note_secret(filling, text);
    return text;
}

/* The UUID is derived from the seed and the stored text, so places that shared one when they
 * were captured share one again, and so does each try of one call. */
static char *uuid_text(const Filling *filling)
{
    g_autofree char *stored = sc_layers_read_text(filling->stored, filling->slot->at);
    const char *seed = filling->values->seed;

    if (!seed)
        return g_uuid_string_random();

    g_autofree char *hex = g_compute_hmac_for_string(G_CHECKSUM_SHA256, (const guchar *)seed,
                                                     strlen(seed), stored ? stored : "", -1);

    /* RFC 9562, 5.4: the version is 4, and the variant's two bits are 10. */
    return g_strdup_printf("%.8s-%.4s-4%.3s-%c%.3s-%.12s", hex, hex + 8, hex + 12,
                           "89ab"[g_ascii_xdigit_value(hex[15]) % 4], hex + 16, hex + 19);
}

/* A short word in a path, or under an id's name, names a record that the caller needs to see. */
static bool may_be_token(char *const *at, const char *looked_up)
{
    if (sc_secret_is_token(at, looked_up) || sc_could_be_token(looked_up))
        return true;

    g_autofree char *name = sc_place_name(at);

    return *name && sc_is_short_token(looked_up) && !sc_name_is_identifier(name) &&
           !sc_name_is_revision(name);
}

/* Returns the value that the slot's lookup or handshake gave, or NULL. */
static char *found_text(Filling *filling)
{
    const ScSlot *slot = filling->slot;
    GHashTable *found = filling->values->found;
    const char *text = found ? sc_json_scalar_text(g_hash_table_lookup(found, slot)) : NULL;
    g_autofree char *name = sc_place_name(slot->at);

    if (filling->values->dry)
        return sc_labels_add(filling->labels, "lookup:", *name ? name : slot->read.expression);
    if (!text)
        return NULL;

    char *transformed = sc_transform_apply(text, slot->transform);

    if (may_be_token(slot->at, transformed))
        note_secret(filling, transformed);
    return transformed;
}

/* Returns the text as a number or boolean if the page sent one there and the text spells one,
 * and otherwise as a string. */
static ScJson *typed_as_stored(const Filling *filling, const char *text)
{
    g_autoptr(ScJson) stored = sc_layers_read(filling->stored, filling->slot->at);
    g_autoptr(ScJson) parsed = sc_json_parse(text, -1, NULL);
    bool is_literal = sc_json_is(stored, SC_JSON_NUMBER) || sc_json_is(stored, SC_JSON_BOOLEAN);

    if (is_literal && sc_json_is(parsed, sc_json_type(stored)))
        return g_steal_pointer(&parsed);
    return sc_json_new_string(text);
}

/* Returns whether the slot is the cursor's, and the stored request has a value there to be
 * emptied. */
static bool is_stored_cursor(const Filling *filling, const ScSlot *slot)
{
    if (!filling->operation || !sc_text_equal(slot->name, sc_template_cursor(filling->operation)))
        return false;

    g_autoptr(ScJson) stored = sc_layers_read(filling->stored, slot->at);

    return stored != NULL;
}

static const ScJson *argument(const Filling *filling, const char *name)
{
    const ScJson *value = sc_json_get(filling->values->arguments, name);

    return sc_json_type(value) == SC_JSON_NULL ? NULL : value;
}

static char *argument_text(const Filling *filling, const char *name)
{
    const ScSlot *slot = filling->slot;
    g_autofree char *text = sc_json_to_text(argument(filling, name));
    bool is_own = slot->source == SC_SLOT_PARAM && sc_text_equal(slot->name, name);

    return sc_transform_apply(text, is_own ? slot->transform : SC_TRANSFORM_NONE);
}

/* Sets `*value` to what the slot's source gives, and leaves it NULL if that is nothing. */
static bool own_value(Filling *filling, ScJson **value, GError **error)
{
    const ScSlot *slot = filling->slot;
    g_autofree char *text = NULL;

    switch (slot->source) {
    case SC_SLOT_PARAM:
        if (argument(filling, slot->name) && slot->transform != SC_TRANSFORM_NONE) {
            text = argument_text(filling, slot->name);
            break;
        }
        if (argument(filling, slot->name))
            *value = sc_json_ref(argument(filling, slot->name));
        else if (is_stored_cursor(filling, slot))
            *value = sc_json_new_null();
        return true;
    case SC_SLOT_COOKIE:
    case SC_SLOT_SESSION:
        text = reference_text(filling, reference_prefix(slot), slot->name, slot->transform);
        break;
    case SC_SLOT_UUID:
        text = uuid_text(filling);
        break;
    case SC_SLOT_LOOKUP:
    case SC_SLOT_HANDSHAKE:
        text = found_text(filling);
        break;
    case SC_SLOT_CLOCK:
        text = sc_clock_render(&slot->clock, filling->values->now, error);
        if (!text)
            return false;
        break;
    }
    *value = text ? typed_as_stored(filling, text) : NULL;
    return true;
}

/* Returns the time for a hole such as {@+86400000}, which is the other end of a range. */
static char *shifted_time(const Filling *filling, const char *shift)
{
    ScClock clock = filling->slot->clock;
    gint64 shift_ms;

    if (!g_ascii_string_to_signed(shift, 10, -MAX_SHIFT_MS, MAX_SHIFT_MS, &shift_ms, NULL))
        return NULL;
    clock.offset_ms += shift_ms;
    return sc_clock_render(&clock, filling->values->now, NULL);
}

/* Returns the text for a hole such as {cookie:sid}. It is empty if the session lacks the value. */
static char *reference_in_template(Filling *filling, const char *prefix, const char *hole)
{
    const ScSlot *slot = filling->slot;
    const char *name = hole + strlen(prefix);

    if (sc_text_equal(prefix, reference_prefix(slot)) && sc_text_equal(name, slot->name))
        return sc_json_to_text(filling->own);

    char *text = reference_text(filling, prefix, name, SC_TRANSFORM_NONE);

    return text ? text : g_strdup("");
}

/* Returns the text for a hole of the slot's template, or NULL if its name means nothing. */
static char *hole_value(Filling *filling, const char *name)
{
    const ScOperation *operation = filling->operation;
    const ScSlot *slot = filling->slot;

    if (sc_text_equal(name, SC_OWN_HOLE) && slot->source != SC_SLOT_PARAM)
        return sc_json_to_text(filling->own);
    if (g_str_has_prefix(name, SC_OWN_HOLE) && slot->source == SC_SLOT_CLOCK)
        return shifted_time(filling, name + strlen(SC_OWN_HOLE));
    if (g_str_has_prefix(name, SC_COOKIE_PREFIX))
        return reference_in_template(filling, SC_COOKIE_PREFIX, name);
    if (g_str_has_prefix(name, SC_SESSION_PREFIX))
        return reference_in_template(filling, SC_SESSION_PREFIX, name);
    if (argument(filling, name))
        return argument_text(filling, name);
    return operation && sc_operation_find_param(operation, name) ? g_strdup("") : NULL;
}

/* Returns whether an argument fills a hole of the slot's template. */
static bool template_has_argument(const Filling *filling)
{
    g_auto(GStrv) names = sc_holes_names(filling->slot->template);

    for (size_t i = 0; names[i]; i++) {
        if (argument(filling, names[i]))
            return true;
    }
    return false;
}

static char *protect_value(const ScSlot *slot, char *const *parts, size_t hole, const char *value,
                           GError **error)
{
    ScEscape escape = slot->escape;

    /* A Referer is an address, whether or not the examples showed an escape. */
    if (escape == SC_ESCAPE_NONE && slot->source == SC_SLOT_PARAM && sc_place_is_echo(slot->at))
        escape = SC_ESCAPE_URL;
    if (escape != SC_ESCAPE_NONE || sc_place_is_percent_encoded(slot->at))
        return sc_quotes_protect(parts, hole, escape, value, error);

    g_autofree char *unmarked = sc_quotes_protect_restli(parts, hole, value, error);

    return unmarked ? sc_quotes_protect(parts, hole, escape, unmarked, error) : NULL;
}

static bool fill_hole(Filling *filling, char **parts, size_t hole, GError **error)
{
    size_t length;
    const char *given = sc_json_string_with_length(argument(filling, parts[hole]), &length);

    if (given && strlen(given) < length)
        return sc_fail(error, SC_ERROR_INPUT, "a NUL character cannot go inside a longer text");

    g_autofree char *value = hole_value(filling, parts[hole]);
    char *safe = value ? protect_value(filling->slot, parts, hole, value, error) : NULL;

    sc_holes_put(parts, hole, safe);
    return safe || !value;
}

static char *in_charset(const ScSlot *slot, const char *text)
{
    return g_string_free(sc_charset_encode(text, slot->charset), FALSE);
}

static bool write_value(ScRequest *request, const ScSlot *slot, const ScJson *value, GError **error)
{
    if (!slot->charset || !sc_json_is(value, SC_JSON_STRING))
        return sc_layers_replace(request, slot->at, value, error);

    g_autofree char *encoded = in_charset(slot, sc_json_string(value));

    return sc_layers_replace_text(request, slot->at, encoded, error);
}

static bool write_template(Filling *filling, GError **error)
{
    const ScSlot *slot = filling->slot;
    ScRequest *request = filling->filled->request;
    g_auto(GStrv) parts = sc_holes_split(slot->template, SC_HOLES_TEMPLATE);

    for (size_t i = 1; parts[i]; i += 2) {
        if (!fill_hole(filling, parts, i, error))
            return false;
    }

    /* A time with zeros after it, such as {@}000000, may be a JSON number. */
    if (slot->source == SC_SLOT_CLOCK && slot->at[1]) {
        g_autofree char *text = g_strjoinv(NULL, parts);
        g_autoptr(ScJson) value = typed_as_stored(filling, text);

        return write_value(request, slot, value, error);
    }
    for (size_t i = 0; slot->charset && parts[i]; i++) {
        g_autofree char *part = parts[i];

        parts[i] = in_charset(slot, part);
    }
    return sc_layers_replace_parts(request, slot->at, parts, error);
}

/* Fills a field that a write sends back as the page has it. For a form's control,
 * sc_read_value() gives false if the control sends nothing, and null if the page lacks it. */
static bool fill_copy(Filling *filling, const ScSlot *slot, const ScJson *value, GError **error)
{
    if (slot->read.kind != SC_READ_CSS || sc_json_is(value, SC_JSON_STRING))
        return write_value(filling->filled->request, slot, value, error);

    g_autoptr(ScJson) stored = sc_layers_read(filling->stored, slot->at);

    if (stored && sc_json_type(value) == SC_JSON_NULL)
        return sc_fail(error, SC_ERROR_DRIFT, "the page has no control %s", slot->read.expression);
    if (stored)
        g_ptr_array_add(filling->unsent, (void *)slot);
    return true;
}

static bool fill_form(Filling *filling, const ScSlot *slot, GError **error)
{
    GHashTable *pages = filling->values->pages;
    const ScDocument *page = pages ? g_hash_table_lookup(pages, slot) : NULL;
    g_autoptr(GPtrArray) hidden = sc_entries_new();
    g_autoptr(ScJson) rules = filling->operation ? sc_boxes_omit(filling->operation, slot->form)
                                                 : sc_json_ref(slot->form);
    ScSlot ruled = *slot;

    ruled.form = rules;
    if (page &&
        !sc_submit_form(filling->filled->request, &ruled, filling->slots, page, hidden, error))
        return false;
    for (guint i = 0; i < hidden->len; i++) {
        const ScEntry *entry = hidden->pdata[i];
        g_autofree char *step = g_strconcat("form:", entry->name, NULL);

        if (may_be_token((char *[]){step, NULL}, entry->value->str))
            note_secret(filling, entry->value->str);
    }
    return true;
}

static void set_members(ScJson *record, const ScJson *own)
{
    for (size_t i = 0; i < sc_json_length(own); i++) {
        const char *key = sc_json_key_at(own, i);
        const ScJson *value = sc_json_at(own, i);

        if (sc_json_is(value, SC_JSON_OBJECT) &&
            sc_json_is(sc_json_get(record, key), SC_JSON_OBJECT))
            set_members(sc_json_get(record, key), value);
        else
            sc_json_set(record, key, value);
    }
}

/* Sends the record back as the site has it now, with the members that the write sets. */
static bool fill_record(Filling *filling, const ScSlot *slot, const ScJson *found, GError **error)
{
    ScRequest *request = filling->filled->request;
    g_autoptr(ScJson) own = sc_layers_read(request, slot->at);
    g_autoptr(ScJson) record = sc_json_copy(found);

    if (!sc_json_is(record, SC_JSON_OBJECT))
        return sc_fail(error, SC_ERROR_DRIFT, "the lookup gives no record");
    set_members(record, own);
    return sc_layers_replace(request, slot->at, record, error);
}

static bool fill_slot(Filling *filling, const ScSlot *slot, GError **error)
{
    ScRequest *request = filling->filled->request;
    bool in_header = sc_place_starts_in(slot->at, SC_LAYER_HEADER);
    const char *header = in_header ? slot->at[0] + strlen("header:") : NULL;
    g_autoptr(ScJson) own = NULL;
    GHashTable *found = filling->values->found;
    const ScJson *copied = found && slot->read.copies ? g_hash_table_lookup(found, slot) : NULL;

    if (slot->form)
        return fill_form(filling, slot, error);
    if (slot->merges)
        return !copied || fill_record(filling, slot, copied, error);
    if (copied)
        return fill_copy(filling, slot, copied, error);
    filling->slot = slot;
    filling->holds_secret = false;
    if (!own_value(filling, &own, error))
        return false;
    if (!own && !template_has_argument(filling)) {
        if (in_header && !slot->at[1] && slot->source != SC_SLOT_PARAM)
            sc_headers_remove(request->headers, header);
        return true;
    }

    g_autoptr(ScJson) empty = sc_json_new_string("");

    filling->own = own ? own : empty;
    if (!(slot->template ? write_template(filling, error) : write_value(request, slot, own, error)))
        return false;
    if (filling->holds_secret && in_header)
        g_ptr_array_add(filling->filled->secret_headers, g_ascii_strdown(header, -1));
    return true;
}

/* What moves other places comes after them. Keys are filled from the innermost, and spans from the
 * end of the path. A record or a form then takes in what has been filled. */
static gint64 filling_order(const ScSlot *slot)
{
    enum {
        VALUES,
        KEYS,
        SPANS,
        RECORDS,
        FORMS
    };
    const gint64 stage = G_MAXINT32;
    ScLayer layer;

    if (slot->form || slot->merges)
        return (slot->form ? FORMS : RECORDS) * stage;
    if (sc_place_is_key(slot->at)) {
        g_autofree char *place = sc_place_describe(slot->at);

        return KEYS * stage - (gint64)strlen(place);
    }
    if (sc_layer_parse(slot->at[0], &layer, NULL) && layer.kind == SC_LAYER_SPAN)
        return SPANS * stage - layer.index;
    return VALUES;
}

static int compare_filling_order(const void *one, const void *other)
{
    gint64 first = filling_order(*(ScSlot *const *)one);
    gint64 second = filling_order(*(ScSlot *const *)other);

    return (first > second) - (first < second);
}

/* Fills either the slots that give a whole record or form, or all the others. */
static bool fill_slots(Filling *filling, const GPtrArray *ordered, bool are_whole, GError **error)
{
    for (guint i = 0; i < ordered->len; i++) {
        const ScSlot *slot = ordered->pdata[i];

        if ((slot->form || slot->merges) == are_whole && !fill_slot(filling, slot, error)) {
            if (slot->source == SC_SLOT_PARAM)
                g_prefix_error(error, "argument \"%s\": ", slot->name);
            return false;
        }
    }
    return true;
}

static ScFilled *filled_new(const ScRequest *stored)
{
    ScFilled *filled = g_new(ScFilled, 1);

    filled->request = sc_request_copy(stored);
    filled->secrets = g_ptr_array_new_with_free_func(g_free);
    filled->secret_headers = g_ptr_array_new_with_free_func(g_free);
    filled->missing = g_ptr_array_new_with_free_func(g_free);
    sc_headers_remove(filled->request->headers, "cookie");
    if (sc_text_equal(stored->method, "GET") || sc_text_equal(stored->method, "HEAD"))
        g_clear_pointer(&filled->request->body, g_bytes_unref);
    return filled;
}

static ScFilled *fill(Filling *filling, const GPtrArray *slots, GError **error)
{
    g_autoptr(ScUrl) url = sc_url_parse(filling->stored->url, error);

    if (!url)
        return NULL;

    g_autoptr(ScFilled) filled = filled_new(filling->stored);
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) ordered = g_ptr_array_new();
    g_autoptr(GPtrArray) unsent = g_ptr_array_new();

    filling->slots = slots;
    filling->unsent = unsent;
    filling->url = url;
    filling->filled = filled;
    filling->labels = labels;
    g_ptr_array_extend(ordered, (GPtrArray *)slots, NULL, NULL);
    g_ptr_array_sort(ordered, compare_filling_order);
    if (!fill_slots(filling, ordered, false, error) ||
        (filling->operation &&
         !sc_boxes_fill(filling->operation, filling->values->arguments, filled->request, error)) ||
        !fill_slots(filling, ordered, true, error))
        return NULL;
    /* From the last one back, because each removal renumbers the later fields of its name. */
    for (guint i = unsent->len; i-- > 0;)
        sc_layers_remove(filled->request, ((const ScSlot *)unsent->pdata[i])->at);
    sc_labels_show(labels, filled->request);
    return g_steal_pointer(&filled);
}

const char *sc_template_cursor(const ScOperation *operation)
{
    const ScPaging *paging = operation->paging;

    if (!paging || paging->kind == SC_PAGING_NUMBERED || paging->kind == SC_PAGING_OFFSET ||
        paging->kind >= SC_PAGING_CONTROL)
        return NULL;
    return paging->param;
}

ScFilled *sc_template_fill(const ScOperation *operation, const ScValues *values, GError **error)
{
    return fill(&(Filling){operation->request, values, operation}, operation->slots, error);
}

ScFilled *sc_template_fill_lookup(const ScLookup *lookup, const ScValues *values, GError **error)
{
    return fill(&(Filling){lookup->request, values}, lookup->slots, error);
}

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
