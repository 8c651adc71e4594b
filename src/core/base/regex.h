/* Regexes in JavaScript's dialect. Every search ends within SC_MAX_REGEX_MS. */
#pragma once

#include "base/error.h"

typedef struct ScRegex ScRegex;

/* Byte offsets into the subject. */
typedef struct {
    bool found;
    size_t start, end;             /* the whole match */
    size_t group_start, group_end; /* group 1, or the whole match where it took no part */
} ScRegexMatch;

/* Compiles a pattern. A bad one is SC_ERROR_INPUT, with its position. A leading (?i) ignores case.
 */
ScRegex *sc_regex_new(const char *pattern, GError **error);

/* Does the same for a pattern that must match the whole subject. */
ScRegex *sc_regex_new_whole(const char *pattern, GError **error);

void sc_regex_free(ScRegex *regex);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScRegex, sc_regex_free)

/* Finds the first match at or after `offset`. Returns false only when the search ran out of time
 * or memory (SC_ERROR_LIMIT), which is not the same as finding nothing. */
bool sc_regex_search(const ScRegex *regex, const char *subject, size_t length, size_t offset,
                     ScRegexMatch *match, GError **error);

/* Whether `pattern` matches somewhere in the subject. It must be one of the program's own constant
 * patterns, as it is compiled once and kept. A `length` of -1 means a C string. */
bool sc_regex_occurs(const char *pattern, const char *subject, gssize length);

/* A pattern that matches exactly `text`. */
char *sc_regex_quote(const char *text);
