/* Rows as text: JSON lines, CSV, TSV or a table for a terminal. */
#pragma once

#include "json/json.h"

typedef enum {
    SC_OUTPUT_DEFAULT, /* no form has been chosen */
    SC_OUTPUT_JSON,
    SC_OUTPUT_JSONL,
    SC_OUTPUT_CSV,
    SC_OUTPUT_TSV,
    SC_OUTPUT_TABLE,
} ScOutput;

/* Any other name is SC_ERROR_INPUT. */
bool sc_output_parse(const char *name, ScOutput *output, GError **error);

typedef struct ScRowWriter ScRowWriter;

/* Receives a writer's text, some whole lines at a time. */
typedef void (*ScRowSink)(const GString *lines, void *user_data);

/* A writer for any form but SC_OUTPUT_JSON. A table is fitted to `width` cells; 0 means no limit.
 */
ScRowWriter *sc_row_writer_new(ScOutput output, int width, ScRowSink sink, void *user_data);
void sc_row_writer_free(ScRowWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScRowWriter, sc_row_writer_free)

/* Names the columns before the first row, so that one which the first page lacks still has its
 * place, and so that CSV and TSV have a header with no rows. */
void sc_row_writer_set_columns(ScRowWriter *writer, const char *const *names);

/* Writes a page of rows; a value that is no list is one row. A table keeps its rows until the end.
 * CSV and TSV fix their columns at the first page with rows. Returns false, having written nothing,
 * if they would take more than 50 million cells. */
bool sc_row_writer_add(ScRowWriter *writer, const ScJson *rows);

/* Writes what had to wait for the last page: a table, or the header of a file without rows. */
void sc_row_writer_finish(ScRowWriter *writer);

/* A warning that names the fields which came too late to have a column, or NULL. */
char *sc_row_writer_warning(const ScRowWriter *writer);

/* The whole text for a single page of rows. */
char *sc_rows_to_text(const ScJson *rows, ScOutput output, int width);

/* The TSV of `fetch`: when all `url` cells share an origin, a first line `base<TAB>origin`. */
char *sc_rows_to_based_tsv(const ScJson *rows);
