#include "base/url.h"

#include <curl/curl.h>

#include "support.h"

static void test_parsing_keeps_bytes(void)
{
    static const char *const cases[][2] = {
        {"HTTP://A.test", "http://a.test/"},
        {"https://a.test:443/%2f/../%7e?q={q}&a=%2B+#top",
         "https://a.test/%2f/../%7e?q={q}&a=%2B+"},
        {"http://user:secret@a.test:8080?", "http://a.test:8080/?"},
        {"http://[::1]:3000/", "http://[::1]:3000/"},
        {"http://bücher.test/", "http://xn--bcher-kva.test/"},
        {"http://a.test\\@b.test/", "http://a.test/@b.test/"},
        {"http://a.test\\b\\c?d=\\", "http://a.test/b/c?d=\\"},
        {"http://a.test/a b/é\xff%zz%?%25%00 ", "http://a.test/a b/é\xff%zz%?%25%00 "},
        {"http://b%C3%BCcher.test:/", "http://xn--bcher-kva.test/"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScUrl) url = sc_url_parse(cases[i][0], NULL);
        g_autofree char *written = sc_url_to_string(url);

        g_assert_cmpstr(written, ==, cases[i][1]);
    }
}

static void test_refusals(void)
{
    static const char *const cases[][2] = {
        {"ftp://a.test/page", "must start with http"},
        {"a.test/page", "must start with http"},
        {"http:///page", "no valid host"},
        {"http://a b.test/", "no valid host"},
        {"http://a.test;b.test/", "no valid host"},
        {"http://a.test%2f.b.test/", "no valid host"},
        {"http://a.test%3a1/", "no valid host"},
        {"http://[fe80::1%25eth0]/", "no valid host"},
        {"http://a.test:0/", "port"},
        {"http://a.test:70000/", "port"},
        {"http://a.test/\r\nHost: b.test", "control character"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;

        g_assert_null(sc_url_parse(cases[i][0], &error));
        g_assert_error(error, SC_ERROR, SC_ERROR_INPUT);
        assert_contains(error->message, cases[i][1]);
    }
}

static void test_links(void)
{
    static const char *const cases[][2] = {
        {"", "http://a.test/b/c?q=1"},
        {"#f", "http://a.test/b/c?q=1#f"},
        {"?", "http://a.test/b/c?"},
        {" ../d e\n/é ", "http://a.test/d%20e/%C3%A9"},
        {"//b.test", "http://b.test/"},
        {"\\x?a=\\", "http://a.test/x?a=\\"},
        {"?a=%26b+c", "http://a.test/b/c?a=%26b+c"},
        {"/%7e%2f%25/100%?s=%3d%41%#%5f", "http://a.test/%7e%2f%25/100%?s=%3d%41%#%5f"},
        {"d/%2E%2e/.%2e/e%2e?/%2e", "http://a.test/e%2e?/%2e"},
        {"\\\\bücher.test\\d", "http://xn--bcher-kva.test/d"},
        {"mailto:x@a.test", "mailto:x@a.test"},
        {"//b.test;x", NULL},
        {"/d;x", "http://a.test/d;x"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *resolved = sc_url_resolve("http://a.test/b/c?q=1", cases[i][0]);

        g_assert_cmpstr(resolved, ==, cases[i][1]);
    }

    /* Versions of GLib differ on this one, but none may take d for a host. */
    g_autofree char *odd = sc_url_resolve("http://a.test/", "x:/.//d");

    g_assert_cmpstr(odd, !=, "x://d");
}

static void test_libcurl_sees_the_same_host(void)
{
    static const char *const cases[][2] = {
        {"http://a.test\\@b.test/", "a.test"}, {"http://a.test#@b.test/", "a.test"},
        {"http://a.test?@b.test/", "a.test"},  {"http://a@b;c@D.test/", "d.test"},
        {"http://%61.test/", "a.test"},        {"http://ａ。test/", "a.test"},
        {"http://0x7f.1/", "127.0.0.1"},       {"http://2130706433/", "127.0.0.1"},
        {"http://0177.0.0.01/", "127.0.0.1"},  {"http://１２７.0.0.1/", "127.0.0.1"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScUrl) url = sc_url_parse(cases[i][0], NULL);
        g_autofree char *sent = sc_url_to_string(url);
        CURLU *theirs = curl_url();
        char *host = NULL;

        g_assert_cmpstr(url->host, ==, cases[i][1]);
        g_assert_cmpint(curl_url_set(theirs, CURLUPART_URL, sent, 0), ==, CURLUE_OK);
        curl_url_get(theirs, CURLUPART_HOST, &host, 0);
        g_assert_cmpstr(host, ==, url->host);
        curl_free(host);
        curl_url_cleanup(theirs);
    }
}

static void test_international_host(void)
{
    g_autofree char *sendable = sc_url_encode_unsendable("http://BÜCHER.test:81/é?q=ü");

    g_assert_cmpstr(sendable, ==, "http://xn--bcher-kva.test:81/%C3%A9?q=%C3%BC");
}

static void test_percent_encoding(void)
{
    g_autofree char *encoded = sc_percent_encode("a b/é&!'()*~", -1);
    g_autoptr(GString) decoded = sc_form_decode("a+%00%zz%4", -1);
    g_autofree char *value = sc_form_value("a=1&b%5B%5D=x+y&b%5B%5D=z", -1, "b[]");

    g_assert_cmpstr(encoded, ==, "a%20b%2F%C3%A9%26!'()*~");
    g_assert_cmpmem(decoded->str, decoded->len, "a \0%zz%4", 8);
    g_assert_cmpstr(value, ==, "x y");
}

static void test_sites_and_hosts(void)
{
    g_assert_true(sc_url_same_site("https://a.example.co.uk/", "http://b.example.co.uk:81/"));
    g_assert_false(sc_url_same_site("https://a.co.uk/", "https://b.co.uk/"));
    g_assert_false(sc_url_same_site("http://127.0.0.1/", "http://127.1.0.1/"));
    g_assert_false(sc_url_same_origin("http://a.test/", "http://a.test:81/"));
    g_assert_true(sc_host_is_loopback("127.9.0.1"));
    g_assert_false(sc_host_is_loopback("127.0.0.1.example.test"));
}

static void test_percent_escapes(void)
{
    g_assert_cmpint(sc_percent_escape_byte("%c3x", -1), ==, 0xc3);
    g_assert_cmpint(sc_percent_escape_byte("%41", 2), ==, -1);
    g_assert_cmpint(sc_percent_escape_byte("%4", -1), ==, -1);
    g_assert_cmpuint(sc_percent_spelled_length("a+%62&c", "a b", true), ==, 5);
    g_assert_cmpuint(sc_percent_spelled_length("a+%62&c", "a b", false), ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/url/parsing", test_parsing_keeps_bytes);
    g_test_add_func("/url/refusals", test_refusals);
    g_test_add_func("/url/links", test_links);
    g_test_add_func("/url/percent-encoding", test_percent_encoding);
    g_test_add_func("/url/hosts", test_sites_and_hosts);
    g_test_add_func("/url/percent-escapes", test_percent_escapes);
    g_test_add_func("/url/libcurl", test_libcurl_sees_the_same_host);
    g_test_add_func("/url/international-host", test_international_host);
    return g_test_run();
}
