/* What a contract says of each field's values: their kind, their extent and their scale. */
#pragma once

#include "contract/kind.h"
#include "contract/sample.h"

typedef struct {
    guint kinds;              /* the bit 1 << ScKind for each kind that was seen */
    gint64 count;             /* of the values seen */
    double filled;            /* the share of the rows that had a value */
    gint64 shortest, longest; /* the values' extent, in characters */
} ScColumnFacts;

/* Returns the name of the field that tells the rows apart, borrowed, or NULL if none does. */
const char *sc_contract_key(const ScJson *contract);

/* Whether an answer had more than one row. */
bool sc_contract_is_list(const ScJson *contract);

/* Returns false if the contract has no such field. The recipe need not be the contract's. */
bool sc_contract_column(const ScJson *contract, const char *name, ScColumnFacts *column);

/* Whether the text is of a kind that the column has had, or of one that stands in for it. */
bool sc_column_takes(const ScColumnFacts *column, const char *text);

/* Whether most of these values of a field have its kind and its extent. `texts` has one for each
 * row, and NULL where a row has none. */
bool sc_column_fits(const ScColumnFacts *column, const GPtrArray *texts);

/* Returns the text of a row's field, or of its first item, borrowed; NULL if it is empty. */
const char *sc_column_text(const ScJson *row, const char *name);

/* The rest is for this folder. These make and merge a contract's `columns`. */
ScJson *sc_columns_record(const ScJson *rows);
ScJson *sc_columns_merge(const ScJson *one, size_t rows, const ScJson *other, size_t other_rows);

/* Fails with SC_ERROR_DRIFT if a field is gone, or holds another kind, scale or currency. */
bool sc_columns_check(const ScJson *contract, const ScRecipe *recipe, const ScJson *rows,
                      GError **error);

/* Fails if a row has hardly any of the fields that every row had. */
bool sc_columns_check_rows(const ScJson *contract, const ScJson *rows, GError **error);

/* Returns the field that best tells the samples' rows apart, borrowed from `columns`, or NULL. */
const char *sc_columns_find_key(const ScJson *columns, const GArray *samples);
