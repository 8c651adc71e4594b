/* Bytes in a named encoding, as UTF-8. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Whether the label names an encoding of the WHATWG Encoding Standard that we can decode. */
bool sc_charset_known(const char *label);

/* The bytes as valid UTF-8, with U+FFFD for each bad sequence. A byte order mark wins over `label`
 * and is dropped; a NULL or unknown label means UTF-8. Bytes that need no change are not copied. */
GBytes *sc_charset_decode(GBytes *bytes, const char *label);

/* Fails, naming the line, unless the bytes are UTF-8 or start with a byte order mark of UTF-16. It
 * is for files in which a replaced byte would change a request or a selector unnoticed. */
bool sc_charset_check(GBytes *bytes, GError **error);

/* Whether the label, which may be NULL, names a known encoding other than UTF-8 and UTF-16. */
bool sc_charset_is_legacy(const char *label);

/* Encodes UTF-8 text as a form does: a character that the encoding lacks becomes &#N;. */
GString *sc_charset_encode(const char *text, const char *label);
