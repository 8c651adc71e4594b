/* What the libFuzzer targets share. Each C file here is one target; seeds/ has its first inputs. */
#pragma once

#include <stdint.h>
#include <string.h>

#include "base/error.h"
#include "json/json.h"

#define FUZZ_NOW ((gint64)1769851800000)
#define FUZZ_URL "https://shop.example.test/search?q=lamp"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Takes one line off the front of the input, as the valid UTF-8 that a front end would pass on. */
static inline char *fuzz_take_line(const uint8_t **data, size_t *size)
{
    const uint8_t *line_end = *size > 0 ? memchr(*data, '\n', *size) : NULL;
    size_t length = line_end ? (size_t)(line_end - *data) : *size;
    char *line = g_utf8_make_valid((const char *)*data, (gssize)length);

    *data += length + (line_end != NULL);
    *size -= length + (line_end != NULL);
    return line;
}

/* Whatever is printed must be JSON in UTF-8. */
static inline void fuzz_check_json(const ScJson *value)
{
    g_autofree char *written = sc_json_to_string(value);
    g_autoptr(ScJson) again = sc_json_parse(written, -1, NULL);

    g_assert_true(g_utf8_validate(written, -1, NULL));
    g_assert_nonnull(again);
}

/* A refusal must come with its reason, and a success without one. */
static inline bool fuzz_succeeded(const void *result, const GError *error)
{
    g_assert_true(result ? !error : error && *error->message);
    return result != NULL;
}
