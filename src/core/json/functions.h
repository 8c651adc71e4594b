/* Private to this folder: the steps of a path that are functions. json/path.h describes them. */
#pragma once

#include "json/path.h"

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
                               ScMarkupReader read_markup);
