/* Paths into JSON: `key`, `[3]`, `["quoted.key"]` and `[*]`, with dots between keys. Two keys are
 * wildcards, unless the object really has them: `*` takes each of its values, as `[*]` does for an
 * array, and `name*` takes the first member whose key starts with `name`. */
#pragma once

#include "json/json.h"

typedef struct ScPath ScPath;

/* "" and "." are the root. A bad path is SC_ERROR_INPUT, with its position. */
ScPath *sc_path_parse(const char *text, GError **error);
void sc_path_free(ScPath *path);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScPath, sc_path_free)

/* The value at the path, owned, or NULL if it is missing. A step into a string that holds a JSON
 * container parses it. `[*]` applies the rest to each item, skips misses and flattens one level;
 * an empty array gives [], and one with only misses is missing. */
ScJson *sc_path_get(const ScPath *path, const ScJson *root);

/* Parses and gets in one go; a bad path finds nothing. */
ScJson *sc_path_lookup(const char *text, const ScJson *root);

/* Adds a key to a path being written, quoting it if it needs that. */
void sc_path_append_key(GString *path, const char *key);

/* The value at an RFC 6901 pointer, borrowed, or NULL. A repeated key means its first value. */
ScJson *sc_pointer_get(const ScJson *root, const char *pointer);

/* Adds "/key" to a pointer being written, escaped. */
void sc_pointer_append_key(GString *pointer, const char *key);
