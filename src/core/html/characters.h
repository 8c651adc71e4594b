/* Private to this folder: the characters that a stretch of markup stands for. Nearly all stand for
 * themselves. Gumbo is asked about each of the others, once for a page, so there is no second table
 * of character references to keep equal to its own. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    SC_IN_TEXT,
    SC_IN_VALUE,    /* of an attribute */
    SC_IN_RAW_TEXT, /* as in a script, where "&" is only a character */
} ScTextPlace;

typedef struct ScDecoder ScDecoder;

/* A decoder for stretches of `page`, which is valid UTF-8. They must be read in the page's order.
 */
ScDecoder *sc_decoder_new(const GString *page);
void sc_decoder_free(ScDecoder *decoder);

/* Returns NULL if the stretch stands for itself. Else the result is borrowed until the next read.
 */
const GString *sc_decoder_read(ScDecoder *decoder, const char *start, const char *end,
                               ScTextPlace place);

/* Returns whether a result so far was unreliable, so that the page must go to gumbo whole. */
bool sc_decoder_has_failed(const ScDecoder *decoder);
