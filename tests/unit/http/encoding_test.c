#include "http/encoding.h"

#include "base/bytes.h"
#include "support.h"

#define ROW "<li>otter</li>"
#define PAGE_BYTES (5000 * (sizeof ROW - 1))

/* Each is ROW 5,000 times over. The second deflate stream has no zlib header. */
static const struct {
    const char *encoding, *base64;
} streams[] = {
    {"gzip",
     "H4sIAAAAAAACA+3HsQkAIBAEsJFc4HAbC0EQ5PdHh7BMl2TNvqvGSXuKmZmZmZmZmZmZmZmZmZmZmZmZmZmZ"
     "mZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZ"
     "mZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZfdgFaGmSZXARAQA="},
    {"deflate",
     "eJztx7EJACAQBLCRXOBwGwtBEOT3R4ewTJdkzb6rxkl7ipmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZ"
     "mZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZ"
     "mZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmX3YBTvsTAg="},
    {"Deflate",
     "7cexCQAgEASwkVzgcBsLQRDk90eHsEyXZM2+q8ZJe4qZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZ"
     "mZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZ"
     "mZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZl92AU="},
    {"br", "W28RAUAcx/ZJ7zUiIlUvh9Wzipj9tdpcjoQA"},
    {"zstd", "KLUv/aBwEQEAtQAAcDxsaT5vdHRlcjwvbGk+AQBfEZFPJQ=="},
    {"br, utf-8, gzip", "H4sIAAAAAAACA4vOF2R0kDn+zfO9qZJSqH771c1dM/5uvRXT18IAAOgo0zQbAAAA"},
};

static ScResponse *response_with(size_t index, size_t bytes_lost)
{
    ScResponse *response = sc_response_new(200, "https://a.test/");
    g_autoptr(GBytes) whole = sc_base64_decode(streams[index].base64, -1);

    sc_headers_add(response->headers, "content-encoding", streams[index].encoding);
    g_bytes_unref(response->body);
    response->body = g_bytes_new_from_bytes(whole, 0, g_bytes_get_size(whole) - bytes_lost);
    return response;
}

static void test_whole_streams_decode(void)
{
    g_autoptr(GString) page = g_string_new(NULL);

    while (page->len < PAGE_BYTES)
        g_string_append(page, ROW);
    for (size_t i = 0; i < G_N_ELEMENTS(streams); i++) {
        g_autoptr(ScResponse) response = response_with(i, 0);

        g_assert_true(sc_response_decompress(response, PAGE_BYTES, false, NULL));
        g_assert_cmpmem(g_bytes_get_data(response->body, NULL), g_bytes_get_size(response->body),
                        page->str, page->len);
    }
}

static void test_cut_streams_fail(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(streams); i++) {
        for (size_t lost = 1; lost <= 16; lost++) {
            g_autoptr(ScResponse) response = response_with(i, lost);
            g_autoptr(GError) error = NULL;

            g_assert_false(sc_response_decompress(response, PAGE_BYTES, false, &error));
            assert_contains(error->message, "cut short");
        }
    }
}

static void test_the_limit_counts_decoded_bytes(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(streams); i++) {
        g_autoptr(ScResponse) response = response_with(i, 0);
        g_autoptr(GError) error = NULL;

        g_assert_false(sc_response_decompress(response, 1000, false, &error));
        g_assert_error(error, SC_ERROR, SC_ERROR_LIMIT);
        g_assert_cmpuint(g_bytes_get_size(response->body), <, PAGE_BYTES / 2);
    }
}

static void test_a_wrong_label_fails(void)
{
    g_autoptr(ScResponse) response = response_with(0, 0);
    g_autoptr(GError) error = NULL;

    sc_headers_set(response->headers, "content-encoding", "zstd");
    g_assert_false(sc_response_decompress(response, PAGE_BYTES, true, &error));
    assert_contains(error->message, "damaged");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/encoding/whole", test_whole_streams_decode);
    g_test_add_func("/encoding/cut", test_cut_streams_fail);
    g_test_add_func("/encoding/limit", test_the_limit_counts_decoded_bytes);
    g_test_add_func("/encoding/wrong-label", test_a_wrong_label_fails);
    return g_test_run();
}
