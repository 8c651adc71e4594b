/* Telling what could be a token by its shape alone. Ids and digests have that shape too, so only a
 * value's origin can show that it is harmless. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Returns whether the text looks like a generated id: sixteen or more characters of an id's
 * alphabet that do not read as words. */
bool sc_text_is_hash_like(const char *text);

typedef struct {
    size_t start, end;
} ScTokenSpan;

/* Moves `span`, which starts as zeros, to the text's next token. Returns false if there is none.
 * Numbers, versions and slugs are no tokens. */
bool sc_token_next(const char *text, ScTokenSpan *span);

bool sc_text_has_token(const char *text);

/* Returns whether the text is one word that holds a token, as a JWT does, and is no address. */
bool sc_could_be_token(const char *text);

/* These are for words of 8 to 15 characters that look generated. So many names and ids do that
 * such a word is taken for a token only where its origin says so too. */
bool sc_is_short_token(const char *text);
bool sc_short_token_next(const char *text, ScTokenSpan *span);
