#include "session/cookie_file.h"

#include <string.h>

#include "base/bytes.h"
#include "support.h"

#define LASTING                                                                               \
    "{'name':'sid','value':'a=b c','domain':'.shop.test','path':'/app','expires':1900000000," \
    "'httpOnly':true,'secure':true}"
#define PLAIN                                                                                    \
    "{'name':'sid','value':'abc','domain':'shop.test','path':'/','expires':-1,'httpOnly':false," \
    "'secure':false}"

static ScCredentials *parse(const char *text, GError **error)
{
    g_autofree char *quoted = g_strdelimit(g_strdup(text), "'", '"');
    g_autoptr(GBytes) bytes = sc_bytes_from_text(quoted);

    return sc_cookie_file_parse(bytes, "shop.test", error);
}

static void test_forms(void)
{
    static const struct {
        const char *text, *cookie;
    } cases[] = {
        {"#HttpOnly_.shop.test\tTRUE\t/app\tTRUE\t1900000000\tsid\ta=b c\n", LASTING},
        {"\xef\xbb\xbf# "
         "Netscape\r\n\r\n#HttpOnly_Shop.Test\ttrue\t/app\ttrue\t1900000000000\tsid\ta=b c\r\n",
         LASTING},
        {"#HttpOnly_.shop.test  TRUE  /app  TRUE  1900000000  sid  a=b c", LASTING},
        {"[{'name':'sid','value':'a=b c','domain':'shop.test','hostOnly':false,'path':'/app',"
         "'expirationDate':1900000000,'httpOnly':true,'secure':true,'sameSite':'unspecified'}]",
         LASTING},
        {"{'cookies':[{'Name':'sid','Value':'a=b c','Domain':'.shop.test','Path':'/app',"
         "'Expires':'2030-03-17T17:46:40Z','HttpOnly':true,'Secure':true}]}",
         LASTING},
        {"[{'Host raw':'https://.shop.test/','Name raw':'sid','Content raw':'a=b c','Path "
         "raw':'/app',"
         "'Expires raw':'1900000000','Send for raw':'true','HTTP only raw':'true'}]",
         LASTING},
        {"shop.test\tFALSE\t/\tFALSE\t0\tsid\tabc\r", PLAIN},
        {"shop.test\tFALSE\t/\tFALSE\t\tsid\tabc\t\n", PLAIN},
        {"[{'name':'sid','value':'abc','url':'https://shop.test/a'}]", PLAIN},
        {"{'name':'sid','value':'abc','domain':'.shop.test','hostOnly':true,'expires':5,'session':"
         "true}",
         PLAIN},
        {"[{'name':' sid ','value':'abc ','domain':'shop.test'}]", PLAIN},
        {"Cookie: sid=abc;\n", PLAIN},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(ScCredentials) credentials = parse(cases[i].text, &error);

        g_assert_no_error(error);
        g_assert_cmpuint(credentials->cookies->len, ==, 1);

        g_autoptr(ScJson) cookie = sc_cookie_to_json(credentials->cookies->pdata[0]);

        assert_json(cookie, cases[i].cookie);
    }
}

static void test_empty_value(void)
{
    g_autoptr(ScCredentials) credentials = parse("shop.test\tFALSE\t/\tFALSE\t0\tflag\t\n", NULL);
    const ScCookie *cookie = credentials->cookies->pdata[0];

    g_assert_cmpstr(cookie->name, ==, "flag");
    g_assert_cmpstr(cookie->value, ==, "");
}

static void test_storage_state(void)
{
    g_autoptr(ScCredentials) credentials =
        parse("{'cookies':[],'origins':[{'origin':'https://shop.test',"
              "'localStorage':[{'name':'token','value':'abc'}]}]}",
              NULL);
    const ScSecret *secret =
        sc_credentials_find(credentials, SC_SECRET_LOCAL_STORAGE, "https://shop.test", "token");

    g_assert_cmpstr(secret->value, ==, "abc");
}

static void test_faults(void)
{
    static const struct {
        const char *text, *cause;
    } cases[] = {
        {"# one\nshop.test\tsid\tSECRET\n", "line 2: a cookies.txt line has seven columns"},
        {"shop.test\tFALSE\t/\tFALSE\tsoon\tsid\tSECRET", "line 1: the cookie's expiry"},
        {"shop.test\tFALSE\t/\tFALSE\t0\tsid\tSECRET; admin=1", "semicolon"},
        {"[{'name':'sid','value':SECRET}]", "line 1, column 24"},
        {"[{'name':'a','value':'b','domain':'c'},{'value':'SECRET'}]", "cookie 2: a cookie needs"},
        {"[{'name':'sid','value':'SECRET\\r\\nHost: a','domain':'c'}]", "line break"},
        {"{'log':{}}", "no list of cookies"},
        {"SECRET\xff\xfe", "not a text file"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;

        g_assert_null(parse(cases[i].text, &error));
        g_assert_error(error, SC_ERROR, SC_ERROR_INPUT);
        assert_contains(error->message, cases[i].cause);
        g_assert_null(strstr(error->message, "SECRET"));
    }
}

static void test_too_many_cookies(void)
{
    g_autoptr(GString) header = g_string_new(NULL);
    g_autoptr(GError) error = NULL;

    for (int i = 0; i < SC_MAX_CREDENTIALS; i++)
        g_string_append_printf(header, "k%d=v; ", i);

    g_autoptr(ScCredentials) at_limit = parse(header->str, NULL);

    g_assert_cmpuint(at_limit->cookies->len, ==, SC_MAX_CREDENTIALS);
    g_assert_null(parse(g_string_append(header, "last=v")->str, &error));
    assert_contains(error->message, "more than 5000 cookies");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cookie-file/forms", test_forms);
    g_test_add_func("/cookie-file/empty-value", test_empty_value);
    g_test_add_func("/cookie-file/storage-state", test_storage_state);
    g_test_add_func("/cookie-file/faults", test_faults);
    g_test_add_func("/cookie-file/too-many", test_too_many_cookies);
    return g_test_run();
}
