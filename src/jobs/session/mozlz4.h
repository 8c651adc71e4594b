/* Decompresses Firefox's session file, which is a header and one LZ4 block. */
#pragma once

#include <glib.h>

/* Returns NULL if the bytes are in another format, or would grow past `max_bytes`. Only a
 * missing liblz4 sets `error`. */
GBytes *sc_mozlz4_decompress(GBytes *bytes, size_t max_bytes, GError **error);
