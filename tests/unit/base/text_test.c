#include "base/bytes.h"
#include "base/shell.h"
#include "base/spelling.h"
#include "base/text.h"

#include <string.h>

#include "base/charset.h"
#include "base/clock.h"
#include "support.h"

/* Frees `actual`. */
static void assert_made(char *actual, const char *expected)
{
    g_assert_cmpstr(actual, ==, expected);
    g_free(actual);
}

static void test_tidying(void)
{
    assert_made(sc_text_collapse("\n a\xc2\xa0 b\xff\t", -1), "a b\xff");
    assert_made(sc_text_shorten("ééééé", -1, 3), "éé…");
    assert_made(sc_text_shorten("ééé", -1, 3), "ééé");
    assert_made(sc_shell_word("q=a"), "q=a");
    assert_made(sc_shell_word("it's $x"), "'it'\\''s $x'");
    g_assert_true(sc_text_contains_folded("Le CAFE\xcc\x81", "café"));
}

static void test_did_you_mean(void)
{
    static const char *const names[] = {"trigger", "example", "example2", "q", NULL};

    assert_made(sc_did_you_mean("tirgger", names), "; did you mean \"trigger\"?");
    assert_made(sc_did_you_mean("query", names), "; did you mean \"q\"?");
    assert_made(sc_did_you_mean("banana", names), "");
    assert_made(sc_did_you_mean("z", names), "");
    assert_made(sc_did_you_mean("t", names), "");
    assert_made(sc_did_you_mean("trig", names), "; did you mean \"trigger\"?");
}

static void test_base64(void)
{
    static const char *const refused[] = {"a", "ab=", "a b=", "ab=c", "===="};
    g_autoptr(GBytes) decoded = sc_base64_decode("-_8", -1);

    g_assert_cmpmem(g_bytes_get_data(decoded, NULL), g_bytes_get_size(decoded), "\xfb\xff", 2);
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
        g_assert_null(sc_base64_decode(refused[i], -1));
}

static void test_charsets(void)
{
    static const char *const cases[][3] = {
        {" ISO-8859-1", "\x80\xe9\x81!", "€é\xef\xbf\xbd!"},
        {"x-sjis", "\x93\xfa\x96\x7b\x93", "日本\xef\xbf\xbd"},
        {"gb2312", "\xd6\xd0", "中"},
        {"windows-1255", "\xe0\xe1", "\xd7\x90\xd7\x91"},
        {"latin1", "\xef\xbb\xbfé", "é"},
        {NULL, "\xff\xfe\x2d\x4e", "中"},
        {"utf-7", "+AGE-\xff", "+AGE-\xef\xbf\xbd"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GBytes) bytes = sc_bytes_from_text(cases[i][1]);
        g_autoptr(GBytes) decoded = sc_charset_decode(bytes, cases[i][0]);

        g_assert_cmpmem(g_bytes_get_data(decoded, NULL), g_bytes_get_size(decoded), cases[i][2],
                        strlen(cases[i][2]));
    }
}

static void test_dates(void)
{
    gint64 time = 0;

    g_assert_true(sc_clock_from_iso("2026-01-31T10:30:00.123+01:00", &time));
    assert_made(sc_clock_to_iso(time), "2026-01-31T09:30:00.123Z");
    g_assert_true(sc_clock_from_http("Sat, 31-Jan-26 09:30:00 GMT", &time));
    assert_made(sc_clock_to_iso(time), "2026-01-31T09:30:00.000Z");
    g_assert_false(sc_clock_from_http("soon", &time));
}

static void test_words(void)
{
    GString *command = g_string_new(NULL);

    sc_shell_append(command, "--pick", "a b");
    sc_shell_append(command, "--where", NULL);
    sc_shell_append(command, NULL, "c");
    assert_made(g_string_free(command, FALSE), "--pick 'a b' c");
    g_assert_true(sc_text_has_word("paged, bad PAGE.", "page"));
    g_assert_false(sc_text_has_word("paged", "page"));
    g_assert_false(sc_text_has_word("a, b", ""));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/text/tidying", test_tidying);
    g_test_add_func("/text/did-you-mean", test_did_you_mean);
    g_test_add_func("/text/base64", test_base64);
    g_test_add_func("/text/charsets", test_charsets);
    g_test_add_func("/text/dates", test_dates);
    g_test_add_func("/text/words", test_words);
    return g_test_run();
}
