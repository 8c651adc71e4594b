#include <math.h>
#include <string.h>

#include "json/node.h"

/* 2^53: from here on, a double no longer tells neighbouring integers apart. */
#define FIRST_INEXACT_INTEGER 9007199254740992.0

ScJsonType sc_json_type(const ScJson *json)
{
    return json ? json->type : SC_JSON_NULL;
}

bool sc_json_is(const ScJson *json, ScJsonType type)
{
    return json && json->type == type;
}

bool sc_json_is_container(const ScJson *json)
{
    return sc_json_is(json, SC_JSON_ARRAY) || sc_json_is(json, SC_JSON_OBJECT);
}

const char *sc_json_type_name(ScJsonType type)
{
    static const char *const names[] = {"null", "boolean", "number", "string", "array", "object"};

    return names[type];
}

const char *sc_json_string(const ScJson *json)
{
    return sc_json_string_with_length(json, NULL);
}

const char *sc_json_string_with_length(const ScJson *json, size_t *length)
{
    if (length)
        *length = 0;
    return sc_json_is(json, SC_JSON_STRING) ? sc_json_node_text(json, length) : NULL;
}

const char *sc_json_scalar_text(const ScJson *json)
{
    bool has_text = sc_json_type(json) != SC_JSON_NULL && !sc_json_is_container(json);

    return has_text ? sc_json_node_text(json, NULL) : NULL;
}

char *sc_json_to_text(const ScJson *json)
{
    const char *text = sc_json_scalar_text(json);

    return text ? g_strdup(text) : sc_json_to_string(json);
}

bool sc_json_is_true(const ScJson *json)
{
    return sc_json_is(json, SC_JSON_BOOLEAN) && *sc_json_node_text(json, NULL) == 't';
}

double sc_json_double(const ScJson *json, double fallback)
{
    if (!sc_json_is(json, SC_JSON_NUMBER))
        return fallback;
    return g_ascii_strtod(sc_json_node_text(json, NULL), NULL);
}

gint64 sc_json_integer(const ScJson *json, gint64 fallback)
{
    gint64 exact = 0;

    if (!sc_json_is(json, SC_JSON_NUMBER))
        return fallback;
    if (g_ascii_string_to_signed(sc_json_node_text(json, NULL), 10, G_MININT64, G_MAXINT64, &exact,
                                 NULL))
        return exact;

    double value = sc_json_double(json, NAN);

    return fabs(value) < FIRST_INEXACT_INTEGER && value == floor(value) ? (gint64)value : fallback;
}

size_t sc_json_length(const ScJson *json)
{
    if (!sc_json_is_container(json))
        return 0;
    return sc_json_node_count(json) / (json->type == SC_JSON_OBJECT ? 2 : 1);
}

static size_t value_position(const ScJson *container, size_t index)
{
    return container->type == SC_JSON_OBJECT ? 2 * index + 1 : index;
}

ScJson *sc_json_at(const ScJson *json, size_t index)
{
    if (index >= sc_json_length(json))
        return NULL;
    return sc_json_node_child(json, value_position(json, index));
}

ScJson *sc_json_transient_at(const ScJson *json, size_t index)
{
    if (index >= sc_json_length(json))
        return NULL;
    return sc_json_node_transient_child(json, value_position(json, index));
}

const char *sc_json_key_at(const ScJson *object, size_t index)
{
    if (!sc_json_is(object, SC_JSON_OBJECT) || index >= sc_json_length(object))
        return NULL;
    return sc_json_string(sc_json_node_child(object, 2 * index));
}

ScJson *sc_json_get(const ScJson *object, const char *key)
{
    size_t position =
        key && sc_json_is(object, SC_JSON_OBJECT) ? sc_json_node_find(object, key) : 0;

    return position > 0 ? sc_json_node_child(object, position) : NULL;
}

const char *sc_json_get_string(const ScJson *object, const char *key)
{
    return sc_json_string(sc_json_get(object, key));
}

gint64 sc_json_get_integer(const ScJson *object, const char *key, gint64 fallback)
{
    return sc_json_integer(sc_json_get(object, key), fallback);
}

bool sc_json_get_boolean(const ScJson *object, const char *key)
{
    return sc_json_is_true(sc_json_get(object, key));
}

char **sc_json_to_strv(const ScJson *array)
{
    g_autoptr(GStrvBuilder) texts = g_strv_builder_new();

    for (size_t i = 0; i < sc_json_length(array); i++) {
        const char *text = sc_json_string(sc_json_at(array, i));

        if (text)
            g_strv_builder_add(texts, text);
    }
    return g_strv_builder_end(texts);
}

char *sc_json_join(const ScJson *array, const char *separator)
{
    g_auto(GStrv) texts = sc_json_to_strv(array);

    return g_strjoinv(separator, texts);
}

char **sc_json_keys(const ScJson *object)
{
    size_t count = sc_json_is(object, SC_JSON_OBJECT) ? sc_json_length(object) : 0;
    char **keys = g_new0(char *, count + 1);

    for (size_t i = 0; i < count; i++)
        keys[i] = g_strdup(sc_json_key_at(object, i));
    return keys;
}

char **sc_json_texts(const ScJson *object)
{
    char **texts = g_new0(char *, sc_json_length(object) + 1);

    for (size_t i = 0; i < sc_json_length(object); i++)
        texts[i] = sc_json_to_text(sc_json_at(object, i));
    return texts;
}

static bool scalars_equal(const ScJson *one, const ScJson *other)
{
    size_t length = 0;
    size_t other_length = 0;
    const char *text = sc_json_node_text(one, &length);
    const char *other_text = sc_json_node_text(other, &other_length);

    if (length == other_length && memcmp(text, other_text, length) == 0)
        return true;

    /* Long ids that differ would meet as doubles. */
    double value = sc_json_double(one, NAN);

    return fabs(value) < FIRST_INEXACT_INTEGER && value == sc_json_double(other, NAN);
}

/* The value in `other` that stands for the child of `one` at `index`. */
static const ScJson *counterpart(const ScJson *one, size_t index, const ScJson *other)
{
    const char *key = sc_json_key_at(one, index);
    bool in_place = g_strcmp0(key, sc_json_key_at(other, index)) == 0;

    return in_place ? sc_json_at(other, index) : sc_json_get(other, key);
}

static bool are_spelled_alike(const ScJson *one, const ScJson *other)
{
    return one->spelling && other->spelling && one->spelling_length == other->spelling_length &&
           memcmp(one->spelling, other->spelling, one->spelling_length) == 0 &&
           sc_json_node_is_as_spelled(one) && sc_json_node_is_as_spelled(other);
}

bool sc_json_equal(const ScJson *one, const ScJson *other)
{
    if (!one || !other || one->type != other->type)
        return one == other;
    if (one == other || are_spelled_alike(one, other))
        return true;
    if (!sc_json_is_container(one))
        return scalars_equal(one, other);
    if (sc_json_length(one) != sc_json_length(other))
        return false;
    for (size_t i = 0; i < sc_json_length(one); i++) {
        if (!sc_json_equal(sc_json_at(one, i), counterpart(one, i, other)))
            return false;
    }
    return true;
}

bool sc_json_contains(const ScJson *array, const ScJson *value)
{
    for (size_t i = 0; i < sc_json_length(array); i++) {
        if (sc_json_equal(sc_json_at(array, i), value))
            return true;
    }
    return false;
}
