/* Measures of extracted data. A value that is no list counts as one row, and NULL as none. */
#pragma once

#include "json/json.h"

size_t sc_rows_count(const ScJson *data);

/* The row at `index`, borrowed. */
const ScJson *sc_rows_at(const ScJson *data, size_t index);

/* The row at `index`, owned, as sc_json_transient_at() gives it. */
ScJson *sc_rows_transient_at(const ScJson *data, size_t index);

/* The first `count` rows, as an array. */
ScJson *sc_rows_head(const ScJson *data, size_t count);

/* The number of rows whose field holds something: not null, "" or []. */
size_t sc_rows_having(const ScJson *data, const char *field);

/* Whether both have rows, and the same ones in the same order. */
bool sc_rows_same(const ScJson *one, const ScJson *other);

/* The share, from 0 to 1, of their distinct scalar values that the two have in common. */
double sc_rows_likeness(const ScJson *one, const ScJson *other);

/* The texts of the scalars in a value, at any depth, borrowed from it. */
GPtrArray *sc_rows_texts(const ScJson *value);

/* The number of rows in which `term` occurs, ignoring case. */
size_t sc_rows_mentioning(const ScJson *data, const char *term);
