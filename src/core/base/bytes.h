/* Bytes with a length, as bodies and files are held. */
#pragma once

#include <glib.h>

/* Decodes standard or URL-safe base64, padded or not. Returns NULL for any other text. A
 * `length` of -1 means a C string. */
GBytes *sc_base64_decode(const char *text, gssize length);

/* Returns the UTF-8 text that base64 holds, or NULL if it holds none or is NULL. */
char *sc_base64_text(const char *encoded);

/* The bytes of a C string, without its NUL. */
GBytes *sc_bytes_from_text(const char *text);

/* The data, which is not NUL-terminated, and its length. NULL or empty bytes give "" and 0. */
const char *sc_bytes_data(GBytes *bytes, size_t *length);
