#include "view/readable.h"

#include <string.h>

#include "view/table.h"

#define INDENT 2
#define MAX_INLINE_LIST_WIDTH 72

static void append_value(GString *output, const ScJson *value, int indent, int width);

static bool is_flat(const ScJson *container)
{
    for (size_t i = 0; i < sc_json_length(container); i++) {
        if (sc_json_is_container(sc_json_at(container, i)))
            return false;
    }
    return true;
}

/* Whether the list has several records, whose values are all plain or lists of plain values. */
static bool is_tabular(const ScJson *list)
{
    for (size_t i = 0; i < sc_json_length(list); i++) {
        const ScJson *row = sc_json_at(list, i);

        if (!sc_json_is(row, SC_JSON_OBJECT))
            return false;
        for (size_t j = 0; j < sc_json_length(row); j++) {
            if (sc_json_is(sc_json_at(row, j), SC_JSON_OBJECT) || !is_flat(sc_json_at(row, j)))
                return false;
        }
    }
    return sc_json_length(list) > 1;
}

/* The value as it stands after its label, or NULL if it needs lines of its own. */
static char *inline_text(const ScJson *value)
{
    const char *string = sc_json_string(value);
    bool is_list = sc_json_is(value, SC_JSON_ARRAY);

    if (!sc_json_scalar_text(value) && sc_json_length(value) == 0)
        return g_strdup("(none)");
    if (string ? strchr(string, '\n') != NULL
               : sc_json_is(value, SC_JSON_OBJECT) || !is_flat(value))
        return NULL;

    g_autofree char *text = sc_cell_readable(value);

    return is_list && sc_terminal_width(text) > MAX_INLINE_LIST_WIDTH ? NULL
                                                                      : g_steal_pointer(&text);
}

static void append_lines(GString *output, const char *text, int indent)
{
    g_autofree char *shown = g_strchomp(sc_terminal_text(text));
    g_auto(GStrv) lines = g_strsplit(shown, "\n", -1);

    for (char **line = lines; *line; line++)
        g_string_append_printf(output, "%*s%s\n", **line ? indent : 0, "", *line);
}

static void append_members(GString *output, const ScJson *object, int indent, int width)
{
    for (size_t i = 0; i < sc_json_length(object); i++) {
        g_autofree char *key = sc_terminal_line(sc_json_key_at(object, i));
        g_autofree char *text = inline_text(sc_json_at(object, i));

        g_string_append_printf(output, "%*s%s:%s%s\n", indent, "", key, text ? " " : "",
                               text ? text : "");
        if (!text)
            append_value(output, sc_json_at(object, i), indent + INDENT, width);
    }
}

static void append_items(GString *output, const ScJson *list, int indent, int width)
{
    for (size_t i = 0; i < sc_json_length(list); i++) {
        size_t start = output->len;

        append_value(output, sc_json_at(list, i), indent + INDENT, width);
        if (output->len > start + indent && output->str[start] == ' ')
            output->str[start + indent] = '-';
    }
}

static void append_table(GString *output, const ScJson *rows, int indent, int width)
{
    g_autoptr(ScJson) columns = sc_json_new_object();

    sc_columns_add(columns, rows);
    sc_table_append(output, columns, rows, indent, width);
}

static void append_value(GString *output, const ScJson *value, int indent, int width)
{
    if (sc_json_scalar_text(value))
        append_lines(output, sc_json_scalar_text(value), indent);
    else if (sc_json_length(value) == 0)
        append_lines(output, "(none)", indent);
    else if (sc_json_is(value, SC_JSON_OBJECT))
        append_members(output, value, indent, width);
    else if (is_tabular(value))
        append_table(output, value, indent, width);
    else
        append_items(output, value, indent, width);
}

char *sc_readable(const ScJson *value, int width)
{
    GString *output = g_string_new(NULL);

    append_value(output, value, 0, width);
    return g_string_free(output, FALSE);
}
