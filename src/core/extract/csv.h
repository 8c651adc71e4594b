/* CSV and TSV as rows: objects of text, named by the header as named() does in a path. The
 * separator is a comma, a semicolon, a tab or a bar, whichever fits the first lines. A byte order
 * mark, blank lines and the spaces around an unquoted cell are passed over. */
#pragma once

#include "json/json.h"

typedef struct ScCsvReader ScCsvReader;

/* Is given each row, borrowed. A row that is shorter than the header lacks its last keys. */
typedef void (*ScCsvRowHandler)(const ScJson *row, void *user_data);

ScCsvReader *sc_csv_reader_new(ScCsvRowHandler on_row, void *user_data, GError **error);
void sc_csv_reader_free(ScCsvReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScCsvReader, sc_csv_reader_free)

/* Reads the next piece of UTF-8, which may end anywhere. The first rows are held back until the
 * separator is known. A row with more values than the header has names is SC_ERROR_INPUT. */
bool sc_csv_reader_feed(ScCsvReader *reader, const char *bytes, size_t length, GError **error);

/* Reads what is left. A quote that is still open is SC_ERROR_INPUT too. */
bool sc_csv_reader_finish(ScCsvReader *reader, GError **error);

/* The names of the columns, borrowed; NULL until the header has been read. */
const char *const *sc_csv_reader_names(const ScCsvReader *reader);

/* Reads a whole answer as an array of rows. One that is no CSV is SC_ERROR_DRIFT, and one whose
 * rows would be too large SC_ERROR_LIMIT. */
ScJson *sc_csv_read(GBytes *text, GError **error);
