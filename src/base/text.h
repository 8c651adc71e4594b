/* Small operations on UTF-8 text. A `length` of -1 means a C string. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* These two comparisons accept NULL, which equals only NULL. */
bool sc_text_equal(const char *one, const char *other);
bool sc_text_equal_ascii_case(const char *one, const char *other);

/* Whether `word` is in the NULL-terminated list, ignoring ASCII case. */
bool sc_text_listed(const char *word, const char *const *list);

/* Whether the text is one or more ASCII digits and nothing else. NULL is not. */
bool sc_text_is_digits(const char *text);

/* These treat a short list of strings as a set. Adding stores a copy, which the list must free. */
bool sc_names_contain(const GPtrArray *names, const char *text);
void sc_names_add(GPtrArray *names, const char *text);

/* The first place of `needle` in the bytes, or NULL. */
const char *sc_text_find(const char *text, gssize length, const char *needle);
const char *sc_text_find_ascii_case(const char *text, gssize length, const char *needle);

/* Whether `word` occurs, ignoring ASCII case, with no ASCII letter or digit beside it. */
bool sc_text_has_word(const char *text, const char *word);

/* The form in which two texts that differ only in case or Unicode composition are equal. */
char *sc_text_fold(const char *text);
bool sc_text_contains_folded(const char *text, const char *needle);

/* A trimmed copy, with each run of white space (no-break spaces too) as one space. */
char *sc_text_collapse(const char *text, gssize length);

/* Valid UTF-8 of at most `max_characters`, ending in an ellipsis where it was cut. */
char *sc_text_shorten(const char *text, gssize length, size_t max_characters);

/* A copy with every `needle` replaced. */
char *sc_text_replace(const char *text, const char *needle, const char *replacement);

/* The length of a UTF-8 byte order mark at the start: 3 or 0. */
size_t sc_text_bom_length(const char *text, size_t length);

/* `word` as one shell word, quoted only if it has to be. */
char *sc_text_shell_word(const char *word);

/* Adds `flag` and `value`, as a shell word, to a command line, with spaces between words. `flag`
 * may be NULL; a NULL `value` adds nothing. */
void sc_text_append_argument(GString *command, const char *flag, const char *value);

/* The number of edits (insert, delete, replace, swap) between two short texts, ignoring ASCII case.
 */
size_t sc_text_distance(const char *one, const char *other);

/* The ending of a message about a mistyped name: `; did you mean "x"?` for the nearest of the
 * NULL-terminated names, or "" if none is near. */
char *sc_text_did_you_mean(const char *typed, const char *const *names);

/* Decodes standard or URL-safe base64, padded or not. NULL if the text is anything else. */
GBytes *sc_base64_decode(const char *text, gssize length);

/* The bytes of a C string, without its NUL. */
GBytes *sc_bytes_from_text(const char *text);

/* The data, which is not NUL-terminated, and its length. NULL or empty bytes give "" and 0. */
const char *sc_bytes_data(GBytes *bytes, size_t *length);
