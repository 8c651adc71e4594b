#include "json/functions.h"

#include "base/bytes.h"

#include <string.h>

#include "base/limits.h"

ScPathFunction sc_path_function_named(const char *name, size_t length)
{
    static const char *const names[] = {
        [SC_PATH_ENTRIES] = "entries", [SC_PATH_ZIP] = "zip",   [SC_PATH_NAMED] = "named",
        [SC_PATH_LIST] = "list",       [SC_PATH_TEXT] = "text", [SC_PATH_JOIN] = "join",
        [SC_PATH_BASE64] = "base64",
    };

    for (size_t i = SC_PATH_ENTRIES; i < G_N_ELEMENTS(names); i++) {
        if (strlen(names[i]) == length && strncmp(names[i], name, length) == 0)
            return (ScPathFunction)i;
    }
    return SC_PATH_NO_FUNCTION;
}

static bool is_empty_array(const ScJson *value)
{
    return sc_json_is(value, SC_JSON_ARRAY) && sc_json_length(value) == 0;
}

/* PHP writes an object with no members as []. */
static ScJson *entries(const ScJson *object)
{
    if (!sc_json_is(object, SC_JSON_OBJECT) && !is_empty_array(object))
        return NULL;

    ScJson *rows = sc_json_new_array();

    for (size_t i = 0; i < sc_json_length(object); i++) {
        ScJson *row = sc_json_append_object(rows);

        sc_json_set_string(row, "key", sc_json_key_at(object, i));
        sc_json_set(row, "value", sc_json_at(object, i));
    }
    return rows;
}

/* Returns the length that all the arrays in the container have, or -1. Its other members, such as a
 * count or the query, are no columns. */
static gssize column_length(const ScJson *columns)
{
    gssize length = -1;

    for (size_t i = 0; i < sc_json_length(columns); i++) {
        const ScJson *column = sc_json_at(columns, i);

        if (!sc_json_is(column, SC_JSON_ARRAY))
            continue;
        if (length >= 0 && (size_t)length != sc_json_length(column))
            return -1;
        length = (gssize)sc_json_length(column);
    }
    return length;
}

/* Rows repeat the names of their columns, so a small answer could otherwise make huge ones. */
static bool names_fit(size_t name_bytes, size_t rows)
{
    return rows == 0 || name_bytes <= SC_MAX_ANSWER_BYTES / rows;
}

static ScJson *zip(const ScJson *columns)
{
    gssize length = is_empty_array(columns) ? 0 : column_length(columns);
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(size_t));
    bool has_names = sc_json_is(columns, SC_JSON_OBJECT);
    size_t name_bytes = 0;

    for (size_t i = 0; i < sc_json_length(columns); i++) {
        if (!sc_json_is(sc_json_at(columns, i), SC_JSON_ARRAY))
            continue;
        g_array_append_val(places, i);
        name_bytes += has_names ? strlen(sc_json_key_at(columns, i)) : 0;
    }
    if (length < 0 || !names_fit(name_bytes, length))
        return NULL;

    ScJson *rows = sc_json_new_array();

    for (gssize i = 0; i < length; i++) {
        ScJson *row = has_names ? sc_json_append_object(rows) : sc_json_append_array(rows);

        for (guint j = 0; j < places->len; j++) {
            size_t place = g_array_index(places, size_t, j);
            const ScJson *cell = sc_json_at(sc_json_at(columns, place), i);

            if (has_names)
                sc_json_set(row, sc_json_key_at(columns, place), cell);
            else
                sc_json_append(row, cell);
        }
    }
    return rows;
}

static ScJson *named(const ScJson *table)
{
    const ScJson *header = sc_json_at(table, 0);
    g_autoptr(ScJson) rows = sc_json_new_array();

    if (!sc_json_is(table, SC_JSON_ARRAY) || (header && !sc_json_is(header, SC_JSON_ARRAY)))
        return NULL;

    g_auto(GStrv) names = sc_path_column_names(header);
    g_autofree char *all_names = g_strjoinv(NULL, names);

    if (!names_fit(strlen(all_names), sc_json_length(table)))
        return NULL;
    for (size_t i = 1; i < sc_json_length(table); i++) {
        const ScJson *cells = sc_json_at(table, i);
        ScJson *row = sc_json_append_object(rows);

        if (!sc_json_is(cells, SC_JSON_ARRAY))
            return NULL;
        for (size_t j = 0; names[j] && j < sc_json_length(cells); j++)
            sc_json_set(row, names[j], sc_json_at(cells, j));
    }
    return g_steal_pointer(&rows);
}

char **sc_path_column_names(const ScJson *headings)
{
    char **names = g_new0(char *, sc_json_length(headings) + 1);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);

    for (size_t i = 0; i < sc_json_length(headings); i++) {
        const char *written = sc_json_scalar_text(sc_json_at(headings, i));
        char *name = g_strstrip(g_strdup(written ? written : ""));

        while (!*name || g_hash_table_contains(taken, name)) {
            g_autofree char *stem = name;

            name = g_strdup_printf("%s_%zu", *stem ? stem : "column", i + 1);
        }
        g_hash_table_add(taken, names[i] = name);
    }
    return names;
}

static ScJson *list(const ScJson *value)
{
    if (sc_json_is(value, SC_JSON_ARRAY))
        return sc_json_ref(value);

    ScJson *items = sc_json_new_array();

    if (!sc_json_is(value, SC_JSON_NULL))
        sc_json_append(items, value);
    return items;
}

static ScJson *base64(const ScJson *value)
{
    g_autofree char *decoded = sc_base64_text(sc_json_string(value));

    return sc_json_new_string(decoded);
}

static ScJson *text(const ScJson *value, char *(*read_markup)(const char *html))
{
    const char *html = sc_json_scalar_text(value);
    g_autofree char *visible = html && read_markup ? read_markup(html) : NULL;

    return sc_json_new_string(visible);
}

static ScJson *join(const ScJson *value, const char *separator)
{
    g_autoptr(ScJson) items = list(value);
    g_autoptr(GString) joined = g_string_new(NULL);
    bool is_first = true;

    for (size_t i = 0; i < sc_json_length(items); i++) {
        const char *part = sc_json_scalar_text(sc_json_at(items, i));

        if (sc_json_is_container(sc_json_at(items, i)) || joined->len > SC_MAX_ANSWER_BYTES)
            return NULL;
        if (!part)
            continue;
        g_string_append(joined, is_first || !separator ? "" : separator);
        g_string_append(joined, part);
        is_first = false;
    }
    return sc_json_new_string(joined->str);
}

ScJson *sc_path_function_apply(ScPathFunction function, const char *argument, const ScJson *value,
                               char *(*read_markup)(const char *html))
{
    switch (function) {
    case SC_PATH_ENTRIES:
        return entries(value);
    case SC_PATH_ZIP:
        return zip(value);
    case SC_PATH_NAMED:
        return named(value);
    case SC_PATH_LIST:
        return list(value);
    case SC_PATH_TEXT:
        return text(value, read_markup);
    case SC_PATH_BASE64:
        return base64(value);
    case SC_PATH_JOIN:
        return join(value, argument);
    default:
        return NULL;
    }
}
