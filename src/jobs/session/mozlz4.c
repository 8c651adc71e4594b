#include "session/mozlz4.h"

#include <lz4.h>
#include <string.h>

#include "base/bytes.h"
#include "base/library.h"

#define MAGIC "mozLz40" /* with its NUL; the size follows */
#define HEADER_BYTES (sizeof MAGIC + sizeof(guint32))

#define LZ4_FUNCTIONS(each) each(LZ4_decompress_safe)

static struct {
    LZ4_FUNCTIONS(SC_LIBRARY_MEMBER)
} lz4;

GBytes *sc_mozlz4_decompress(GBytes *bytes, size_t max_bytes, GError **error)
{
    static const char *const names[] = {LZ4_FUNCTIONS(SC_LIBRARY_NAME) NULL};
    size_t length;
    const char *data = sc_bytes_data(bytes, &length);
    guint32 size;

    if (length < HEADER_BYTES || length > INT_MAX || memcmp(data, MAGIC, sizeof MAGIC) != 0)
        return NULL;
    memcpy(&size, data + sizeof MAGIC, sizeof size);
    size = GUINT32_FROM_LE(size);
    if (size > MIN(max_bytes, INT_MAX) ||
        !sc_library_open(SC_LIBRARY_FILE("lz4", 1), names, &lz4, error))
        return NULL;

    g_autofree char *text = g_malloc((size_t)size + 1);
    int written =
        lz4.LZ4_decompress_safe(data + HEADER_BYTES, text, (int)(length - HEADER_BYTES), (int)size);

    return written == (int)size ? g_bytes_new_take(g_steal_pointer(&text), size) : NULL;
}
