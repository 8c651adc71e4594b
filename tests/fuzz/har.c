/* Input: a HAR file. What it gives must survive being kept on disk. */
#include "traffic/har.h"

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(ScJson) json = sc_json_parse((const char *)data, (gssize)size, NULL);
    g_autoptr(GError) error = NULL;

    if (!sc_har_recognise(json))
        return 0;

    g_autoptr(ScCapture) capture = sc_har_read(json, FUZZ_NOW, NULL, NULL, &error);

    if (!fuzz_succeeded(capture, error))
        return 0;

    g_autoptr(GPtrArray) pieces = sc_capture_serialize(capture);
    GByteArray *joined = g_byte_array_new();

    for (guint i = 0; i < pieces->len; i++)
        g_byte_array_append(joined, g_bytes_get_data(pieces->pdata[i], NULL),
                            (guint)g_bytes_get_size(pieces->pdata[i]));

    g_autoptr(GBytes) kept = g_byte_array_free_to_bytes(joined);
    g_autoptr(ScCapture) again = sc_capture_deserialize(kept, &error);

    g_assert_no_error(error);
    g_assert_cmpuint(again->exchanges->len, ==, capture->exchanges->len);
    return 0;
}
