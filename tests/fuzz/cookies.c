/* Input: an exported cookie file, a Set-Cookie value, or Firefox's compressed session file. */
#include "fuzz.h"
#include "session/cookie_file.h"
#include "session/mozlz4.h"

#define MAX_DECOMPRESSED_BYTES 65536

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
    g_bytes_unref(sc_mozlz4_decompress(bytes, MAX_DECOMPRESSED_BYTES, NULL));
    if (!fuzz_succeeded(credentials, error))
        return 0;

    g_autofree char *sent = sc_jar_header(credentials->cookies, url, FUZZ_NOW);

    g_assert_true(!sent || !strpbrk(sent, "\r\n"));
    return 0;
}
