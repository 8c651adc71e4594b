/* Finds where data holds a value that a page shows, and the pick entries that read it there.
 *
 * The ways from data to text are a closed list: as it is; without its HTML; out of base64; joined
 * from a list; as an address; in a template, with a number's format; and cut out by a regex. */
#pragma once

#include "table/data_tree.h"

/* One row of a list, or a record. */
typedef struct {
    const ScBranch *rows;
    guint index;
} ScDataRow;

/* Returns an ScDataRow for each row and record that may hold the value, from the inside out. */
GArray *sc_data_rows_holding(const GPtrArray *branches, const char *value);

/* What a reader does to the data, from the least to the most. */
typedef enum {
    SC_READS_AS_IT_IS,
    SC_READS_RESPELLED, /* it differs in case or spacing, or has HTML, or is in pieces */
    SC_READS_AS_LINK,
    SC_READS_AS_NUMBER,
    SC_READS_IN_TEMPLATE, /* only another row can show that the template's text is fixed */
    SC_READS_IN_PART,
} ScReadingKind;

typedef struct {
    char *spec; /* a pick entry without its name */
    ScReadingKind kind;
    double score; /* the higher, the plainer */
} ScReader;

/* Returns the ScReader that give the value in the row `json`, the plainest first. `row` is its
 * place, without which no address is made. `name` only breaks ties, and `base_url` is the answer's
 * address. */
GArray *sc_readers_for(const ScJson *json, const ScDataRow *row, const char *name,
                       const char *value, const char *base_url);

/* Returns the text (char *, or NULL) that a reader's spec gives in each of the rows. */
GPtrArray *sc_reader_texts(const char *spec, const ScJson *rows, const char *base_url);

/* Returns the paths (char *) of the scalars in a row's objects, leaving lists aside. */
GPtrArray *sc_row_paths(const ScJson *row);
