#include "policy/redact.h"

#include <string.h>

#include "base/text.h"
#include "policy/names.h"
#include "support.h"

#define SECRET "k9/Qz+7w\"x&Lm%41Tt=="
#define ORIGIN "https://shop.test"

static ScRedactor *redactor_of_cookie(const char *name, const char *value)
{
    g_autoptr(ScCredentials) credentials = sc_credentials_new();
    g_autoptr(ScCookie) cookie = sc_cookie_new(name, value, "www.the-shop.example");

    sc_jar_put(credentials->cookies, cookie);
    return sc_redactor_new(credentials);
}

enum {
    PERCENT,
    JSON,
    HTML,
    BASE64,
    BASE64_URL,
    ENCODINGS
};

static char *encode(const char *text, int encoding)
{
    GString *escaped = NULL;

    switch (encoding) {
    case PERCENT:
        return sc_percent_encode(text, -1);
    case JSON:
        sc_json_write_escaped(escaped = g_string_new(NULL), text, -1);
        g_string_replace(escaped, "/", "\\/", 0);
        return g_string_free(escaped, FALSE);
    case HTML:
        return g_markup_escape_text(text, -1);
    case BASE64:
        return g_base64_encode((const guchar *)text, strlen(text));
    default:
        return g_strdelimit(g_strdelimit(encode(text, BASE64), "+", '-'), "/", '_');
    }
}

static void check_layers(const ScRedactor *redactor, const char *text, int layers)
{
    g_autofree char *message = g_strconcat("before ", text, " after", NULL);
    g_autofree char *redacted = sc_redact(redactor, message);

    g_assert_cmpstr(sc_redactor_find(redactor, message, -1), ==, "cookie:sid");
    g_assert_null(sc_redactor_find(redactor, redacted, -1));
    g_assert_true(g_pattern_match_simple("before *" SC_REDACTED "* after", redacted));
    for (int encoding = 0; layers > 0 && encoding < ENCODINGS; encoding++) {
        for (int offset = 0; offset < 3; offset++) {
            g_autofree char *shifted = g_strdup_printf("%.*s%s.", offset, "ab", text);
            g_autofree char *encoded = encode(shifted, encoding);

            check_layers(redactor, encoded, layers - 1);
        }
    }
}

static void test_any_three_layers(void)
{
    g_autoptr(ScRedactor) redactor = redactor_of_cookie("sid", SECRET);

    check_layers(redactor, SECRET, 3);
}

static void test_what_is_left(void)
{
    static const char *const cases[][2] = {
        {"a " SECRET " b " SECRET, "a [redacted] b [redacted]"},
        {"said \"k9/Qz…\"", "said \"[redacted]…\""},
        {"k9%2FQz%2…", "[redacted]%2…"},
        {"cut at k9/Qz+7w\"", "cut at [redacted]"},
        {"k9/Qz is no secret", "k9/Qz is no secret"},
    };
    g_autoptr(ScRedactor) redactor = redactor_of_cookie("sid", SECRET);

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *redacted = sc_redact(redactor, cases[i][0]);

        g_assert_cmpstr(redacted, ==, cases[i][1]);
    }
}

static void test_settings_are_not_secrets(void)
{
    static const struct {
        const char *name, *value, *text;
        bool secret;
    } cases[] = {
        {"session", "abcdef", "abcdef", true},
        {"x", "a1b2c3d4", "a1b2c3d4", true},
        {"x", "longbutonlyletters", "longbutonlyletters", true},
        {"x", "\"a1b2c3d4\"", "a1b2c3d4", true},
        {"x", "%7B%22user%22%3A%7B%22token%22%3A%22abcdefg%22%7D%7D", "abcdefg", true},
        {"x", "{\"token\":\"abcdefg\",\"last\":\"/s?q=%22a%22\"}", "abcdefg", true},
        {"x", "j%3A%7B%22token%22%3A%22abcdefg%22%7D", "abcdefg", true},
        {"x", "user=7&token=a81Bc29dE7f0Gh3i", "a81Bc29dE7f0Gh3i", true},
        {"back", ORIGIN "/in#access_token=a81Bc29dE7f0Gh3i", "a81Bc29dE7f0Gh3i", true},
        {"back", ORIGIN "/in?item=a81Bc29dE7f0Gh3i", "a81Bc29dE7f0Gh3i", false},
        {"password", "horse🐎1", "horse\\ud83d\\udc0e1", true},
        {"x", "{\"sortKey\":\"created\"}", "created", false},
        {"last", "badger", "badger", false},
        {"last", "Heron%20survey%2001", "Heron survey 01", false},
        {"back", "%2Falice%2Ffield-notes%2F12", "/alice/field-notes/12", false},
        {"auth_origin", ORIGIN, ORIGIN, false},
        {"host", "www.the-shop.example", "www.the-shop.example", false},
        {"seen", "2026-01-02T03:04:05Z", "2026-01-02T03:04:05Z", false},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScRedactor) redactor = redactor_of_cookie(cases[i].name, cases[i].value);

        g_test_message("%s", cases[i].value);
        g_assert_cmpint(sc_redactor_find(redactor, cases[i].text, -1) != NULL, ==, cases[i].secret);
    }
}

static void test_tokens_and_passwords(void)
{
    g_autoptr(ScCredentials) credentials = sc_credentials_new();

    sc_credentials_put(credentials, SC_SECRET_VALUE, ORIGIN, "authorization", "Bearer tok3n-abc");
    sc_credentials_put(credentials, SC_SECRET_BASIC, ORIGIN, "alice", "horse");

    g_autoptr(ScRedactor) redactor = sc_redactor_new(credentials);
    g_autofree char *labelled =
        sc_redact_to_labels(redactor, "?t=tok3n-abc Basic YWxpY2U6aG9yc2U=");
    g_autofree char *url =
        sc_redact_url(redactor, "https://a:b@a.test/tok3n-abc?q=1&api_key=z#token=y");
    g_autoptr(ScJson) json = test_json("{'a':[1,{'b':'x tok3n-abc'}]}");
    g_autoptr(ScJson) redacted = sc_redact_json(redactor, json);
    g_autoptr(GError) error = NULL;

    g_assert_cmpstr(labelled, ==, "?t=[session:authorization] Basic [password]=");
    g_assert_cmpstr(url, ==, "https://a.test/[redacted]?q=1&api_key=[redacted]#token=[redacted]");
    assert_json(redacted, "{'a':[1,{'b':'x [redacted]'}]}");
    g_assert_false(sc_redactor_check(redactor, json, &error));
    g_assert_cmpstr(error->message, ==, "a[1].b holds the live value of session:authorization");
}

static void test_names(void)
{
    g_assert_true(sc_name_suggests_secret("x-algolia-api-key"));
    g_assert_true(sc_name_suggests_secret("wpEditToken"));
    g_assert_true(sc_name_suggests_secret("PHPSESSID"));
    g_assert_true(sc_name_suggests_secret("newpassword"));
    g_assert_true(sc_name_suggests_secret("sesskey"));
    g_assert_false(sc_name_suggests_secret("author"));
    g_assert_false(sc_name_suggests_secret("keyword"));
    g_assert_false(sc_name_suggests_secret("sidebar"));
    g_assert_true(sc_is_credential_header("X-CSRF-Token"));
    g_assert_true(sc_is_credential_field("_csrf", "12345678"));
    g_assert_false(sc_is_credential_field("token", "word"));
    g_assert_true(sc_looks_random("a81Bc29dE7f0Gh3i"));
    g_assert_false(sc_looks_random("aaaaaaaaaaaaaaa1"));
    g_assert_nonnull(sc_known_key_kind("x=AKIA"
                                       "ABCDEFGHIJKLMNOP"));
    g_assert_null(sc_known_key_kind("a-task-about-nothing-in-particular-1"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/redact/any-three-layers", test_any_three_layers);
    g_test_add_func("/redact/what-is-left", test_what_is_left);
    g_test_add_func("/redact/settings-are-not-secrets", test_settings_are_not_secrets);
    g_test_add_func("/redact/tokens-and-passwords", test_tokens_and_passwords);
    g_test_add_func("/redact/names", test_names);
    return g_test_run();
}
