/* Sealing bytes with AES-256-GCM. Private to this folder.
 *
 * Sealed bytes are a mark that names the format and the key, a nonce, the cipher text and its tag.
 * A label says what they are for: it is not stored, and they open only under the same one. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

#define SC_SEAL_OVERHEAD_BYTES 40

typedef struct ScCipher ScCipher;

/* Derives the cipher's keys from the text of the user's key. */
ScCipher *sc_cipher_new(const char *key);
void sc_cipher_free(ScCipher *cipher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScCipher, sc_cipher_free)

typedef enum {
    SC_SEAL_FRESH, /* the result differs each time */
    SC_SEAL_ALIKE, /* equal bytes under one label give equal results, so they can be a row's key */
} ScSealing;

GBytes *sc_cipher_seal(const ScCipher *cipher, const char *label, GBytes *plain, ScSealing sealing);

/* Writes the fresh seal of the pieces, which are GBytes, without ever holding it whole. A failed
 * write shows in ferror(). */
void sc_cipher_seal_to_file(const ScCipher *cipher, const char *label, const GPtrArray *pieces,
                            FILE *file);

/* Returns NULL if the bytes were altered, or were sealed under another key or label. */
GBytes *sc_cipher_open(const ScCipher *cipher, const char *label, GBytes *sealed);

/* Whether the bytes start as sealed ones do, and whether they also name this cipher's key. */
bool sc_bytes_are_sealed(GBytes *bytes);
bool sc_cipher_fits(const ScCipher *cipher, GBytes *sealed);

/* Returns that many bytes of the system's generator, at most 256, in hexadecimal digits. */
char *sc_random_hex(size_t byte_count);
