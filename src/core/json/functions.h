/* The steps of a path that are functions. json/path.h describes them. */
#pragma once

#include "json/json.h"

typedef enum {
    SC_PATH_NO_FUNCTION,
    SC_PATH_ENTRIES,
    SC_PATH_ZIP,
    SC_PATH_NAMED,
    SC_PATH_LIST,
    SC_PATH_TEXT,
    SC_PATH_JOIN,
    SC_PATH_BASE64,
} ScPathFunction;

ScPathFunction sc_path_function_named(const char *name, size_t length);

/* Returns NULL for a value that the function does not fit. */
ScJson *sc_path_function_apply(ScPathFunction function, const char *argument, const ScJson *value,
                               char *(*read_markup)(const char *html));

/* The keys that named() gives to the columns under an array of headings: each trimmed, and with its
 * position added where it is empty or repeated, as in column_3 and price_4. */
char **sc_path_column_names(const ScJson *headings);
