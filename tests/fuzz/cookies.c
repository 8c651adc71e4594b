/* Input: an exported cookie file, a Set-Cookie value, Firefox's compressed session file, or a
 * sealed secret. */
#include "fuzz.h"
#include "session/cookie_file.h"
#include "session/mozlz4.h"
#include "store/cipher.h"

#define MAX_DECOMPRESSED_BYTES 65536

/* Only what was sealed opens. The input is tried after each length of a real seal's start, since
 * no fuzzer would guess the key's mark. */
static void open_sealed(GBytes *bytes)
{
    g_autoptr(ScCipher) cipher = sc_cipher_new("key");
    g_autoptr(GBytes) sealed = sc_cipher_seal(cipher, "label", bytes, SC_SEAL_ALIKE);
    g_autoptr(GBytes) opened = sc_cipher_open(cipher, "label", sealed);
    g_autoptr(GByteArray) forged = g_byte_array_new();
    size_t size = g_bytes_get_size(bytes);

    g_assert_true(g_bytes_equal(opened, bytes));
    g_byte_array_append(forged, g_bytes_get_data(sealed, NULL), size % SC_SEAL_OVERHEAD_BYTES);
    g_byte_array_append(forged, g_bytes_get_data(bytes, NULL), size / SC_SEAL_OVERHEAD_BYTES);

    g_autoptr(GBytes) other = g_bytes_new(forged->data, forged->len);

    g_assert_null(sc_cipher_open(cipher, "label", other));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    g_autoptr(ScUrl) url = sc_url_parse(FUZZ_URL, NULL);
    g_autofree char *header = g_strndup((const char *)data, size);
    g_autoptr(ScResponse) response = sc_response_new(200, FUZZ_URL);
    g_autoptr(GPtrArray) jar = sc_jar_new();
    g_autoptr(GError) error = NULL;
    g_autoptr(ScCredentials) credentials = sc_cookie_file_parse(bytes, url->host, &error);

    sc_headers_add(response->headers, "set-cookie", header);
    sc_jar_receive(jar, response, FUZZ_NOW);
    open_sealed(bytes);
    g_bytes_unref(sc_mozlz4_decompress(bytes, MAX_DECOMPRESSED_BYTES, NULL));
    if (!fuzz_succeeded(credentials, error))
        return 0;

    g_autofree char *sent = sc_jar_header(credentials->cookies, url, FUZZ_NOW);

    g_assert_true(!sent || !strpbrk(sent, "\r\n"));
    return 0;
}
