/* Encodes a new value in the manner of the one it replaces. Private to this folder. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Borrowed bytes. */
typedef struct {
    const char *data;
    size_t length;
} ScSlice;

static inline ScSlice sc_slice_of(const GString *text)
{
    return (ScSlice){text->str, text->len};
}

typedef enum {
    SC_PERCENT_SEGMENT,
    SC_PERCENT_SPAN, /* a slash stays a slash */
    SC_PERCENT_FORM, /* + is a space */
} ScPercentStyle;

/* Percent-encodes `value`. The start and the end that it shares with `old` keep their bytes. In
 * the rest, each mark is spelled as in `old`, or as in `model` if `old` is empty. */
GString *sc_encode_percent_like(ScSlice value, ScSlice old, ScSlice model, ScPercentStyle style);

/* Percent-encodes a filled template, given as the parts of sc_holes_split(). Its literal text keeps
 * the bytes that it has in `old`. In a value, every mark is escaped unless the value that it
 * replaces had it plain, so that no value can pass for the template's own punctuation. */
GString *sc_encode_percent_parts(char *const *parts, ScSlice old, ScSlice model,
                                 ScPercentStyle style);

/* Returns `value` as the inside of a JSON string, keeping the bytes of the start and the end
 * that it shares with the string that it replaces. `old` is that string's inside, and `old_text`
 * its text. */
GString *sc_encode_json_like(ScSlice value, ScSlice old, ScSlice old_text);

/* Returns `value` as base64 in the alphabet of `old`. It is padded if `old` was, or if `padded`
 * is set. */
GString *sc_encode_base64_like(ScSlice value, ScSlice old, bool padded);
