#include "view/table.h"

#include <string.h>

#include "base/text.h"
#include "view/terminal.h"
#include "json/rows.h"

#define VALUE_COLUMN "value"
#define GAP 2
#define MAX_COLUMNS 200
#define MIN_COLUMN_WIDTH 10
/* Without a limit, one long cell would pad every line to its length. */
#define MAX_PADDED_WIDTH 120

typedef struct {
    GString *cells; /* the header first, each ended by a NUL */
    size_t next;    /* where the first cell that has not been written starts */
    int width;
    bool is_numeric;
} Column;

/* Most rows have the very keys of the columns, which is quicker to see than to list them. */
static bool has_only(const ScJson *row, const ScJson *columns)
{
    size_t count = sc_json_length(columns);

    if (!sc_json_is(row, SC_JSON_OBJECT) || sc_json_length(row) != count)
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!sc_json_has_key_at(row, i, sc_json_key_at(columns, i)))
            return false;
    }
    return true;
}

static void add_columns_of_row(ScJson *columns, const ScJson *row)
{
    if (has_only(row, columns))
        return;
    if (!sc_json_is_container(row))
        sc_json_set_null(columns, VALUE_COLUMN);
    for (size_t i = 0; i < sc_json_length(row); i++) {
        const char *key = sc_json_key_at(row, i);
        g_autofree char *position = key ? NULL : g_strdup_printf("%zu", i + 1);

        if (!sc_json_get(columns, key ? key : position))
            sc_json_set_null(columns, key ? key : position);
    }
}

void sc_columns_add(ScJson *columns, const ScJson *rows)
{
    for (size_t i = 0; i < sc_rows_count(rows); i++) {
        g_autoptr(ScJson) row = sc_rows_transient_at(rows, i);

        add_columns_of_row(columns, row);
    }
}

const ScJson *sc_row_cell(const ScJson *row, const char *column)
{
    guint64 position;

    if (sc_json_is(row, SC_JSON_OBJECT))
        return sc_json_get(row, column);
    if (!sc_json_is(row, SC_JSON_ARRAY))
        return sc_text_equal(column, VALUE_COLUMN) ? row : NULL;
    if (!g_ascii_string_to_unsigned(column, 10, 1, G_MAXUINT, &position, NULL))
        return NULL;
    return sc_json_at(row, position - 1);
}

static char *join_scalars(const ScJson *list)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (size_t i = 0; i < sc_json_length(list); i++) {
        const char *item = sc_json_scalar_text(sc_json_at(list, i));

        if (!item)
            return sc_json_to_string(list);
        g_string_append_printf(text, "%s%s", i ? ", " : "", item);
    }
    return g_string_free(g_steal_pointer(&text), FALSE);
}

char *sc_cell_readable(const ScJson *cell)
{
    if (sc_json_type(cell) == SC_JSON_NULL)
        return g_strdup("");

    g_autofree char *text =
        sc_json_is(cell, SC_JSON_ARRAY) ? join_scalars(cell) : sc_json_to_text(cell);

    return sc_terminal_line(text);
}

static void column_clear(void *column)
{
    g_string_free(((Column *)column)->cells, TRUE);
}

/* Takes `text`. */
static void add_cell(Column *column, char *text)
{
    g_string_append_len(column->cells, text, (gssize)strlen(text) + 1);
    column->width = MAX(column->width, sc_terminal_width(text));
    g_free(text);
}

/* Returns a Column for each name. No row stays parsed, so only the cells' text takes memory. */
static GArray *read_columns(const ScJson *names, const ScJson *rows)
{
    GArray *table = g_array_new(FALSE, FALSE, sizeof(Column));

    g_array_set_clear_func(table, column_clear);
    for (size_t i = 0; i < MIN(sc_json_length(names), MAX_COLUMNS); i++) {
        Column column = {.cells = g_string_new(NULL), .is_numeric = true};

        add_cell(&column, sc_terminal_line(sc_json_key_at(names, i)));
        g_array_append_val(table, column);
    }
    for (size_t line = 0; line < sc_json_length(rows); line++) {
        g_autoptr(ScJson) row = sc_json_transient_at(rows, line);

        for (guint i = 0; i < table->len; i++) {
            Column *column = &g_array_index(table, Column, i);
            const ScJson *cell = sc_row_cell(row, sc_json_key_at(names, i));

            column->is_numeric &=
                sc_json_is(cell, SC_JSON_NUMBER) || sc_json_type(cell) == SC_JSON_NULL;
            add_cell(column, sc_cell_readable(cell));
        }
    }
    return table;
}

/* A number that is cut reads as another number, so those columns keep their width. */
static int capped_width(const Column *column, int cap)
{
    return column->is_numeric ? column->width : MIN(column->width, cap);
}

static int total_width(const Column *columns, guint count, int cap)
{
    int total = -GAP;

    for (guint i = 0; i < count; i++)
        total += capped_width(&columns[i], cap) + GAP;
    return total;
}

/* Narrows the widest columns first. Returns how many columns fit. */
static guint fit_columns(Column *columns, guint count, int width)
{
    int cap = width;

    count = MIN(count, (guint)width);
    while (count > 1 && total_width(columns, count, MIN_COLUMN_WIDTH) > width)
        count--;
    while (cap > MIN_COLUMN_WIDTH && total_width(columns, count, cap) > width)
        cap--;
    for (guint i = 0; i < count; i++)
        columns[i].width = capped_width(&columns[i], cap);
    return count;
}

static void append_next_line(GString *output, Column *columns, guint count, int indent,
                             bool may_cut)
{
    size_t start = output->len;

    for (guint i = 0; i < count; i++) {
        const char *cell = columns[i].cells->str + columns[i].next;
        int width = may_cut ? columns[i].width
                            : MAX(MIN(columns[i].width, MAX_PADDED_WIDTH), sc_terminal_width(cell));

        sc_terminal_append_spaces(output, i ? GAP : indent);
        sc_terminal_append_fitted(output, cell, width, columns[i].is_numeric);
        columns[i].next += strlen(cell) + 1;
    }
    while (output->len > start && output->str[output->len - 1] == ' ')
        g_string_truncate(output, output->len - 1);
    g_string_append_c(output, '\n');
}

void sc_table_append(GString *output, const ScJson *columns, const ScJson *rows, int indent,
                     int width)
{
    g_autoptr(GArray) table = read_columns(columns, rows);
    Column *all = (Column *)table->data;
    guint shown = width > 0 ? fit_columns(all, table->len, MAX(width - indent, MIN_COLUMN_WIDTH))
                            : table->len;

    for (guint line = 0; shown && line <= sc_json_length(rows); line++)
        append_next_line(output, all, shown, indent, width > 0);
    for (size_t i = shown, count = sc_json_length(columns); i < count; i++) {
        g_autofree char *name = sc_terminal_line(sc_json_key_at(columns, i));

        if (i == shown)
            g_string_append_printf(output, "%*s(no room for ", indent, "");
        g_string_append(output, name);
        g_string_append(output, i + 1 < count ? ", " : "; -o json has everything)\n");
    }
}
