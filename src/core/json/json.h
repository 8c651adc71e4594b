/* Lossless JSON. Numbers and strings keep their spelling, keys their order and repeats, and each
 * parsed value knows where it stood in its source.
 *
 * Values are reference counted. Functions that find a value return it borrowed, valid while its
 * container lives; functions that store one add their own reference. Every reader accepts NULL or
 * a value of another type and answers "nothing", so lookups can be chained.
 *
 * Parsing only validates. A container's children are made when first asked for, so the parts of a
 * large answer that nobody reads cost no memory. */
#pragma once

#include "base/error.h"

typedef struct ScJson ScJson;

typedef enum {
    SC_JSON_NULL,
    SC_JSON_BOOLEAN,
    SC_JSON_NUMBER,
    SC_JSON_STRING,
    SC_JSON_ARRAY,
    SC_JSON_OBJECT,
} ScJsonType;

ScJson *sc_json_ref(const ScJson *json);
void sc_json_unref(ScJson *json);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScJson, sc_json_unref)

/* Parsing. Failures are SC_ERROR_INPUT, as "line L, column C: cause". */

/* Parses one value, which may follow a byte order mark, with nothing after it. The result keeps a
 * reference to `source`. */
ScJson *sc_json_parse_bytes(GBytes *source, GError **error);

/* Does the same with a copy of the text. A `length` of -1 means a C string. */
ScJson *sc_json_parse(const char *text, gssize length, GError **error);

/* Parses the value that starts at `offset`, after white space. Anything may follow it. */
ScJson *sc_json_parse_at(GBytes *source, size_t offset, GError **error);

/* Whether a parse failed only because the text ended early, or only because it nested too deep. */
bool sc_json_error_is_cut(const GError *error);
bool sc_json_error_is_depth(const GError *error);

/* Gives the byte range of a parsed value in its source, quotes included. Returns false for a value
 * that was built or changed. */
bool sc_json_span(const ScJson *json, size_t *start, size_t *end);

/* Reading. */

/* The type of NULL is SC_JSON_NULL too; sc_json_is() tells the two apart. */
ScJsonType sc_json_type(const ScJson *json);
bool sc_json_is(const ScJson *json, ScJsonType type);
bool sc_json_is_container(const ScJson *json);

/* "null", "boolean", "number", "string", "array" or "object". */
const char *sc_json_type_name(ScJsonType type);

/* A string's decoded text, NUL-terminated; NULL for other types. A lone surrogate is U+FFFD. */
const char *sc_json_string(const ScJson *json);

/* The same with its length, for text that may hold NUL. */
const char *sc_json_string_with_length(const ScJson *json, size_t *length);

/* A string's text, or a number or boolean as spelled; NULL for null and containers. */
const char *sc_json_scalar_text(const ScJson *json);

/* A scalar as sc_json_scalar_text() gives it, and anything else as compact JSON. */
char *sc_json_to_text(const ScJson *json);

bool sc_json_is_true(const ScJson *json);
double sc_json_double(const ScJson *json, double fallback);

/* Returns `fallback` unless the value is a whole number that fits. */
gint64 sc_json_integer(const ScJson *json, gint64 fallback);

/* The number of items or members. */
size_t sc_json_length(const ScJson *json);

/* An array's item or an object's value, by position. */
ScJson *sc_json_at(const ScJson *json, size_t index);
const char *sc_json_key_at(const ScJson *object, size_t index);

/* Whether the member at `index` has that key. It costs less than asking for the key. */
bool sc_json_has_key_at(const ScJson *object, size_t index, const char *key);

/* Like sc_json_at(), but the result is owned, and a parsed container does not keep it. Walking a
 * long list this way keeps memory flat. The result is for reading only. */
ScJson *sc_json_transient_at(const ScJson *json, size_t index);

/* An object's value by key. If the key is repeated, the last one counts, as in a browser. */
ScJson *sc_json_get(const ScJson *object, const char *key);
const char *sc_json_get_string(const ScJson *object, const char *key);
gint64 sc_json_get_integer(const ScJson *object, const char *key, gint64 fallback);
bool sc_json_get_boolean(const ScJson *object, const char *key);

/* The strings of an array, as an owned vector that is never NULL. */
char **sc_json_to_strv(const ScJson *array);

/* The strings of an array, joined with `separator`. */
char *sc_json_join(const ScJson *array, const char *separator);

/* An object's keys, or its values as sc_json_to_text() gives them, as an owned vector. */
char **sc_json_keys(const ScJson *object);
char **sc_json_texts(const ScJson *object);

/* Whether two values mean the same. Key order, escapes, and 1 against 1.0 make no difference. */
bool sc_json_equal(const ScJson *one, const ScJson *other);

/* Whether an item of the array equals the value. */
bool sc_json_contains(const ScJson *array, const ScJson *value);

/* Building. Bad UTF-8 in a string is written as U+FFFD. */

ScJson *sc_json_new_null(void);
ScJson *sc_json_new_boolean(bool value);
ScJson *sc_json_new_integer(gint64 value);

/* Uses the shortest spelling that reads back as the same number, or null if it is not finite. */
ScJson *sc_json_new_double(double value);
ScJson *sc_json_new_string(const char *text);
ScJson *sc_json_new_string_with_length(const char *text, size_t length);
ScJson *sc_json_new_array(void);
ScJson *sc_json_new_object(void);

/* A deep copy that can be changed freely. The copy of NULL is NULL. */
ScJson *sc_json_copy(const ScJson *json);

/* Sets a member, in its old place if it had one. A NULL value or text sets nothing. */
void sc_json_set(ScJson *object, const char *key, const ScJson *value);
void sc_json_set_string(ScJson *object, const char *key, const char *text);
void sc_json_set_printf(ScJson *object, const char *key, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void sc_json_set_strv(ScJson *object, const char *key, const char *const *texts);
void sc_json_set_integer(ScJson *object, const char *key, gint64 value);
void sc_json_set_double(ScJson *object, const char *key, double value);
void sc_json_set_boolean(ScJson *object, const char *key, bool value);
void sc_json_set_null(ScJson *object, const char *key);

/* Each sets a new, empty container and returns it borrowed. */
ScJson *sc_json_set_object(ScJson *object, const char *key);
ScJson *sc_json_set_array(ScJson *object, const char *key);

/* Sets every member of `source`, which may be NULL. */
void sc_json_merge(ScJson *object, const ScJson *source);

/* Sets those members of `source` that the NULL-terminated `keys` name. */
void sc_json_merge_keys(ScJson *object, const ScJson *source, const char *const *keys);

void sc_json_remove(ScJson *object, const char *key);

void sc_json_append(ScJson *array, const ScJson *value);
void sc_json_append_string(ScJson *array, const char *text);
void sc_json_append_printf(ScJson *array, const char *format, ...) G_GNUC_PRINTF(2, 3);
void sc_json_append_integer(ScJson *array, gint64 value);
ScJson *sc_json_append_object(ScJson *array);
ScJson *sc_json_append_array(ScJson *array);

/* Writing. NULL is written as null. */

void sc_json_write(GString *output, const ScJson *json);
char *sc_json_to_string(const ScJson *json);

/* Each writes a child straight from its source, without making it a value first. The item must
 * exist. For a member that does not, nothing is written and the result is false. */
void sc_json_write_at(GString *output, const ScJson *array, size_t index);
bool sc_json_write_member(GString *output, const ScJson *object, const char *key);

/* The text indented by two spaces, with no final newline. */
char *sc_json_to_pretty(const ScJson *json);

/* The form to hash or sign: compact, with keys sorted at every level and strings escaped afresh. */
char *sc_json_to_canonical(const ScJson *json);

/* Appends text as JSON.stringify escapes it, without quotes. A `length` of -1 means a C string. */
void sc_json_write_escaped(GString *output, const char *text, gssize length);
