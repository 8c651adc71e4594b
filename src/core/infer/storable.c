#include "infer/storable.h"

#include <string.h>
#include <zlib.h>

#include "base/limits.h"
#include "traffic/header_kind.h"

#define ZLIB_OR_GZIP (MAX_WBITS + 32)
#define INFLATE_STEP (16 * SC_KIB)

/* Returns NULL unless the bytes are a whole gzip or zlib stream that would fit in a spec. */
static GBytes *inflate_body(GBytes *body)
{
    g_autoptr(GByteArray) plain = g_byte_array_new();
    z_stream stream = {.next_in = (Bytef *)g_bytes_get_data(body, NULL),
                       .avail_in = (uInt)g_bytes_get_size(body)};
    int status = inflateInit2(&stream, ZLIB_OR_GZIP);

    while (status == Z_OK && plain->len < SC_MAX_SPEC_BYTES) {
        g_byte_array_set_size(plain, (guint)(stream.total_out + INFLATE_STEP));
        stream.next_out = plain->data + stream.total_out;
        stream.avail_out = INFLATE_STEP;
        status = inflate(&stream, Z_NO_FLUSH);
    }
    inflateEnd(&stream);
    return status == Z_STREAM_END ? g_bytes_new(plain->data, stream.total_out) : NULL;
}

/* A browser sends these hints only to a site that asks, and they have no place in a shared spec. */
static bool describes_machine(const char *name)
{
    return g_str_has_prefix(name, "sec-ch-ua-") && strcmp(name, "sec-ch-ua-mobile") != 0 &&
           strcmp(name, "sec-ch-ua-platform") != 0;
}

ScRequest *sc_request_storable(const ScRequest *request)
{
    ScRequest *stored = sc_request_copy(request);
    bool compressed = stored->body && sc_headers_get(stored->headers, "content-encoding");
    GBytes *plain = compressed ? inflate_body(stored->body) : NULL;

    if (plain) {
        g_bytes_unref(stored->body);
        stored->body = plain;
    }
    sc_headers_remove(stored->headers, "content-encoding");
    for (guint i = stored->headers->len; i-- > 0;) {
        const char *name = ((ScHeader *)stored->headers->pdata[i])->name;
        ScHeaderKind kind = sc_header_kind(name);

        if (kind == SC_HEADER_TRANSPORT || kind == SC_HEADER_ONE_USE || describes_machine(name))
            g_ptr_array_remove_index(stored->headers, i);
    }
    return stored;
}
