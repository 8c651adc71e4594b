#include <math.h>
#include <string.h>

#include "json/node.h"

static ScJson *new_scalar(ScJsonType type, const char *text, size_t length)
{
    ScJson *json = g_malloc(sizeof *json + length + 1);

    *json =
        (ScJson){.references = 1, .type = type, .text = (char *)(json + 1), .text_length = length};
    if (length > 0)
        memcpy(json->text, text, length);
    json->text[length] = '\0';
    return json;
}

static ScJson *new_spelled(ScJsonType type, const char *spelling)
{
    return new_scalar(type, spelling, strlen(spelling));
}

ScJson *sc_json_new_null(void)
{
    return new_spelled(SC_JSON_NULL, "null");
}

ScJson *sc_json_new_boolean(bool value)
{
    return new_spelled(SC_JSON_BOOLEAN, value ? "true" : "false");
}

ScJson *sc_json_new_integer(gint64 value)
{
    g_autofree char *spelling = g_strdup_printf("%" G_GINT64_FORMAT, value);

    return new_spelled(SC_JSON_NUMBER, spelling);
}

ScJson *sc_json_new_double(double value)
{
    static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
    char spelling[G_ASCII_DTOSTR_BUF_SIZE];

    if (!isfinite(value))
        return sc_json_new_null();
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_ascii_formatd(spelling, sizeof spelling, formats[i], value);
        if (g_ascii_strtod(spelling, NULL) == value)
            break;
    }
    return new_spelled(SC_JSON_NUMBER, spelling);
}

ScJson *sc_json_new_string(const char *text)
{
    return text ? new_spelled(SC_JSON_STRING, text) : NULL;
}

ScJson *sc_json_new_string_with_length(const char *text, size_t length)
{
    return new_scalar(SC_JSON_STRING, text, length);
}

ScJson *sc_json_new_array(void)
{
    return sc_json_node_new(SC_JSON_ARRAY);
}

ScJson *sc_json_new_object(void)
{
    return sc_json_node_new(SC_JSON_OBJECT);
}

ScJson *sc_json_copy(const ScJson *json)
{
    /* Nothing changes a scalar, so it can be shared. */
    if (!sc_json_is_container(json))
        return sc_json_ref(json);
    if (sc_json_node_is_as_spelled(json))
        return sc_json_node_over(json->source, json->spelling,
                                 json->spelling + json->spelling_length, json->is_compact);

    ScJson *copy = sc_json_node_new(json->type);

    for (size_t i = 0; i < sc_json_node_count(json); i++)
        sc_json_node_add(copy, sc_json_copy(sc_json_node_child(json, i)));
    return copy;
}

/* A container that is about to change stops being its source's text. */
static void prepare_change(ScJson *container, ScJsonType type)
{
    g_assert(sc_json_is(container, type));
    if (!container->spelling)
        return;
    for (size_t i = 0; i < sc_json_node_count(container); i++)
        sc_json_node_child(container, i);
    container->spelling = NULL;
    g_clear_pointer(&container->source, g_bytes_unref);
}

/* Takes the reference to `value`, and returns it borrowed. */
static ScJson *put_member(ScJson *object, const char *key, ScJson *value)
{
    if (!value)
        return NULL;
    prepare_change(object, SC_JSON_OBJECT);

    size_t position = sc_json_node_find(object, key);

    if (position > 0) {
        sc_json_unref(object->children[position].value);
        object->children[position].value = value;
    } else {
        sc_json_node_add_member(object, key, value);
    }
    return value;
}

/* Takes the reference to `value`, and returns it borrowed. */
static ScJson *put_item(ScJson *array, ScJson *value)
{
    if (!value)
        return NULL;
    prepare_change(array, SC_JSON_ARRAY);
    sc_json_node_add(array, value);
    return value;
}

void sc_json_set(ScJson *object, const char *key, const ScJson *value)
{
    put_member(object, key, sc_json_ref(value));
}

void sc_json_set_string(ScJson *object, const char *key, const char *text)
{
    put_member(object, key, sc_json_new_string(text));
}

void sc_json_set_printf(ScJson *object, const char *key, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sc_json_set_string(object, key, text);
}

void sc_json_set_strv(ScJson *object, const char *key, const char *const *texts)
{
    if (!texts)
        return;

    ScJson *array = sc_json_new_array();

    for (; *texts; texts++)
        sc_json_append_string(array, *texts);
    put_member(object, key, array);
}

void sc_json_set_integer(ScJson *object, const char *key, gint64 value)
{
    put_member(object, key, sc_json_new_integer(value));
}

void sc_json_set_double(ScJson *object, const char *key, double value)
{
    put_member(object, key, sc_json_new_double(value));
}

void sc_json_set_boolean(ScJson *object, const char *key, bool value)
{
    put_member(object, key, sc_json_new_boolean(value));
}

void sc_json_set_null(ScJson *object, const char *key)
{
    put_member(object, key, sc_json_new_null());
}

ScJson *sc_json_set_object(ScJson *object, const char *key)
{
    return put_member(object, key, sc_json_new_object());
}

ScJson *sc_json_set_array(ScJson *object, const char *key)
{
    return put_member(object, key, sc_json_new_array());
}

void sc_json_merge(ScJson *object, const ScJson *source)
{
    for (size_t i = 0; sc_json_key_at(source, i); i++)
        sc_json_set(object, sc_json_key_at(source, i), sc_json_at(source, i));
}

void sc_json_merge_keys(ScJson *object, const ScJson *source, const char *const *keys)
{
    for (; *keys; keys++)
        sc_json_set(object, *keys, sc_json_get(source, *keys));
}

void sc_json_remove(ScJson *object, const char *key)
{
    if (!sc_json_get(object, key))
        return;

    g_autofree char *wanted = g_strdup(key); /* `key` may be borrowed from the member itself */

    prepare_change(object, SC_JSON_OBJECT);
    for (size_t position; (position = sc_json_node_find(object, wanted)) > 0;) {
        ScJsonChild *member = &object->children[position - 1];

        g_clear_pointer(&object->positions, g_hash_table_unref);
        sc_json_unref(member[0].value);
        sc_json_unref(member[1].value);
        memmove(member, member + 2, (object->child_count - position - 1) * sizeof *member);
        object->child_count -= 2;
    }
}

void sc_json_append(ScJson *array, const ScJson *value)
{
    put_item(array, sc_json_ref(value));
}

void sc_json_append_string(ScJson *array, const char *text)
{
    put_item(array, sc_json_new_string(text));
}

void sc_json_append_printf(ScJson *array, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sc_json_append_string(array, text);
}

void sc_json_append_integer(ScJson *array, gint64 value)
{
    put_item(array, sc_json_new_integer(value));
}

ScJson *sc_json_append_object(ScJson *array)
{
    return put_item(array, sc_json_new_object());
}

ScJson *sc_json_append_array(ScJson *array)
{
    return put_item(array, sc_json_new_array());
}
