#include "session/mozlz4.h"

#include <stdbool.h>
#include <string.h>

#define MAGIC "mozLz40" /* with its NUL; the size follows */
#define SIZE_BYTES 4
#define OFFSET_BYTES 2
#define LONG_LENGTH 15
#define MIN_MATCH 4

typedef struct {
    const guint8 *at, *end;
} Input;

static size_t left(const Input *input)
{
    return (size_t)(input->end - input->at);
}

static size_t read_little_endian(Input *input, int count)
{
    size_t value = 0;

    for (int i = 0; i < count; i++)
        value |= (size_t)*input->at++ << (8 * i);
    return value;
}

/* A length of 15 in a token goes on in the bytes that follow, up to the first that is not 255. */
static size_t read_length(Input *input, size_t length)
{
    for (bool goes_on = length == LONG_LENGTH; goes_on && left(input) > 0; input->at++) {
        length += *input->at;
        goes_on = *input->at == G_MAXUINT8;
    }
    return length;
}

/* Reads one sequence: literal bytes, then a copy of earlier output. The last has no copy. */
static bool read_sequence(Input *input, guint8 *output, size_t *written, size_t size)
{
    guint8 token = *input->at++;
    size_t literals = read_length(input, token >> 4);

    if (literals > left(input) || literals > size - *written)
        return false;
    memcpy(output + *written, input->at, literals);
    input->at += literals;
    *written += literals;
    if (left(input) < OFFSET_BYTES)
        return left(input) == 0;

    size_t offset = read_little_endian(input, OFFSET_BYTES);
    size_t length = read_length(input, token & LONG_LENGTH) + MIN_MATCH;

    if (offset == 0 || offset > *written || length > size - *written)
        return false;
    for (; length > 0; length--, ++*written)
        output[*written] = output[*written - offset];
    return true;
}

GBytes *sc_mozlz4_decompress(GBytes *bytes, size_t max_bytes)
{
    size_t length;
    const guint8 *data = g_bytes_get_data(bytes, &length);

    if (length < sizeof MAGIC + SIZE_BYTES || memcmp(data, MAGIC, sizeof MAGIC) != 0)
        return NULL;

    Input input = {data + sizeof MAGIC, data + length};
    size_t size = read_little_endian(&input, SIZE_BYTES), written = 0;
    g_autofree guint8 *output = size <= max_bytes ? g_malloc(size + 1) : NULL;

    while (output && left(&input) > 0) {
        if (!read_sequence(&input, output, &written, size))
            return NULL;
    }
    return output && written == size ? g_bytes_new_take(g_steal_pointer(&output), size) : NULL;
}
