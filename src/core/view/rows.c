#include "view/rows.h"

#include <string.h>

#include "base/limits.h"
#include "base/regex.h"
#include "base/spelling.h"
#include "base/text.h"
#include "base/url.h"
#include "view/readable.h"
#include "view/table.h"
#include "json/rows.h"

/* Rows that each have keys of their own make a grid that grows as the square of the answer. */
#define MAX_CELLS 50000000
#define FLUSH_BYTES (64 * SC_KIB)

struct ScRowWriter {
    ScOutput output;
    int width;
    ScRowSink sink;
    void *user_data;
    GString *pending; /* lines that the sink has not had yet */
    ScJson *columns;
    ScJson *late_columns; /* those of rows that came after the header */
    ScJson *kept;         /* the rows of a table */
    bool has_header;
};

static const char *const output_names[] = {
    [SC_OUTPUT_JSON] = "json", [SC_OUTPUT_JSONL] = "jsonl", [SC_OUTPUT_CSV] = "csv",
    [SC_OUTPUT_TSV] = "tsv",   [SC_OUTPUT_TABLE] = "table", NULL,
};

bool sc_output_parse(const char *name, ScOutput *output, GError **error)
{
    for (ScOutput form = SC_OUTPUT_JSON; output_names[form]; form++) {
        if (sc_text_equal_ascii_case(name, output_names[form])) {
            *output = form;
            return true;
        }
    }

    g_autofree char *nearest = sc_did_you_mean(name, output_names + SC_OUTPUT_JSON);

    sc_fail(error, SC_ERROR_INPUT, "\"%s\" is no output form%s", name, nearest);
    return sc_advise(error, "use json, jsonl, csv, tsv or table");
}

ScRowWriter *sc_row_writer_new(ScOutput output, int width, ScRowSink sink, void *user_data)
{
    ScRowWriter *writer = g_new0(ScRowWriter, 1);

    writer->output = output;
    writer->width = width;
    writer->sink = sink;
    writer->user_data = user_data;
    writer->pending = g_string_new(NULL);
    writer->columns = sc_json_new_object();
    writer->late_columns = sc_json_new_object();
    writer->kept = sc_json_new_array();
    return writer;
}

void sc_row_writer_free(ScRowWriter *writer)
{
    if (!writer)
        return;
    g_string_free(writer->pending, TRUE);
    sc_json_unref(writer->columns);
    sc_json_unref(writer->late_columns);
    sc_json_unref(writer->kept);
    g_free(writer);
}

void sc_row_writer_set_columns(ScRowWriter *writer, const char *const *names)
{
    for (; names && *names; names++)
        sc_json_set_null(writer->columns, *names);
}

/* A spreadsheet runs a cell that starts like a formula. A signed number is left as it is. */
static bool reads_as_formula(const char *text)
{
    const char *start = g_ascii_isspace(*text) ? text + strspn(text, " \t\r\n") : text;

    return *start && strchr("=+-@", *start) &&
           !sc_regex_occurs("^[+-][\\d.,]*([eE][+-]?\\d+)?%?$", start, -1);
}

/* Puts the cell that starts at `start` in quotes, if CSV needs that. */
static void quote_cell(GString *output, size_t start, bool is_alone)
{
    if (!strpbrk(output->str + start, "\",;\t\n") && !(is_alone && output->len == start))
        return;

    g_autofree char *doubled = sc_text_replace(output->str + start, "\"", "\"\"");

    g_string_append_c(g_string_truncate(output, start), '"');
    g_string_append_c(g_string_append(output, doubled), '"');
}

static void append_text(const ScRowWriter *writer, const char *text)
{
    bool is_tsv = writer->output == SC_OUTPUT_TSV;
    g_autofree char *unbroken =
        is_tsv && strchr(text, '\r') ? g_strdelimit(g_strdup(text), "\r", ' ') : NULL;
    size_t start = writer->pending->len;

    if (reads_as_formula(text))
        g_string_append_c(writer->pending, '\'');
    sc_terminal_append(writer->pending, unbroken ? unbroken : text, is_tsv);
    if (!is_tsv)
        quote_cell(writer->pending, start, sc_json_length(writer->columns) == 1);
}

static void append_cell(const ScRowWriter *writer, const ScJson *cell)
{
    size_t length;
    const char *string = sc_json_string_with_length(cell, &length);
    g_autofree char *made = NULL;

    if (sc_json_is_container(cell))
        made = sc_json_to_string(cell);
    else if (string && strlen(string) < length) /* NUL would end the cell early */
        made = g_utf8_make_valid(string, (gssize)length);

    const char *text = made ? made : sc_json_scalar_text(cell);

    append_text(writer, text ? text : "");
}

/* Appends one line of CSV or TSV: the row's cells, or the header if `row` is NULL. */
static void append_line(const ScRowWriter *writer, const ScJson *row)
{
    size_t count = sc_json_length(writer->columns);
    char separator = writer->output == SC_OUTPUT_CSV ? ',' : '\t';

    for (size_t i = 0; i < count; i++) {
        const char *column = sc_json_key_at(writer->columns, i);

        if (row)
            append_cell(writer, sc_row_cell(row, column));
        else
            append_text(writer, column);
        g_string_append_c(writer->pending, i + 1 < count ? separator : '\n');
    }
}

static void append_header(ScRowWriter *writer)
{
    if (!writer->has_header)
        append_line(writer, NULL);
    writer->has_header = true;
}

static void append_row(ScRowWriter *writer, const ScJson *row)
{
    if (writer->output == SC_OUTPUT_TABLE) {
        sc_json_append(writer->kept, row);
    } else if (writer->output == SC_OUTPUT_JSONL) {
        sc_json_write(writer->pending, row);
        g_string_append_c(writer->pending, '\n');
    } else {
        append_header(writer);
        append_line(writer, row);
    }
}

static void append_row_at(ScRowWriter *writer, const ScJson *rows, size_t index)
{
    if (writer->output == SC_OUTPUT_JSONL && sc_json_is(rows, SC_JSON_ARRAY)) {
        sc_json_write_at(writer->pending, rows, index);
        g_string_append_c(writer->pending, '\n');
        return;
    }

    g_autoptr(ScJson) row = sc_rows_transient_at(rows, index);

    append_row(writer, row);
}

static void flush(ScRowWriter *writer)
{
    if (writer->pending->len > 0)
        writer->sink(writer->pending, writer->user_data);
    g_string_truncate(writer->pending, 0);
}

static bool is_separated(ScOutput output)
{
    return output == SC_OUTPUT_CSV || output == SC_OUTPUT_TSV;
}

static bool has_room_for(const ScRowWriter *writer, const ScJson *rows)
{
    return !is_separated(writer->output) ||
           sc_rows_count(rows) * sc_json_length(writer->columns) <= MAX_CELLS;
}

bool sc_row_writer_add(ScRowWriter *writer, const ScJson *rows)
{
    size_t count = sc_rows_count(rows);

    if (writer->output != SC_OUTPUT_JSONL)
        sc_columns_add(writer->has_header ? writer->late_columns : writer->columns, rows);
    if (!has_room_for(writer, rows))
        return false;
    for (size_t i = 0; i < count; i++) {
        append_row_at(writer, rows, i);
        if (writer->pending->len >= FLUSH_BYTES)
            flush(writer);
    }
    flush(writer);
    return true;
}

static void append_table(GString *output, const ScJson *columns, const ScJson *rows, int width)
{
    size_t count = sc_rows_count(rows);

    if (count == 0) {
        g_string_append(output, "(no rows)\n");
    } else if (count == 1) {
        /* One row, as of a detail page, has room to be shown whole. */
        g_autofree char *text = sc_readable(sc_rows_at(rows, 0), width);

        g_string_append(output, text);
    } else {
        sc_table_append(output, columns, rows, 0, width);
    }
}

void sc_row_writer_finish(ScRowWriter *writer)
{
    if (writer->output == SC_OUTPUT_TABLE)
        append_table(writer->pending, writer->columns, writer->kept, writer->width);
    else if (is_separated(writer->output))
        append_header(writer);
    flush(writer);
}

char *sc_row_writer_warning(const ScRowWriter *writer)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (size_t i = 0; i < sc_json_length(writer->late_columns); i++) {
        const char *name = sc_json_key_at(writer->late_columns, i);

        if (!sc_json_get(writer->columns, name))
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", name);
    }
    if (!names->len)
        return NULL;
    return g_strdup_printf("fields that first came after the header was written have no column: "
                           "%s; name the columns with --fields, or use -o jsonl",
                           names->str);
}

static void collect_lines(const GString *lines, void *text)
{
    g_string_append_len(text, lines->str, (gssize)lines->len);
}

char *sc_rows_to_text(const ScJson *rows, ScOutput output, int width)
{
    GString *text = g_string_new(NULL);

    /* All the rows are at hand, so a table needs no writer to keep them. */
    if (output == SC_OUTPUT_TABLE) {
        g_autoptr(ScJson) columns = sc_json_new_object();

        sc_columns_add(columns, rows);
        append_table(text, columns, rows, width);
        return g_string_free(text, FALSE);
    }

    g_autoptr(ScRowWriter) writer = sc_row_writer_new(output, width, collect_lines, text);

    sc_row_writer_add(writer, rows);
    sc_row_writer_finish(writer);
    return g_string_free(text, FALSE);
}

/* The origin that every row's `url` starts with, or NULL if they have none in common. */
static char *shared_origin(const ScJson *rows)
{
    g_autofree char *origin = NULL;

    for (size_t i = 0; i < sc_json_length(rows); i++) {
        g_autoptr(ScJson) row = sc_json_transient_at(rows, i);
        const char *url = sc_json_get_string(row, "url");

        if (url && !origin)
            origin = sc_url_origin(url);
        if (url && !(origin && g_str_has_prefix(url, origin) && url[strlen(origin)] == '/'))
            return NULL;
    }
    return g_steal_pointer(&origin);
}

char *sc_rows_to_based_tsv(const ScJson *rows)
{
    g_autofree char *origin = sc_json_is(rows, SC_JSON_ARRAY) ? shared_origin(rows) : NULL;

    if (!origin)
        return sc_rows_to_text(rows, SC_OUTPUT_TSV, 0);

    GString *text = g_string_new(NULL);
    g_autoptr(ScRowWriter) writer = sc_row_writer_new(SC_OUTPUT_TSV, 0, collect_lines, text);

    g_string_printf(text, "base\t%s\n", origin);
    sc_columns_add(writer->columns, rows);
    for (size_t i = 0; has_room_for(writer, rows) && i < sc_json_length(rows); i++) {
        g_autoptr(ScJson) row = sc_json_transient_at(rows, i);
        g_autoptr(ScJson) relative = sc_json_copy(row);
        const char *url = sc_json_get_string(row, "url");

        if (url)
            sc_json_set_string(relative, "url", url + strlen(origin));
        append_row(writer, relative);
        flush(writer);
    }
    sc_row_writer_finish(writer);
    return g_string_free(text, FALSE);
}
