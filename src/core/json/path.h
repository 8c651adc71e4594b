/* Paths into JSON: `key`, `[3]`, `["quoted.key"]` and `[*]`, with dots between keys. Two keys are
 * wildcards, unless the object really has them: `*` takes each of its values, as `[*]` does for an
 * array, and `name*` takes the first member whose key starts with `name`.
 *
 * A step may be a function, unless the object really has a key of that spelling:
 *
 *   entries()  an object as [{key, value}]
 *   zip()      equally long columns as rows: objects from an object, arrays from an array
 *   named()    arrays, of which the first holds the names, as objects
 *   list()     an array as it is; null or a missing last key as []; anything else as a list of one
 *   text()     HTML as its visible text
 *   join()     a list of scalars as one text, with the separator that is given: join(", ")
 *
 * All but join() apply to each item after a `[*]`; join() takes what the steps before it collect.
 */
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

/* This folder cannot read HTML, so text() finds nothing unless the caller brings a function for it,
 * which returns an owned text or NULL. Recipes are read through extract/paths.h, which does. */
typedef char *(*ScMarkupReader)(const char *html);
ScJson *sc_path_get_reading(const ScPath *path, const ScJson *root, ScMarkupReader read_markup);

/* A short cut for the commonest path, which is only keys that the objects really have: appends the
 * value as compact JSON. For any other it writes nothing, and returns false. */
bool sc_path_write_plain(GString *output, const ScPath *path, const ScJson *root);

/* The length of the function that `text` starts with, such as join(", "), or 0. */
size_t sc_path_function_length(const char *text);

/* Parses and gets in one go; a bad path finds nothing. */
ScJson *sc_path_lookup(const char *text, const ScJson *root);

/* Adds a key to a path being written, quoting it if it needs that. */
void sc_path_append_key(GString *path, const char *key);

/* The value at an RFC 6901 pointer, borrowed, or NULL. A repeated key means its first value. */
ScJson *sc_pointer_get(const ScJson *root, const char *pointer);

/* Adds "/key" to a pointer being written, escaped. */
void sc_pointer_append_key(GString *pointer, const char *key);
