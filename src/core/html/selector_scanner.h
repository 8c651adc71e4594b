/* Private to this folder: the names, strings and numbers of CSS (CSS Syntax, 4 and 6). */
#pragma once

#include "base/error.h"

typedef struct {
    const char *text; /* the whole selector, valid UTF-8 */
    const char *at;
    guint nesting;
    GError **error;
} ScScanner;

/* Reports a fault at the current position, and returns false. */
bool sc_scanner_fail(ScScanner *scanner, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Reports that `what` should stand at the current position, and returns false. */
bool sc_scanner_expected(ScScanner *scanner, const char *what);

/* Moves past white space and comments, and returns whether there was white space. */
bool sc_scanner_skip_space(ScScanner *scanner);

/* Moves past `word` if it comes next, in any case, and returns whether it did. */
bool sc_scanner_take(ScScanner *scanner, const char *word);

bool sc_scanner_at_name(const ScScanner *scanner);

/* Reads an identifier and returns it without its escapes. If none comes next, fails saying that
 * `what` was expected. */
char *sc_scanner_name(ScScanner *scanner, const char *what);

/* Reads a string in quotes, or else a bare word. Fails if neither comes next. */
char *sc_scanner_value(ScScanner *scanner);

/* Reads An+B, odd or even, and sets `*step` to A and `*offset` to B. */
bool sc_scanner_series(ScScanner *scanner, gint64 *step, gint64 *offset);
