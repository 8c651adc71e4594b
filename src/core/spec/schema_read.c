/* Reading JSON into a struct by its schema. */
#include <string.h>

#include "base/limits.h"
#include "base/spelling.h"
#include "base/text.h"
#include "spec/schema.h"
#include "json/path.h"

#define MAX_KEYS 48 /* of one schema */

static bool read_keys(const ScReader *reader, const ScKey *keys, const ScJson *json, void *value,
                      ScJson **unknown);

ScReader sc_reader_at_key(const ScReader *outer, const char *key)
{
    return (ScReader){outer, key, 0, outer->strict, outer->error};
}

ScReader sc_reader_at_index(const ScReader *outer, size_t index)
{
    return (ScReader){outer, NULL, index, outer->strict, outer->error};
}

static GString *place_of(const ScReader *reader)
{
    GString *place = reader->outer ? place_of(reader->outer) : g_string_new(NULL);

    if (reader->key)
        sc_path_append_key(place, reader->key);
    else if (reader->outer)
        g_string_append_printf(place, "[%zu]", reader->index);
    return place;
}

bool sc_reader_fail(const ScReader *reader, const char *key, const char *format, ...)
{
    ScReader inner = sc_reader_at_key(reader, key);
    g_autoptr(GString) place = place_of(key ? &inner : reader);
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return sc_fail(reader->error, SC_ERROR_INPUT, "%s%s%s", place->str, place->len ? ": " : "",
                   cause);
}

bool sc_reader_check_url(const ScReader *reader, const char *key, const char *url)
{
    const char *scheme = g_uri_peek_scheme(url);

    /* The rest may hold holes, so it is parsed only once they are filled. */
    if ((sc_text_equal(scheme, "http") || sc_text_equal(scheme, "https")) &&
        g_str_has_prefix(url + strlen(scheme), "://"))
        return true;

    g_autofree char *shown = sc_text_shorten(url, -1, SC_MAX_QUOTE_CHARACTERS);

    return sc_reader_fail(reader, key, "\"%s\" is not an http or https address", shown);
}

static bool expect(const ScReader *reader, const ScJson *json, ScJsonType type)
{
    static const char *const nouns[] = {
        [SC_JSON_NULL] = "null",       [SC_JSON_BOOLEAN] = "true or false",
        [SC_JSON_NUMBER] = "a number", [SC_JSON_STRING] = "text",
        [SC_JSON_ARRAY] = "a list",    [SC_JSON_OBJECT] = "an object",
    };

    return sc_json_is(json, type) || sc_reader_fail(reader, NULL, "expected %s, found %s",
                                                    nouns[type], nouns[sc_json_type(json)]);
}

static bool has_declared_type(const ScReader *reader, const ScKey *key, const ScJson *json)
{
    return key->type == SC_JSON_NULL || expect(reader, json, key->type);
}

static const char *read_text(const ScReader *reader, const ScKey *key, const ScJson *json)
{
    size_t length = 0;
    const char *text = sc_json_string_with_length(json, &length);

    if (!text && key->scalars && sc_json_scalar_text(json))
        return sc_json_scalar_text(json);
    if (!text) {
        expect(reader, json, SC_JSON_STRING);
        return NULL;
    }
    if (strlen(text) != length) {
        sc_reader_fail(reader, NULL, "the text holds a NUL character");
        return NULL;
    }
    return text;
}

/* Returns the index of the choice that the JSON names, or fails and returns -1. */
static int read_choice(const ScReader *reader, const ScKey *key, const ScJson *json)
{
    const char *text = read_text(reader, key, json);
    /* An enum's first value may have no spelling. */
    const char *const *spelled = *key->choices[0] ? key->choices : key->choices + 1;

    if (!text)
        return -1;
    for (const char *const *choice = spelled; *choice; choice++) {
        if (sc_text_equal_ascii_case(text, *choice))
            return (int)(choice - key->choices);
    }

    g_autofree char *shown = sc_text_shorten(text, -1, SC_MAX_QUOTE_CHARACTERS);
    g_autofree char *all = g_strjoinv(", ", (char **)spelled);
    g_autofree char *hint = sc_did_you_mean(shown, spelled);

    sc_reader_fail(reader, NULL, "\"%s\" is not one of %s%s", shown, all, hint);
    return -1;
}

static bool read_string(const ScReader *reader, const ScKey *key, const ScJson *json, char **member)
{
    if (key->choices) {
        int choice = read_choice(reader, key, json);

        *member = choice < 0 ? NULL : g_strdup(key->choices[choice]);
    } else {
        *member = g_strdup(read_text(reader, key, json));
    }
    return *member;
}

static bool read_texts(const ScReader *reader, const ScKey *key, const ScJson *json, char ***member)
{
    if (!expect(reader, json, SC_JSON_ARRAY))
        return false;
    *member = g_new0(char *, sc_json_length(json) + 1);
    for (size_t i = 0; i < sc_json_length(json); i++) {
        ScReader item = sc_reader_at_index(reader, i);

        if (!read_string(&item, key, sc_json_at(json, i), &(*member)[i]))
            return false;
    }
    return true;
}

static bool read_integer(const ScReader *reader, const ScKey *key, const ScJson *json, void *member)
{
    gint64 number = sc_json_integer(json, G_MININT64);

    if (number < key->minimum || number > key->maximum) {
        return sc_reader_fail(
            reader, NULL, "expected a whole number from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT,
            key->minimum, key->maximum);
    }
    if (key->kind == SC_KEY_INT)
        *(int *)member = (int)number;
    else
        *(gint64 *)member = number;
    return true;
}

static bool read_version(const ScReader *reader, const ScJson *json)
{
    gint64 version = sc_json_integer(json, 0);

    if (version < 1)
        return sc_reader_fail(reader, NULL, "expected a whole number from 1");
    if (version <= SC_FORMAT_VERSION)
        return true;
    sc_reader_fail(reader, NULL, "version %" G_GINT64_FORMAT " is newer than this program's %d",
                   version, SC_FORMAT_VERSION);
    return sc_advise(reader->error, "upgrade sitecall to use this spec");
}

static bool read_struct(const ScReader *reader, const ScSchema *schema, const ScJson *json,
                        void *value)
{
    ScJson **unknown = &SC_MEMBER(ScJson *, value, schema->unknown_offset);

    return read_keys(reader, schema->keys, json, value, unknown) &&
           (!schema->finish || schema->finish(reader, json, value));
}

static bool read_list(const ScReader *reader, const ScSchema *schema, const ScJson *json,
                      GPtrArray *list)
{
    if (!expect(reader, json, SC_JSON_ARRAY))
        return false;
    for (size_t i = 0; i < sc_json_length(json); i++) {
        ScReader item = sc_reader_at_index(reader, i);

        g_ptr_array_add(list, sc_schema_new(schema));
        if (!read_struct(&item, schema, sc_json_at(json, i), list->pdata[i]))
            return false;
    }
    return true;
}

static bool read_fields(const ScReader *reader, const ScKey *key, const ScJson *json,
                        ScHtmlRecipe *recipe)
{
    if (!expect(reader, json, SC_JSON_OBJECT))
        return false;
    for (size_t i = 0; i < sc_json_length(json); i++) {
        ScReader field = sc_reader_at_key(reader, sc_json_key_at(json, i));
        const char *spec = read_text(&field, key, sc_json_at(json, i));

        if (!spec)
            return false;
        sc_html_recipe_set_field(recipe, field.key, spec);
    }
    return true;
}

static void keep(ScJson **unknown, const char *name, const ScJson *value)
{
    if (!value)
        return;
    if (!*unknown)
        *unknown = sc_json_new_object();
    sc_json_set(*unknown, name, value);
}

/* Adds the keys that are not in `names` to `*unknown`. A known key in the wrong letter case is
 * refused as a slip, because ignoring `publiconly` would lift a restriction. */
static bool keep_unknown(const ScReader *reader, const char *const *names, const ScJson *json,
                         ScJson **unknown)
{
    for (size_t i = 0; i < sc_json_length(json); i++) {
        const char *name = sc_json_key_at(json, i);

        if (g_strv_contains(names, name))
            continue;
        if (reader->strict || sc_text_listed(name, names)) {
            g_autofree char *shown = sc_text_shorten(name, -1, SC_MAX_QUOTE_CHARACTERS);
            g_autofree char *hint = sc_did_you_mean(shown, names);
            g_autofree char *all = g_strjoinv(", ", (char **)names);

            sc_reader_fail(reader, NULL, "unknown key \"%s\"%s", shown, hint);
            return sc_advise(reader->error, "the keys there are %s", all);
        }
        keep(unknown, name, sc_json_at(json, i));
    }
    return true;
}

/* Reads one key's value into its member. A group and a request have no `unknown` of their own, so
 * their unknown keys go to `*unknown`. */
static bool read_value(const ScReader *reader, const ScKey *key, const ScJson *json, void *value,
                       ScJson **unknown)
{
    void *member = (char *)value + key->offset;

    switch (key->kind) {
    case SC_KEY_TEXT:
        return read_string(reader, key, json, member);
    case SC_KEY_TEXTS:
        return read_texts(reader, key, json, member);
    case SC_KEY_BOOLEAN:
        *(bool *)member = sc_json_is_true(json);
        return expect(reader, json, SC_JSON_BOOLEAN);
    case SC_KEY_INT:
    case SC_KEY_INT64:
        return read_integer(reader, key, json, member);
    case SC_KEY_CHOICE:
        *(int *)member = read_choice(reader, key, json);
        return *(int *)member >= 0;
    case SC_KEY_JSON:
        *(ScJson **)member = sc_json_ref(json);
        return has_declared_type(reader, key, json);
    case SC_KEY_OBJECT:
        if (!key->always)
            *(void **)member = sc_schema_new(key->schema);
        return read_struct(reader, key->schema, json, *(void **)member);
    case SC_KEY_LIST:
        return read_list(reader, key->schema, json, *(GPtrArray **)member);
    case SC_KEY_REQUEST:
        return expect(reader, json, SC_JSON_OBJECT) &&
               keep_unknown(reader, sc_request_key_names, json, unknown) &&
               (*(ScRequest **)member = sc_request_read(reader, json));
    case SC_KEY_FIELDS:
        return read_fields(reader, key, json, value);
    case SC_KEY_GROUP:
        return read_keys(reader, key->keys, json, value, unknown);
    case SC_KEY_VERSION:
        return read_version(reader, json);
    default:
        return has_declared_type(reader, key, json);
    }
}

/* Reports a missing key, or the unknown key that looks like a misspelling of it. */
static bool fail_missing(const ScReader *reader, const char *name, const ScJson *unknown)
{
    const char *const wanted[] = {name, NULL};

    for (size_t i = 0; i < sc_json_length(unknown); i++) {
        g_autofree char *typed =
            sc_text_shorten(sc_json_key_at(unknown, i), -1, SC_MAX_QUOTE_CHARACTERS);
        g_autofree char *hint = sc_did_you_mean(typed, wanted);

        if (*hint)
            return sc_reader_fail(reader, NULL, "unknown key \"%s\"%s", typed, hint);
    }
    return sc_reader_fail(reader, NULL, "\"%s\" is missing", name);
}

static bool read_key(const ScReader *reader, const ScKey *key, const ScJson *object, void *value,
                     ScJson **unknown)
{
    const ScJson *json = sc_json_get(object, key->name);

    if (sc_json_type(json) == SC_JSON_NULL)
        return !key->required || fail_missing(reader, key->name, *unknown);

    ScReader member = sc_reader_at_key(reader, key->name);
    g_autoptr(ScJson) inner_unknown = NULL;

    if (!read_value(&member, key, json, value, &inner_unknown))
        return false;
    keep(unknown, key->name, inner_unknown);
    return true;
}

static bool read_keys(const ScReader *reader, const ScKey *keys, const ScJson *json, void *value,
                      ScJson **unknown)
{
    const char *names[MAX_KEYS + 1] = {NULL};
    size_t count = 0;

    for (const ScKey *key = keys; key->kind != SC_KEY_END && count < MAX_KEYS; key++) {
        if (key->name)
            names[count++] = key->name;
    }
    if (!expect(reader, json, SC_JSON_OBJECT) || !keep_unknown(reader, names, json, unknown))
        return false;
    for (const ScKey *key = keys; key->kind != SC_KEY_END; key++) {
        if (key->name && !read_key(reader, key, json, value, unknown))
            return false;
    }
    return true;
}

void *sc_schema_read(const ScSchema *schema, const ScJson *json, GError **error)
{
    ScReader reader = {.strict = schema->typed_by_hand, .error = error};
    void *value = sc_schema_new(schema);

    if (read_struct(&reader, schema, json, value))
        return value;
    sc_schema_free(schema, value);
    return NULL;
}

GPtrArray *sc_schema_read_list(const ScSchema *schema, const char *name, const ScJson *json,
                               GError **error)
{
    g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func(schema->free);
    ScReader reader = {.key = name, .strict = schema->typed_by_hand, .error = error};

    return !json || read_list(&reader, schema, json, list) ? g_steal_pointer(&list) : NULL;
}
