/* Lists every value of a request. Each text is also tried as JSON, as percent-encoded JSON and
 * as base64, and the values inside it are listed in turn. */
#include <string.h>

#include "base/bytes.h"
#include "base/regex.h"
#include "base/url.h"
#include "template/fields.h"
#include "template/layers.h"
#include "json/path.h"

#define MAX_STEPS 8
#define MAX_LISTED_DEPTH 32 /* of JSON: each level is listed with all that it holds */
#define MIN_BASE64_LENGTH 4
#define PERCENT_ENCODED_JSON "(?i)^%(7B|5B)\\S*%(7D|5D)$"

typedef struct {
    GPtrArray *leaves;
    const char *steps[MAX_STEPS + 1];
    size_t count;
} Walk;

static void leaf_free(void *pointer)
{
    ScLeaf *leaf = pointer;

    g_strfreev(leaf->at);
    g_free(leaf->text);
    g_free(leaf);
}

static ScLeaf *add_leaf(Walk *walk, const char *step, char *text, ScJsonType type, bool repeated)
{
    ScLeaf *leaf = g_new0(ScLeaf, 1);

    leaf->at = g_new0(char *, walk->count + 2);
    for (size_t i = 0; i < walk->count; i++)
        leaf->at[i] = g_strdup(walk->steps[i]);
    leaf->at[walk->count] = g_strdup(step);
    leaf->text = text;
    leaf->type = type;
    leaf->repeated = repeated;
    g_ptr_array_add(walk->leaves, leaf);
    return leaf;
}

static void add_text(Walk *walk, const char *step, ScSlice text, bool repeated);

static void add_json(Walk *walk, GString *step, const ScJson *json, bool repeated, int depth);

static void add_members(Walk *walk, GString *step, const ScJson *json, bool repeated, int depth)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    bool is_object = sc_json_is(json, SC_JSON_OBJECT);
    size_t length = step->len;

    for (size_t i = 0; is_object && i < sc_json_length(json); i++) {
        char *key = (char *)sc_json_key_at(json, i);

        g_hash_table_insert(counts, key, g_hash_table_contains(counts, key) ? key : NULL);
    }
    for (size_t i = 0; i < sc_json_length(json); i++) {
        bool twice = is_object && g_hash_table_lookup(counts, sc_json_key_at(json, i));

        if (is_object)
            sc_pointer_append_key(step, sc_json_key_at(json, i));
        else
            g_string_append_printf(step, "/%zu", i);
        add_json(walk, step, sc_json_at(json, i), repeated || twice, depth + 1);
        g_string_truncate(step, length);
    }
}

static void add_json(Walk *walk, GString *step, const ScJson *json, bool repeated, int depth)
{
    if (sc_json_is(json, SC_JSON_STRING)) {
        ScSlice text;

        text.data = sc_json_string_with_length(json, &text.length);
        add_text(walk, step->str, text, repeated);
        return;
    }

    bool descends = sc_json_length(json) && depth < MAX_LISTED_DEPTH;

    /* The root is listed already, as the text that it was parsed from. */
    if (depth > 0)
        add_leaf(walk, step->str, sc_json_to_string(json), sc_json_type(json), repeated)->encloses =
            descends;
    if (descends)
        add_members(walk, step, json, repeated, depth);
}

static bool is_readable(ScSlice text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (g_ascii_iscntrl(text.data[i]) && !g_ascii_isspace(text.data[i]))
            return false;
    }
    return text.length && g_utf8_validate_len(text.data, text.length, NULL);
}

static void add_base64(Walk *walk, ScSlice text, bool repeated)
{
    g_autoptr(GBytes) bytes = sc_base64_decode(text.data, (gssize)text.length);
    ScSlice decoded;

    decoded.data = sc_bytes_data(bytes, &decoded.length);
    if (!is_readable(decoded))
        return;

    /* A word that happens to decode seldom encodes back to itself. */
    g_autoptr(GString) again = sc_encode_base64_like(decoded, text, false);

    if (again->len == text.length && memcmp(again->str, text.data, text.length) == 0)
        add_text(walk, SC_STEP_BASE64, decoded, repeated);
}

static void add_text(Walk *walk, const char *step, ScSlice text, bool repeated)
{
    if (!g_utf8_validate_len(text.data, text.length, NULL))
        return;

    ScLeaf *leaf =
        add_leaf(walk, step, g_strndup(text.data, text.length), SC_JSON_STRING, repeated);
    char first = leaf->text[strspn(leaf->text, " \t\r\n")];
    guint listed = walk->leaves->len;

    if (walk->count + 1 >= MAX_STEPS || !first)
        return;

    walk->steps[walk->count] = leaf->at[walk->count];
    walk->count++;
    if (strchr("{[\"", first)) {
        g_autoptr(ScJson) json = sc_json_parse(text.data, (gssize)text.length, NULL);
        g_autoptr(GString) pointer = g_string_new("json:");

        if (json)
            add_json(walk, pointer, json, repeated, 0);
    } else if (first == '%' && sc_regex_occurs(PERCENT_ENCODED_JSON, leaf->text, -1)) {
        g_autoptr(GString) decoded = sc_percent_decode(leaf->text, -1);

        add_text(walk, SC_STEP_PERCENT, sc_slice_of(decoded), repeated);
    } else if (text.length >= MIN_BASE64_LENGTH) {
        add_base64(walk, text, repeated);
    }
    walk->count--;
    leaf->encloses = walk->leaves->len > listed;
}

static void add_fields(Walk *walk, const ScRequest *request, ScLayerKind kind, const char *word)
{
    g_autoptr(GArray) fields = sc_fields_split(request, kind);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);

    for (guint i = 0; i < fields->len; i++) {
        const ScRawField *field = &g_array_index(fields, ScRawField, i);
        g_autoptr(GString) text = sc_field_decode(field->value, kind);
        guint *earlier = field->key ? g_hash_table_lookup(seen, field->key) : NULL;
        g_autofree char *step = NULL;

        if (!field->key) {
            step = g_strdup_printf("%s:%u", word, i);
        } else if (earlier) {
            step = g_strdup_printf("%s[%u]:%s", word, ++*earlier, field->key);
        } else {
            step = g_strdup_printf("%s:%s", word, field->key);
            g_hash_table_insert(seen, field->key, g_new0(guint, 1));
        }
        add_text(walk, step, sc_slice_of(text), false);
    }
}

GPtrArray *sc_layers_leaves(const ScRequest *request)
{
    Walk walk = {.leaves = g_ptr_array_new_with_free_func(leaf_free)};
    ScLayerKind body_kind = sc_fields_body_kind(request);
    ScSlice body = sc_fields_source(request, SC_LAYER_BODY);

    add_fields(&walk, request, SC_LAYER_PATH, "path");
    add_fields(&walk, request, SC_LAYER_QUERY, "query");
    if (body_kind != SC_LAYER_BODY)
        add_fields(&walk, request, body_kind, body_kind == SC_LAYER_FORM ? "form" : "part");
    else if (body.length)
        add_text(&walk, "body", body, false);

    for (guint i = 0; i < request->headers->len; i++) {
        const ScHeader *header = request->headers->pdata[i];
        g_autofree char *step = g_strconcat("header:", header->name, NULL);

        if (sc_headers_get(request->headers, header->name) == header->value)
            add_text(&walk, step, (ScSlice){header->value, strlen(header->value)}, false);
    }
    return walk.leaves;
}
