#include "extract/csv.h"

#include <csv.h>
#include <string.h>

#include "base/bytes.h"
#include "base/library.h"
#include "base/limits.h"
#include "base/text.h"
#include "json/functions.h"

#define SEPARATORS ",;\t|"
#define SAMPLE_BYTES (64 * SC_KIB)
#define MAX_COLUMNS 16384
#define MAX_ROWS_BYTES (4 * SC_MAX_ANSWER_BYTES) /* as JSON, in which each row has the names */

#define LIBCSV_FUNCTIONS(each)                                                      \
    each(csv_init) each(csv_free) each(csv_parse) each(csv_fini) each(csv_set_opts) \
        each(csv_set_delim) each(csv_set_quote) each(csv_set_blk_size)

static struct {
    LIBCSV_FUNCTIONS(SC_LIBRARY_MEMBER)
} libcsv;

struct ScCsvReader {
    struct csv_parser parser;
    ScCsvRowHandler on_row;
    void *user_data;
    GString *sample; /* the start of the text; NULL once the separator is known */
    char **names;
    ScJson *cells; /* of the row being read */
    size_t filled; /* its cells up to the last that is not empty */
    size_t rows;   /* so far, with the header */
    GError *fault;
};

ScCsvReader *sc_csv_reader_new(ScCsvRowHandler on_row, void *user_data, GError **error)
{
    static const char *const names[] = {LIBCSV_FUNCTIONS(SC_LIBRARY_NAME) NULL};

    if (!sc_library_open(SC_LIBRARY_FILE("csv", 3), names, &libcsv, error))
        return NULL;

    ScCsvReader *reader = g_new0(ScCsvReader, 1);

    libcsv.csv_init(&reader->parser, 0);
    libcsv.csv_set_blk_size(&reader->parser, SAMPLE_BYTES);
    reader->on_row = on_row;
    reader->user_data = user_data;
    reader->sample = g_string_new(NULL);
    reader->cells = sc_json_new_array();
    return reader;
}

void sc_csv_reader_free(ScCsvReader *reader)
{
    if (!reader)
        return;
    libcsv.csv_free(&reader->parser);
    if (reader->sample)
        g_string_free(reader->sample, TRUE);
    g_strfreev(reader->names);
    sc_json_unref(reader->cells);
    g_clear_error(&reader->fault);
    g_free(reader);
}

const char *const *sc_csv_reader_names(const ScCsvReader *reader)
{
    return (const char *const *)reader->names;
}

static void on_cell(void *text, size_t length, void *user_data)
{
    ScCsvReader *reader = user_data;

    if (!reader->fault && sc_json_length(reader->cells) == MAX_COLUMNS)
        sc_fail(&reader->fault, SC_ERROR_INPUT, "row %zu has more than the limit of %d columns",
                reader->rows + 1, MAX_COLUMNS);
    if (reader->fault)
        return;

    g_autoptr(ScJson) cell = sc_json_new_string_with_length(length ? text : "", length);

    sc_json_append(reader->cells, cell);
    reader->filled = length ? sc_json_length(reader->cells) : reader->filled;
}

static void take_row(ScCsvReader *reader)
{
    g_autoptr(ScJson) row = sc_json_new_object();
    size_t column = 0;

    for (; reader->names[column] && column < sc_json_length(reader->cells); column++)
        sc_json_set(row, reader->names[column], sc_json_at(reader->cells, column));
    if (reader->filled > column)
        sc_fail(&reader->fault, SC_ERROR_INPUT, "row %zu has %zu values, and the header only %zu",
                reader->rows, reader->filled, column);
    else
        reader->on_row(row, reader->user_data);
}

static void on_row_end(G_GNUC_UNUSED int terminator, void *user_data)
{
    ScCsvReader *reader = user_data;

    reader->rows++;
    if (!reader->fault && reader->filled && reader->names)
        take_row(reader);
    else if (!reader->fault && reader->filled)
        reader->names = sc_path_column_names(reader->cells);
    sc_json_unref(reader->cells);
    reader->cells = sc_json_new_array();
    reader->filled = 0;
}

/* How a sample reads with one separator. */
typedef struct {
    size_t header_cells;
    size_t cells; /* of the row being read */
    bool has_text;
    bool is_uneven;
} Trial;

static void count_cell(G_GNUC_UNUSED void *text, size_t length, void *user_data)
{
    Trial *trial = user_data;

    trial->cells++;
    trial->has_text |= length > 0;
}

static void count_row(G_GNUC_UNUSED int terminator, void *user_data)
{
    Trial *trial = user_data;

    if (trial->has_text && !trial->header_cells)
        trial->header_cells = trial->cells;
    trial->is_uneven |= trial->has_text && trial->cells != trial->header_cells;
    trial->cells = 0;
    trial->has_text = false;
}

/* Returns whether the sample could be read, which with CSV_STRICT takes well-formed quotes. */
static bool try_separator(const GString *sample, char separator, unsigned char options,
                          Trial *trial)
{
    struct csv_parser parser;
    size_t length = MIN(sample->len, SAMPLE_BYTES);

    libcsv.csv_init(&parser, options);
    libcsv.csv_set_delim(&parser, separator);

    bool is_read =
        libcsv.csv_parse(&parser, sample->str, length, count_cell, count_row, trial) == length;

    if (length < SAMPLE_BYTES)
        libcsv.csv_fini(&parser, count_cell, count_row, trial);
    libcsv.csv_free(&parser);
    return is_read;
}

/* A separator that gives every row as many cells as the header wins; then the one with more cells.
 */
static char choose_separator(const GString *sample)
{
    Trial best = {.header_cells = 1, .is_uneven = true};
    char chosen = ',';

    for (const char *separator = SEPARATORS; *separator; separator++) {
        Trial trial = {0};

        try_separator(sample, *separator, 0, &trial);
        if (trial.header_cells > 1 &&
            (trial.is_uneven == best.is_uneven ? trial.header_cells > best.header_cells
                                               : best.is_uneven)) {
            best = trial;
            chosen = *separator;
        }
    }
    return chosen;
}

static void parse(ScCsvReader *reader, const char *bytes, size_t length)
{
    if (libcsv.csv_parse(&reader->parser, bytes, length, on_cell, on_row_end, reader) < length &&
        !reader->fault)
        sc_fail(&reader->fault, SC_ERROR_INPUT, "row %zu is too large", reader->rows + 1);
}

static void read_sample(ScCsvReader *reader)
{
    g_autoptr(GString) sample = g_steal_pointer(&reader->sample);

    g_string_erase(sample, 0, (gssize)sc_text_bom_length(sample->str, sample->len));

    /* Excel lets a first line name the separator. */
    size_t line = strcspn(sample->str, "\r\n");
    bool is_named = g_str_has_prefix(sample->str, "sep=") && line == strlen("sep=;");
    char separator = is_named ? sample->str[line - 1] : choose_separator(sample);

    g_string_erase(sample, 0, is_named ? (gssize)line : 0);
    libcsv.csv_set_delim(&reader->parser, separator);
    /* Plain TSV has no quoting, so there a quote that breaks CSV's rules is only text. */
    if (separator == '\t' && !try_separator(sample, separator, CSV_STRICT, &(Trial){0}))
        libcsv.csv_set_quote(&reader->parser, '\0');
    parse(reader, sample->str, sample->len);
}

static bool check(const ScCsvReader *reader, GError **error)
{
    if (reader->fault)
        g_propagate_error(error, g_error_copy(reader->fault));
    return !reader->fault;
}

bool sc_csv_reader_feed(ScCsvReader *reader, const char *bytes, size_t length, GError **error)
{
    if (reader->sample) {
        size_t taken = MIN(length, 2 * SAMPLE_BYTES - reader->sample->len);

        g_string_append_len(reader->sample, bytes, (gssize)taken);
        bytes += taken;
        length -= taken;
        if (reader->sample->len == 2 * SAMPLE_BYTES)
            read_sample(reader);
    }
    if (length)
        parse(reader, bytes, length);
    return check(reader, error);
}

bool sc_csv_reader_finish(ScCsvReader *reader, GError **error)
{
    if (reader->sample)
        read_sample(reader);
    libcsv.csv_set_opts(&reader->parser, CSV_STRICT | CSV_STRICT_FINI);
    if (libcsv.csv_fini(&reader->parser, on_cell, on_row_end, reader) != 0 && !reader->fault)
        sc_fail(&reader->fault, SC_ERROR_INPUT, "a quote in row %zu is never closed",
                reader->rows + 1);
    return check(reader, error);
}

/* Rows are written as text and parsed lazily, which takes a fraction of the memory. */
static void write_row(const ScJson *row, void *user_data)
{
    GString *output = user_data;

    if (output->len <= MAX_ROWS_BYTES)
        sc_json_write(output->len > 1 ? g_string_append_c(output, ',') : output, row);
}

ScJson *sc_csv_read(GBytes *text, GError **error)
{
    size_t length;
    const char *bytes = sc_bytes_data(text, &length);
    g_autoptr(GString) output = g_string_new("[");
    g_autoptr(ScCsvReader) reader = sc_csv_reader_new(write_row, output, error);
    g_autoptr(GError) fault = NULL;

    if (!reader)
        return NULL;
    for (size_t at = 0; at < length && !fault && output->len <= MAX_ROWS_BYTES; at += SC_KIB)
        sc_csv_reader_feed(reader, bytes + at, MIN(SC_KIB, length - at), &fault);
    if (!fault)
        sc_csv_reader_finish(reader, &fault);

    if (output->len > MAX_ROWS_BYTES) {
        sc_fail(error, SC_ERROR_LIMIT, "the rows of the CSV are larger than the limit, %zu MiB",
                MAX_ROWS_BYTES / SC_MIB);
        return NULL;
    }
    if (fault || !reader->names) {
        sc_fail(error, SC_ERROR_DRIFT, "the answer is not CSV (%s)",
                fault ? fault->message : "it has no header");
        return NULL;
    }

    g_autoptr(GBytes) json =
        g_string_free_to_bytes(g_string_append_c(g_steal_pointer(&output), ']'));

    return sc_json_parse_bytes(json, error);
}
