/* Filters on rows: field~text (contains, ignoring case) and field=text (equals). The field is a
 * row's key, else a path, and the text may hold {param} holes. */
#pragma once

#include "json/json.h"

typedef struct ScWhere ScWhere;

/* Compiles the NULL-terminated filters. One with a hole that `arguments` do not fill lets every row
 * pass. A bad filter is SC_ERROR_INPUT. */
ScWhere *sc_where_new(const char *const *filters, const ScJson *arguments, GError **error);
void sc_where_free(ScWhere *where);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScWhere, sc_where_free)

/* The indexes (size_t) of the rows that pass every filter. A filter reads `rows`, and `raw_rows`
 * (the same rows before they were picked, or NULL) where a row lacks its field. When there are rows
 * and none has a filter's field, that is SC_ERROR_DRIFT. */
GArray *sc_where_select(const ScWhere *where, const ScJson *rows, const ScJson *raw_rows,
                        GError **error);

/* The names in the holes of the filters, which may be NULL. */
char **sc_where_params(const char *const *filters);
