/* Loose comparison of texts, and of sets that are kept as bits. */
#pragma once

#include <glib.h>

/* Combines two hashes into one whose bits are well spread. */
guint sc_hash_mix(guint one, guint other);

/* Adds the letters of a text to a hash, so that texts which differ only in their numbers are equal.
 */
guint sc_hash_letters(guint hash, const char *text, size_t length);

/* Adds a hash to a set that is kept in `count` words. Different hashes may share a bit. */
void sc_bits_add(guint64 *words, size_t count, guint hash);

/* Returns the share of their bits that two such sets have in common (the Dice coefficient). */
double sc_bits_likeness(const guint64 *one, const guint64 *other, size_t count);

/* Returns the text "squashed", which is the form in which texts are compared: in lower case and
 * NFKC, with plain quotes and dashes, and without spaces or bullets. A `length` of -1 means a C
 * string. */
char *sc_text_squash(const char *text, gssize length);

/* Appends valid UTF-8 to `output`, squashed. Unless `breaks` is NULL, it gets a byte for each byte
 * appended: 1 where the text starts or something was dropped just before, else 0. */
void sc_text_append_squashed(GString *output, GString *breaks, const char *text, size_t length);

/* Returns the share of letter triples that two squashed texts have in common, from 0 to 1. */
double sc_text_likeness(const char *one, const char *other);

/* Returns the end of a message about a value that was not found: `; the nearest texts are "a", "b"`
 * with the few `texts` that are most like it, or `, nor is any text like it`. */
char *sc_describe_nearest_texts(const char *wanted, const GPtrArray *texts);
