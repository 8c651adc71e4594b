#include "json/rows.h"

#include "base/text.h"

size_t sc_rows_count(const ScJson *data)
{
    return sc_json_is(data, SC_JSON_ARRAY) ? sc_json_length(data) : data != NULL;
}

const ScJson *sc_rows_at(const ScJson *data, size_t index)
{
    return sc_json_is(data, SC_JSON_ARRAY) ? sc_json_at(data, index) : data;
}

ScJson *sc_rows_transient_at(const ScJson *data, size_t index)
{
    return sc_json_is(data, SC_JSON_ARRAY) ? sc_json_transient_at(data, index) : sc_json_ref(data);
}

ScJson *sc_rows_head(const ScJson *data, size_t count)
{
    ScJson *head = sc_json_new_array();

    for (size_t i = 0; i < MIN(count, sc_rows_count(data)); i++)
        sc_json_append(head, sc_rows_at(data, i));
    return head;
}

static bool holds_something(const ScJson *value)
{
    const char *text = sc_json_scalar_text(value);

    return text ? *text != '\0' : sc_json_length(value) > 0;
}

size_t sc_rows_having(const ScJson *data, const char *field)
{
    size_t count = 0;

    for (size_t i = 0; i < sc_rows_count(data); i++) {
        g_autoptr(ScJson) row = sc_rows_transient_at(data, i);

        count += holds_something(sc_json_get(row, field));
    }
    return count;
}

bool sc_rows_same(const ScJson *one, const ScJson *other)
{
    return sc_rows_count(one) && sc_rows_count(other) && sc_json_equal(one, other);
}

static void collect_texts(const ScJson *value, GPtrArray *texts)
{
    const char *text = sc_json_scalar_text(value);

    if (text)
        g_ptr_array_add(texts, (gpointer)text);
    for (size_t i = 0; i < sc_json_length(value); i++)
        collect_texts(sc_json_at(value, i), texts);
}

GPtrArray *sc_rows_texts(const ScJson *value)
{
    GPtrArray *texts = g_ptr_array_new();

    collect_texts(value, texts);
    return texts;
}

static GHashTable *text_set(const ScJson *value)
{
    g_autoptr(GPtrArray) texts = sc_rows_texts(value);
    GHashTable *set = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < texts->len; i++)
        g_hash_table_add(set, texts->pdata[i]);
    return set;
}

double sc_rows_likeness(const ScJson *one, const ScJson *other)
{
    g_autoptr(GHashTable) ones = text_set(one);
    g_autoptr(GHashTable) others = text_set(other);
    guint both = 0;
    GHashTableIter iterator;
    gpointer text;

    g_hash_table_iter_init(&iterator, ones);
    while (g_hash_table_iter_next(&iterator, &text, NULL))
        both += g_hash_table_contains(others, text);

    guint either = g_hash_table_size(ones) + g_hash_table_size(others) - both;

    return either ? (double)both / either : 1;
}

static bool mentions(const ScJson *row, const char *term)
{
    g_autoptr(GPtrArray) texts = sc_rows_texts(row);

    for (guint i = 0; i < texts->len; i++) {
        if (sc_text_contains_folded(texts->pdata[i], term))
            return true;
    }
    return false;
}

size_t sc_rows_mentioning(const ScJson *data, const char *term)
{
    size_t count = 0;

    for (size_t i = 0; i < sc_rows_count(data); i++) {
        g_autoptr(ScJson) row = sc_rows_transient_at(data, i);

        count += mentions(row, term);
    }
    return count;
}
