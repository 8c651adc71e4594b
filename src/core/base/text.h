/* Small operations on UTF-8 text. A `length` of -1 means a C string. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* These two comparisons accept NULL, which equals only NULL. */
bool sc_text_equal(const char *one, const char *other);
bool sc_text_equal_ascii_case(const char *one, const char *other);

/* Whether two texts differ at most in CRLF for LF, which is how forms send a line break. */
bool sc_text_equal_lines(const char *one, const char *other);

/* Whether `word` is in the NULL-terminated list, ignoring ASCII case. */
bool sc_text_listed(const char *word, const char *const *list);

/* Whether the text is one or more ASCII digits and nothing else. NULL is not. */
bool sc_text_is_digits(const char *text);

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
