/* Filters on rows: field~text (contains, ignoring case), field=text (equals) and field!=text, which
 * a row that lacks the field passes. The field is a row's key, else a path, and the text may hold
 * {param} holes. */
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

/* Whether one value passes every filter. */
bool sc_where_passes(const ScWhere *where, const ScJson *value);

/* Whether one of the filters, which may be NULL, has no hole. */
bool sc_where_has_constant(const char *const *filters);

/* The names in the holes of the filters, which may be NULL. */
char **sc_where_params(const char *const *filters);
