#include "template/layers.h"

#include <string.h>

#include "base/bytes.h"
#include "base/text.h"
#include "base/url.h"
#include "template/fields.h"
#include "template/quotes.h"
#include "json/path.h"

/* Finds the value that a first step names, as it is written in the request. If it is absent,
 * returns false and sets an empty value. */
static bool find_field(const ScRequest *request, const ScLayer *layer, ScRawField *found)
{
    if (layer->kind == SC_LAYER_HEADER) {
        const char *value = sc_headers_get(request->headers, layer->key);

        *found = (ScRawField){.value = {value ? value : "", value ? strlen(value) : 0}};
        return value != NULL;
    }
    if (layer->kind == SC_LAYER_BODY) {
        *found = (ScRawField){.value = sc_fields_source(request, SC_LAYER_BODY)};
        return true;
    }

    g_autoptr(GArray) fields = sc_fields_split(request, layer->kind);
    const ScRawField *all = (const ScRawField *)(void *)fields->data;

    *found = (ScRawField){.value = {"", 0}};
    if (layer->kind == SC_LAYER_PATH || layer->kind == SC_LAYER_SPAN) {
        if (layer->last >= fields->len)
            return false;

        ScSlice first = all[layer->index].value, last = all[layer->last].value;

        found->value = (ScSlice){first.data, (size_t)(last.data + last.length - first.data)};
        return true;
    }
    for (guint i = 0, seen = 0; i < fields->len; i++) {
        if (sc_text_equal(all[i].key, layer->key) && seen++ == layer->index) {
            *found = (ScRawField){NULL, all[i].value, all[i].whole, all[i].bare};
            return true;
        }
    }
    return false;
}

static bool parse_first_step(char *const *at, ScLayer *layer, GError **error)
{
    if (!sc_layer_parse(at[0] ? at[0] : "", layer, error))
        return false;
    if (layer->kind >= SC_LAYER_JSON)
        return sc_fail(error, SC_ERROR_INPUT, "a place cannot start with \"%s\"", at[0]);
    return true;
}

/* Returns the text inside a base64 or percent layer, or NULL if it cannot be decoded so. */
static GString *decode_layer(ScSlice text, const ScLayer *layer)
{
    if (layer->kind == SC_LAYER_PERCENT)
        return sc_percent_decode(text.data, (gssize)text.length);
    if (layer->kind != SC_LAYER_BASE64)
        return NULL;

    g_autoptr(GBytes) bytes = sc_base64_decode(text.data, (gssize)text.length);
    size_t length;
    const char *data = sc_bytes_data(bytes, &length);

    return bytes ? g_string_new_len(data, (gssize)length) : NULL;
}

static ScSlice string_slice(const ScJson *string)
{
    ScSlice text;

    text.data = sc_json_string_with_length(string, &text.length);
    return text;
}

static ScJson *step_into(const ScJson *value, const char *step)
{
    ScLayer layer;

    if (!sc_json_is(value, SC_JSON_STRING) || !sc_layer_parse(step, &layer, NULL))
        return NULL;

    ScSlice text = string_slice(value);

    if (layer.kind == SC_LAYER_JSON) {
        g_autoptr(ScJson) root = sc_json_parse(text.data, (gssize)text.length, NULL);

        return sc_json_copy(sc_pointer_get(root, layer.key));
    }

    g_autoptr(GString) decoded = decode_layer(text, &layer);

    return decoded ? sc_json_new_string_with_length(decoded->str, decoded->len) : NULL;
}

/* Returns the place of the value whose key `at` names. */
static char **value_place(char *const *at)
{
    char **place = g_strdupv((char **)at);

    g_clear_pointer(&place[g_strv_length(place) - 1], g_free);
    return place;
}

/* Turns the place of a member of a JSON object into that of the object, and returns the member's
 * key. Returns NULL if the place is no such member. */
static char *leave_member(const ScRequest *request, char **place)
{
    char *step = place[g_strv_length(place) - 1];
    char *slash = g_str_has_prefix(step, "json:") ? strrchr(step, '/') : NULL;

    if (!slash)
        return NULL;
    *slash = '\0';

    g_autoptr(ScJson) object = sc_layers_read(request, place);
    g_autofree char *slashed = sc_text_replace(slash + 1, "~1", "/");
    g_autofree char *key = sc_text_replace(slashed, "~0", "~");

    return sc_json_get(object, key) ? g_steal_pointer(&key) : NULL;
}

static ScJson *read_key(const ScRequest *request, char *const *at)
{
    g_auto(GStrv) place = value_place(at);
    g_autofree char *key = place[1] ? leave_member(request, place) : NULL;
    ScLayer layer;
    ScRawField field;

    if (!place[1] && parse_first_step(place, &layer, NULL) && find_field(request, &layer, &field) &&
        field.whole.length)
        key = g_strdup(layer.key);
    return key ? sc_json_new_string(key) : NULL;
}

ScJson *sc_layers_read(const ScRequest *request, char *const *at)
{
    ScLayer layer;
    ScRawField field;

    if (sc_place_is_key(at))
        return read_key(request, at);
    if (!parse_first_step(at, &layer, NULL) || !find_field(request, &layer, &field))
        return NULL;

    g_autoptr(GString) text = sc_field_decode(field.value, layer.kind);
    ScJson *value = sc_json_new_string_with_length(text->str, text->len);

    for (size_t i = 1; value && at[i]; i++) {
        g_autoptr(ScJson) outer = value;

        value = step_into(outer, at[i]);
    }
    return value;
}

char *sc_layers_read_text(const ScRequest *request, char *const *at)
{
    g_autoptr(ScJson) value = sc_layers_read(request, at);

    return value ? sc_json_to_text(value) : NULL;
}

/* Returns `whole` with `old`, which points into it, replaced. */
static GString *splice(ScSlice whole, ScSlice old, const GString *replacement)
{
    GString *output = g_string_new_len(whole.data, old.data - whole.data);
    const char *rest = old.data + old.length;

    g_string_append_len(output, replacement->str, (gssize)replacement->len);
    return g_string_append_len(output, rest, whole.data + whole.length - rest);
}

static GString *value_as_text(const ScJson *value)
{
    GString *text = g_string_new(NULL);

    if (sc_json_is(value, SC_JSON_STRING)) {
        ScSlice string = string_slice(value);

        g_string_append_len(text, string.data, (gssize)string.length);
    } else if (sc_json_type(value) != SC_JSON_NULL) {
        sc_json_write(text, value);
    }
    return text;
}

static GString *replace_inside(ScSlice text, char *const *steps, const ScJson *value);

static GString *replace_in_json(ScSlice text, const char *pointer, char *const *later,
                                const ScJson *value)
{
    g_autoptr(ScJson) root = sc_json_parse(text.data, (gssize)text.length, NULL);
    const ScJson *old = sc_pointer_get(root, pointer);
    bool in_string = sc_json_is(old, SC_JSON_STRING);
    size_t start, end;

    if (!old || !sc_json_span(old, &start, &end) || (later[0] && !in_string))
        return NULL;

    ScSlice written = {text.data + start, end - start};

    if (!later[0] && (!in_string || !sc_json_scalar_text(value))) {
        g_autoptr(GString) whole = g_string_new(NULL);

        sc_json_write(whole, value);
        return splice(text, written, whole);
    }

    ScSlice inside = {written.data + 1, written.length - 2};
    g_autoptr(GString) inner = replace_inside(string_slice(old), later, value);
    g_autoptr(GString) encoded =
        inner ? sc_encode_json_like(sc_slice_of(inner), inside, string_slice(old)) : NULL;

    return encoded ? splice(text, inside, encoded) : NULL;
}

/* Returns `text` with the value at `steps` replaced, or NULL if it has no such place. */
static GString *replace_inside(ScSlice text, char *const *steps, const ScJson *value)
{
    ScLayer layer;

    if (!steps[0])
        return value_as_text(value);
    if (!sc_layer_parse(steps[0], &layer, NULL))
        return NULL;
    if (layer.kind == SC_LAYER_JSON)
        return replace_in_json(text, layer.key, steps + 1, value);

    g_autoptr(GString) decoded = decode_layer(text, &layer);
    g_autoptr(GString) inner =
        decoded ? replace_inside(sc_slice_of(decoded), steps + 1, value) : NULL;

    if (!inner)
        return NULL;
    if (layer.kind == SC_LAYER_PERCENT)
        return sc_encode_percent_like(sc_slice_of(inner), text, text, SC_PERCENT_SEGMENT);
    return sc_encode_base64_like(sc_slice_of(inner), text,
                                 sc_text_equal(steps[0], SC_STEP_PADDED_BASE64));
}

static bool write_header(ScRequest *request, const char *name, ScSlice text, GError **error)
{
    g_autoptr(GString) value = g_string_new(NULL);

    for (size_t i = 0; i < text.length; i++) {
        guchar byte = (guchar)text.data[i];

        if (g_ascii_iscntrl(byte) && byte != '\t')
            return sc_fail(error, SC_ERROR_INPUT,
                           "a line break or control character cannot go in the header %s", name);
        if (byte > G_MAXINT8)
            g_string_append_printf(value, "%%%02X", byte);
        else
            g_string_append_c(value, (char)byte);
    }
    sc_headers_set(request->headers, name, value->str);
    return true;
}

/* Replaces `old`, which points into the request's URL or its body, as `kind` says. */
static void write_bytes(ScRequest *request, ScLayerKind kind, ScSlice old, const GString *text)
{
    if (kind == SC_LAYER_PATH || kind == SC_LAYER_SPAN || kind == SC_LAYER_QUERY) {
        g_autofree char *url = request->url;

        request->url = g_string_free(splice((ScSlice){url, strlen(url)}, old, text), FALSE);
        return;
    }

    ScSlice whole = sc_fields_source(request, SC_LAYER_BODY);
    g_autoptr(GBytes) earlier = request->body;

    request->body = g_string_free_to_bytes(splice(whole, whole.length ? old : whole, text));
}

/* The new text of a field, and its parts if it is a filled template. */
typedef struct {
    ScSlice whole;
    char *const *parts;
} Text;

static GString *encode_percent(Text text, ScSlice old, ScSlice model, ScPercentStyle style)
{
    return text.parts ? sc_encode_percent_parts(text.parts, old, model, style)
                      : sc_encode_percent_like(text.whole, old, model, style);
}

static bool write_segments(ScRequest *request, ScLayerKind kind, ScSlice old, Text text,
                           GError **error)
{
    bool span = kind == SC_LAYER_SPAN;

    if (!text.whole.length)
        return sc_fail(error, SC_ERROR_INPUT, "a value in the path cannot be empty");
    if (!sc_path_value_check(text.whole.data, text.whole.length, span, error))
        return false;

    g_autoptr(GString) encoded =
        encode_percent(text, old, old, span ? SC_PERCENT_SPAN : SC_PERCENT_SEGMENT);

    write_bytes(request, kind, old, encoded);
    return true;
}

/* `field` is NULL for a key that is not there yet. */
static void write_pair(ScRequest *request, const ScLayer *layer, const ScRawField *field, Text text)
{
    ScSlice source = sc_fields_source(request, layer->kind);
    ScSlice old = field ? field->value : (ScSlice){source.data + source.length, 0};
    g_autoptr(GString) encoded = encode_percent(text, old, source, SC_PERCENT_FORM);

    if (!field || (field->bare && text.whole.length))
        g_string_prepend_c(encoded, '=');
    if (!field) {
        g_autofree char *key = sc_percent_encode(layer->key, -1);

        g_string_prepend(encoded, key);
        if (source.length)
            g_string_prepend_c(encoded, '&');
        else if (layer->kind == SC_LAYER_QUERY && !strchr(request->url, '?'))
            g_string_prepend_c(encoded, '?');
    }
    write_bytes(request, layer->kind, old, encoded);
}

static bool rename_member(ScRequest *request, char **place, const char *name, GError **error)
{
    g_autofree char *old = leave_member(request, place);
    g_autoptr(ScJson) object = sc_layers_read(request, place);
    g_autoptr(ScJson) renamed = sc_json_new_object();

    if (sc_json_get(object, name) && !sc_text_equal(name, old))
        return sc_fail(error, SC_ERROR_INPUT, "the value is a key that the request has already");
    for (size_t i = 0; i < sc_json_length(object); i++) {
        const char *key = sc_json_key_at(object, i);

        sc_json_set(renamed, sc_text_equal(key, old) ? name : key, sc_json_at(object, i));
    }
    return sc_layers_replace(request, place, renamed, error);
}

static bool rename_field(ScRequest *request, char *const *place, const char *name, GError **error)
{
    ScLayer layer;
    ScRawField field;

    if (!parse_first_step(place, &layer, error) || !find_field(request, &layer, &field))
        return false;

    ScSlice old = {field.whole.data, (size_t)(field.value.data - field.whole.data) - !field.bare};
    g_autoptr(GString) written = NULL;

    if (layer.kind != SC_LAYER_PART) {
        written = sc_encode_percent_like((ScSlice){name, strlen(name)}, old, old, SC_PERCENT_FORM);
    } else if (!strpbrk(name, "\"\\\r\n")) {
        g_autofree char *label = g_strdup_printf("name=\"%s\"", layer.key);

        old = (ScSlice){sc_text_find(old.data, (gssize)old.length, label), strlen(label)};
        written = g_string_new(NULL);
        g_string_printf(written, "name=\"%s\"", name);
    }
    if (!written || !old.data)
        return sc_fail(error, SC_ERROR_INPUT, "the value cannot be the name of a part");
    write_bytes(request, layer.kind, old, written);
    return true;
}

static bool fail_for_place(char *const *at, GError **error)
{
    g_autofree char *place = sc_place_describe(at);

    return sc_fail(error, SC_ERROR_INPUT, "the stored request has no place \"%s\"", place);
}

static bool replace_key(ScRequest *request, char *const *at, const ScJson *value, GError **error)
{
    g_autoptr(ScJson) old = read_key(request, at);
    g_auto(GStrv) place = value_place(at);
    g_autoptr(GString) name = value_as_text(value);

    if (!old)
        return fail_for_place(at, error);
    if (strlen(name->str) < name->len)
        return sc_fail(error, SC_ERROR_INPUT, "a NUL character cannot go in a key");
    return place[1] ? rename_member(request, place, name->str, error)
                    : rename_field(request, place, name->str, error);
}

static bool replace(ScRequest *request, char *const *at, const ScJson *value, char *const *parts,
                    GError **error)
{
    ScLayer layer;
    ScRawField field;

    if (sc_place_is_key(at))
        return replace_key(request, at, value, error);
    if (!parse_first_step(at, &layer, error))
        return false;

    bool present = find_field(request, &layer, &field);

    if (!present && layer.kind == SC_LAYER_PART && !at[1]) {
        layer.index = sc_fields_add_part(request, layer.key);
        present = find_field(request, &layer, &field);
    }

    bool is_pair = layer.kind == SC_LAYER_QUERY || layer.kind == SC_LAYER_FORM;
    g_autoptr(GString) old = sc_field_decode(field.value, layer.kind);
    g_autoptr(GString) text = replace_inside(sc_slice_of(old), at + 1, value);

    if (!text || !(present || is_pair || layer.kind == SC_LAYER_HEADER))
        return fail_for_place(at, error);

    Text fresh = {sc_slice_of(text), at[1] ? NULL : parts};

    if (layer.kind == SC_LAYER_HEADER)
        return write_header(request, layer.key, fresh.whole, error);
    if (sc_place_in_path(at))
        return write_segments(request, layer.kind, field.value, fresh, error);
    if (is_pair) {
        write_pair(request, &layer, present ? &field : NULL, fresh);
        return true;
    }
    if (layer.kind == SC_LAYER_PART) {
        sc_fields_avoid_boundary(request, sc_slice_of(text));
        find_field(request, &layer, &field);
    }
    write_bytes(request, layer.kind, field.value, text);
    return true;
}

bool sc_layers_replace(ScRequest *request, char *const *at, const ScJson *value, GError **error)
{
    return replace(request, at, value, NULL, error);
}

bool sc_layers_replace_text(ScRequest *request, char *const *at, const char *text, GError **error)
{
    g_autoptr(ScJson) value = sc_json_new_string(text);

    return replace(request, at, value, NULL, error);
}

bool sc_layers_replace_parts(ScRequest *request, char *const *at, char *const *parts,
                             GError **error)
{
    g_autofree char *text = g_strjoinv(NULL, (char **)parts);
    g_autoptr(ScJson) value = sc_json_new_string(text);

    return replace(request, at, value, parts, error);
}

void sc_layers_remove(ScRequest *request, char *const *at)
{
    g_autoptr(GString) nothing = g_string_new(NULL);
    ScLayer layer;
    ScRawField field;

    if (!parse_first_step(at, &layer, NULL) || !find_field(request, &layer, &field) ||
        !field.whole.length)
        return;

    /* The last pair has no separator after it, so the one before it goes. */
    if (layer.kind != SC_LAYER_PART && field.whole.data[field.whole.length - 1] != '&' &&
        field.whole.data > sc_fields_source(request, layer.kind).data)
        field.whole = (ScSlice){field.whole.data - 1, field.whole.length + 1};
    write_bytes(request, layer.kind, field.whole, nothing);
}
