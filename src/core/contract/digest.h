/* Short digests, by which a contract knows a thing again without holding it. */
#pragma once

#include "extract/answer.h"

#define SC_DIGEST_LETTERS 6

typedef struct {
    char text[SC_DIGEST_LETTERS + 1];
} ScDigest;

/* A `length` of -1 means a C string. NULL counts as empty. */
ScDigest sc_digest(const char *text, gssize length);
ScDigest sc_digest_json(const ScJson *json);

/* Digests what an answer says, apart from its numbers and from repeating the `arguments`. So a
 * site's answers to two values that it has nothing for have the same gist. */
ScDigest sc_digest_gist(ScAnswer *answer, const ScJson *arguments);

/* Does the same for rows, whose numbers do count. */
ScDigest sc_digest_rows(const ScJson *rows, const ScJson *arguments);

/* Returns the text in lower case, without the arguments' values and with 0 for each number. */
char *sc_wording(const char *text, gssize length, const ScJson *arguments);

/* A set is its digests with spaces between them. NULL is the empty set. */
bool sc_digests_have(const char *set, ScDigest digest);
void sc_digests_add(GString *set, ScDigest digest);
size_t sc_digests_count(const char *set);
ScDigest sc_digests_at(const char *set, size_t index);
char *sc_digests_union(const char *one, const char *other);
