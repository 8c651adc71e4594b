/* The browsers' own formats. The encrypted values were made with the openssl command. */
#include "base/bytes.h"
#include "session/keyring.h"
#include "session/mozlz4.h"

#define MACOS_WITH_HOST "djEw6pUIfmA5Xcz/oHFf09Zpc1+tFcKdCEPOZ2NLSA6HHAs/4C6RaZsC0DmY9PTEKUHs"
#define LINUX_WITHOUT_HOST "djEwpoiIp4ZdMJV7xtM+Fo9jFA=="
#define LINUX_EMPTY_PASSWORD "djEwLMBglTkMN7XJh71XYhOtJg=="

static void assert_decrypts(const char *encoded, const char *password, int iterations,
                            const char *host, const char *expected)
{
    g_autoptr(GBytes) encrypted = sc_base64_decode(encoded, -1);
    g_autofree char *value = sc_cookie_decrypt(encrypted, password, iterations, host);

    g_assert_cmpstr(value, ==, expected);
}

static void test_decryption(void)
{
    assert_decrypts(MACOS_WITH_HOST, "keychain password", 1003, ".shop.test", "the value");
    assert_decrypts(MACOS_WITH_HOST, "keychain password", 1003, ".bank.test", NULL);
    assert_decrypts(MACOS_WITH_HOST, "keychain password", 1003, NULL, NULL);
    assert_decrypts(LINUX_WITHOUT_HOST, "peanuts", 1, NULL, "the value");
    assert_decrypts(LINUX_EMPTY_PASSWORD, "", 1, NULL, "the value");
    assert_decrypts("djEw", "peanuts", 1, NULL, NULL);
}

/* Enough of them that some leave good padding. */
static void test_wrong_keys_give_no_garbage(void)
{
    for (int i = 0; i < 2000; i++) {
        g_autofree char *password = g_strdup_printf("wrong %d", i);

        assert_decrypts(LINUX_WITHOUT_HOST, password, 1, NULL, NULL);
    }
}

/* "ab", then 20 bytes from 2 back, then the plain bytes with which every block ends. */
static const char packed[] = "mozLz40\0"
                             "\x23\0\0\0"
                             "\x2f"
                             "ab"
                             "\x02\0\x01"
                             "\xd0"
                             "!the last one";

static void test_session_file(void)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(packed, sizeof packed - 1);
    g_autoptr(GBytes) text = sc_mozlz4_decompress(bytes, 100, NULL);
    g_autoptr(GBytes) expected = sc_bytes_from_text("ababababababababababab!the last one");

    g_assert_true(g_bytes_equal(text, expected));
    g_assert_null(sc_mozlz4_decompress(bytes, 34, NULL));
}

static void test_cut_session_file(void)
{
    for (size_t length = 0; length < sizeof packed - 1; length++) {
        g_autoptr(GBytes) bytes = g_bytes_new(packed, length);

        g_assert_null(sc_mozlz4_decompress(bytes, 100, NULL));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/formats/decryption", test_decryption);
    g_test_add_func("/formats/wrong-keys", test_wrong_keys_give_no_garbage);
    g_test_add_func("/formats/session-file", test_session_file);
    g_test_add_func("/formats/cut-session-file", test_cut_session_file);
    return g_test_run();
}
