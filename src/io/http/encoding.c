#include "http/encoding.h"

#define ZLIB_CONST
#include <brotli/decode.h>
#include <zlib.h>
#include <zstd.h>

#include "base/limits.h"
#include "base/text.h"

#define CHUNK_BYTES (16 * SC_KIB)
#define MAX_ENCODINGS 4
#define ZLIB_DETECT_HEADER 32 /* added to the window bits: takes a gzip or a zlib header */

typedef enum {
    STREAM_WHOLE,
    STREAM_CUT,
    STREAM_DAMAGED,
} Ending;

/* Each decoder stops as soon as `output` is past `max_bytes`. */
typedef struct {
    const guint8 *input;
    size_t length;
    GString *output;
    size_t max_bytes;
} Stream;

static bool take(Stream *stream, const guint8 *chunk, size_t length)
{
    g_string_append_len(stream->output, (const char *)chunk, (gssize)length);
    return stream->output->len <= stream->max_bytes;
}

static bool starts_gzip_member(const z_stream *zlib)
{
    return zlib->avail_in >= 2 && zlib->next_in[0] == 0x1f && zlib->next_in[1] == 0x8b;
}

static Ending inflate_stream(Stream *stream, int window_bits)
{
    z_stream zlib = {.next_in = stream->input, .avail_in = (uInt)stream->length};
    guint8 chunk[CHUNK_BYTES];
    int status = inflateInit2(&zlib, window_bits);

    while (status == Z_OK) {
        zlib.next_out = chunk;
        zlib.avail_out = sizeof chunk;
        status = inflate(&zlib, Z_NO_FLUSH);
        if (!take(stream, chunk, sizeof chunk - zlib.avail_out))
            break;
        if (status == Z_STREAM_END && starts_gzip_member(&zlib))
            status = inflateReset(&zlib);
    }
    inflateEnd(&zlib);
    if (status == Z_STREAM_END)
        return STREAM_WHOLE;
    return status == Z_BUF_ERROR ? STREAM_CUT : STREAM_DAMAGED;
}

static Ending decode_gzip(Stream *stream)
{
    return inflate_stream(stream, MAX_WBITS + ZLIB_DETECT_HEADER);
}

/* Some servers leave out the zlib header (RFC 9110, 8.4.1.2). */
static Ending decode_deflate(Stream *stream)
{
    Ending ending = decode_gzip(stream);

    return ending == STREAM_DAMAGED && stream->output->len == 0 ? inflate_stream(stream, -MAX_WBITS)
                                                                : ending;
}

static Ending decode_brotli(Stream *stream)
{
    BrotliDecoderState *brotli = BrotliDecoderCreateInstance(NULL, NULL, NULL);
    BrotliDecoderResult status = BROTLI_DECODER_RESULT_NEEDS_MORE_OUTPUT;
    guint8 chunk[CHUNK_BYTES];

    while (status == BROTLI_DECODER_RESULT_NEEDS_MORE_OUTPUT) {
        guint8 *next = chunk;
        size_t room = sizeof chunk;

        status = BrotliDecoderDecompressStream(brotli, &stream->length, &stream->input, &room,
                                               &next, NULL);
        if (!take(stream, chunk, sizeof chunk - room))
            break;
    }
    BrotliDecoderDestroyInstance(brotli);
    if (status == BROTLI_DECODER_RESULT_SUCCESS)
        return STREAM_WHOLE;
    return status == BROTLI_DECODER_RESULT_ERROR ? STREAM_DAMAGED : STREAM_CUT;
}

static Ending decode_zstd(Stream *stream)
{
    ZSTD_DCtx *zstd = ZSTD_createDCtx();
    ZSTD_inBuffer input = {.src = stream->input, .size = stream->length};
    guint8 chunk[CHUNK_BYTES];
    size_t expected; /* 0 at the end of a frame */
    bool goes_on;

    do {
        ZSTD_outBuffer output = {.dst = chunk, .size = sizeof chunk};

        expected = ZSTD_decompressStream(zstd, &output, &input);
        goes_on = !ZSTD_isError(expected) && take(stream, chunk, output.pos) &&
                  (input.pos < input.size || (expected && output.pos == output.size));
    } while (goes_on);
    ZSTD_freeDCtx(zstd);
    if (expected == 0)
        return STREAM_WHOLE;
    return ZSTD_isError(expected) ? STREAM_DAMAGED : STREAM_CUT;
}

typedef struct {
    const char *label;
    Ending (*decode)(Stream *stream);
} Encoding;

static const Encoding *find_encoding(const char *label)
{
    static const Encoding encodings[] = {
        {"gzip", decode_gzip}, {"x-gzip", decode_gzip}, {"deflate", decode_deflate},
        {"br", decode_brotli}, {"zstd", decode_zstd},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(encodings); i++) {
        if (sc_text_equal_ascii_case(label, encodings[i].label))
            return &encodings[i];
    }
    return NULL;
}

bool sc_fail_answer_too_large(size_t max_bytes, GError **error)
{
    g_autofree char *limit = g_format_size_full(max_bytes, G_FORMAT_SIZE_IEC_UNITS);

    return sc_fail(error, SC_ERROR_LIMIT, "the answer is larger than the limit of %s", limit);
}

static bool undo(ScResponse *response, const Encoding *encoding, size_t max_bytes, bool may_be_cut,
                 GError **error)
{
    g_autoptr(GBytes) encoded = response->body;
    Stream stream = {.output = g_string_new(NULL), .max_bytes = max_bytes};

    stream.input = g_bytes_get_data(encoded, &stream.length);

    Ending ending = stream.length ? encoding->decode(&stream) : STREAM_WHOLE;

    response->body = g_string_free_to_bytes(stream.output);
    if (g_bytes_get_size(response->body) > max_bytes)
        return sc_fail_answer_too_large(max_bytes, error);
    if (ending == STREAM_WHOLE || (ending == STREAM_CUT && may_be_cut))
        return true;
    return sc_fail(error, SC_ERROR_SERVER, "the answer's %s data is %s", encoding->label,
                   ending == STREAM_CUT ? "cut short" : "damaged");
}

bool sc_response_decompress(ScResponse *response, size_t max_bytes, bool may_be_cut, GError **error)
{
    const char *header = sc_headers_get(response->headers, "content-encoding");

    if (!header)
        return true;

    g_auto(GStrv) labels = g_strsplit(header, ",", -1);
    guint count = g_strv_length(labels);

    if (count > MAX_ENCODINGS)
        return sc_fail(error, SC_ERROR_LIMIT, "the answer is compressed more than %d times over",
                       MAX_ENCODINGS);
    while (count-- > 0) {
        const Encoding *encoding = find_encoding(g_strstrip(labels[count]));

        if (encoding && !undo(response, encoding, max_bytes, may_be_cut, error))
            return false;
    }
    return true;
}
