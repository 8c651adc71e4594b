#include "view/flat.h"

#include <string.h>

static void flatten(ScJson *line, const char *name, const ScJson *value)
{
    if (!sc_json_is(value, SC_JSON_OBJECT)) {
        /* A field may itself be called a.b. */
        g_autofree char *other = sc_json_get(line, name) ? g_strconcat(name, "_", NULL) : NULL;

        if (other)
            flatten(line, other, value);
        else
            sc_json_set(line, name, value);
        return;
    }
    for (size_t i = 0; i < sc_json_length(value); i++) {
        g_autofree char *inner = g_strconcat(name, ".", sc_json_key_at(value, i), NULL);

        flatten(line, inner, sc_json_at(value, i));
    }
}

static bool is_list(const ScJson *row, size_t index, const char *const *lists)
{
    return sc_json_is(sc_json_at(row, index), SC_JSON_ARRAY) &&
           g_strv_contains(lists, sc_json_key_at(row, index));
}

/* Appends the line that has `record` as the member at `index`, and none of the other lists. */
static void append_line(ScJson *lines, const ScJson *row, const char *const *lists, size_t index,
                        const ScJson *record)
{
    ScJson *line = sc_json_append_object(lines);

    for (size_t i = 0; i < sc_json_length(row); i++) {
        if (!is_list(row, i, lists))
            flatten(line, sc_json_key_at(row, i), sc_json_at(row, i));
        else if (record && i == index)
            flatten(line, sc_json_key_at(row, i), record);
    }
}

ScJson *sc_flat_lines(const ScJson *row, const char *const *lists)
{
    ScJson *lines = sc_json_new_array();

    if (!sc_json_is(row, SC_JSON_OBJECT)) {
        sc_json_set(sc_json_append_object(lines), "value", row);
        return lines;
    }
    for (size_t i = 0; i < sc_json_length(row); i++) {
        const ScJson *list = is_list(row, i, lists) ? sc_json_at(row, i) : NULL;

        for (size_t j = 0; j < sc_json_length(list); j++)
            append_line(lines, row, lists, i, sc_json_at(list, j));
    }
    if (sc_json_length(lines) == 0)
        append_line(lines, row, lists, 0, NULL);
    return lines;
}

void sc_flat_note_columns(ScJson *columns, const ScJson *line)
{
    for (size_t i = 0; i < sc_json_length(line); i++) {
        const char *name = sc_json_key_at(line, i);

        if (!sc_json_get_boolean(columns, name))
            sc_json_set_boolean(columns, name, sc_json_type(sc_json_at(line, i)) != SC_JSON_NULL);
    }
}

static bool has_inner_columns(const ScJson *columns, const char *name)
{
    g_autofree char *prefix = g_strconcat(name, ".", NULL);

    for (size_t i = 0; i < sc_json_length(columns); i++) {
        if (g_str_has_prefix(sc_json_key_at(columns, i), prefix))
            return true;
    }
    return false;
}

char **sc_flat_column_names(const ScJson *columns)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();

    for (int of_failure = 0; of_failure <= 1; of_failure++) {
        for (size_t i = 0; i < sc_json_length(columns); i++) {
            const char *name = sc_json_key_at(columns, i);

            if (g_str_has_prefix(name, SC_ERROR_MEMBER ".") == of_failure &&
                (sc_json_is_true(sc_json_at(columns, i)) || !has_inner_columns(columns, name)))
                g_strv_builder_add(names, name);
        }
    }
    return g_strv_builder_end(names);
}
