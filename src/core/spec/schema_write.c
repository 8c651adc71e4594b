/* Writing a struct as JSON by its schema. */
#include "spec/schema.h"

static void write_keys(ScJson *json, const ScKey *keys, const void *value);

static ScJson *write_texts(char **texts)
{
    ScJson *array = sc_json_new_array();

    for (char **text = texts; *text; text++)
        sc_json_append_string(array, *text);
    return array;
}

static ScJson *write_fields(const GPtrArray *fields)
{
    ScJson *object = sc_json_new_object();

    for (guint i = 0; i < fields->len; i++) {
        const ScField *field = fields->pdata[i];

        sc_json_set_string(object, field->name, field->spec);
    }
    return object;
}

static ScJson *write_group(const ScKey *key, const void *value)
{
    g_autoptr(ScJson) object = sc_json_new_object();

    write_keys(object, key->keys, value);
    return sc_json_length(object) > 0 ? g_steal_pointer(&object) : NULL;
}

static ScJson *write_number(const ScKey *key, gint64 number)
{
    if (number == key->fallback && !key->always && !key->required)
        return NULL;
    if (key->kind == SC_KEY_BOOLEAN)
        return sc_json_new_boolean(number);
    if (key->kind == SC_KEY_CHOICE)
        return sc_json_new_string(key->choices[number]);
    return sc_json_new_integer(number);
}

static ScJson *write_pointer(const ScKey *key, void *pointer)
{
    if (!pointer)
        return NULL;
    switch (key->kind) {
    case SC_KEY_TEXT:
        return sc_json_new_string(pointer);
    case SC_KEY_TEXTS:
        return write_texts(pointer);
    case SC_KEY_OBJECT:
        return sc_schema_write(key->schema, pointer);
    case SC_KEY_LIST:
        if (((GPtrArray *)pointer)->len == 0 && !key->always)
            return NULL;
        return sc_schema_write_list(key->schema, pointer);
    case SC_KEY_REQUEST:
        return sc_request_write(pointer);
    case SC_KEY_FIELDS:
        return write_fields(pointer);
    default:
        return sc_json_copy(pointer);
    }
}

/* Returns the key's value, or NULL if the key is to be left out. */
static ScJson *write_key(const ScKey *keys, const ScKey *key, const void *value)
{
    switch (key->kind) {
    case SC_KEY_HOOKED:
        return NULL;
    case SC_KEY_VERSION:
        return write_number(key, sc_schema_version(keys, value));
    case SC_KEY_GROUP:
        return write_group(key, value);
    case SC_KEY_BOOLEAN:
        return write_number(key, SC_MEMBER(bool, value, key->offset));
    case SC_KEY_INT:
    case SC_KEY_CHOICE:
        return write_number(key, SC_MEMBER(int, value, key->offset));
    case SC_KEY_INT64:
        return write_number(key, SC_MEMBER(gint64, value, key->offset));
    default:
        return write_pointer(key, SC_MEMBER(void *, value, key->offset));
    }
}

static void write_keys(ScJson *json, const ScKey *keys, const void *value)
{
    for (const ScKey *key = keys; key->kind != SC_KEY_END; key++) {
        g_autoptr(ScJson) written = key->name ? write_key(keys, key, value) : NULL;

        if (written)
            sc_json_set(json, key->name, written);
    }
}

/* Puts back the keys that reading did not know. Those of a group or a request are nested under its
 * name. */
static void restore_unknown(ScJson *json, const ScJson *unknown)
{
    for (size_t i = 0; i < sc_json_length(unknown); i++) {
        const char *name = sc_json_key_at(unknown, i);
        g_autoptr(ScJson) kept = sc_json_copy(sc_json_at(unknown, i));
        ScJson *written = sc_json_get(json, name);

        if (!written)
            sc_json_set(json, name, kept);
        else if (sc_json_is(written, SC_JSON_OBJECT))
            restore_unknown(written, kept);
    }
}

ScJson *sc_schema_write(const ScSchema *schema, const void *value)
{
    ScJson *json = sc_json_new_object();

    if (schema->begin)
        schema->begin(json, value);
    write_keys(json, schema->keys, value);
    if (schema->end)
        schema->end(json, value);
    restore_unknown(json, SC_MEMBER(ScJson *, value, schema->unknown_offset));
    return json;
}

ScJson *sc_schema_write_list(const ScSchema *schema, const GPtrArray *list)
{
    ScJson *array = sc_json_new_array();

    for (guint i = 0; i < list->len; i++) {
        g_autoptr(ScJson) item = sc_schema_write(schema, list->pdata[i]);

        sc_json_append(array, item);
    }
    return array;
}
