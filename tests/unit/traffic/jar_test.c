#include "traffic/jar.h"

#include "base/clock.h"
#include "support.h"

#define NOW ((gint64)1800000000000) /* 2027-01-15 */

static void receive(ScJar *jar, const char *url, const char *set_cookie)
{
    g_autoptr(ScResponse) response = sc_response_new(200, url);

    sc_headers_add(response->headers, "Set-Cookie", set_cookie);
    sc_jar_receive(jar, response, NOW);
}

static char *header_for(const ScJar *jar, const char *url, gint64 now)
{
    g_autoptr(ScUrl) parsed = sc_url_parse(url, NULL);

    return sc_jar_header(jar, parsed, now);
}

static void test_where_a_cookie_goes(void)
{
    static const struct {
        const char *from, *set_cookie, *to, *sent;
    } cases[] = {
        {"https://a.test/", "k=v", "https://a.test/x", "k=v"},
        {"https://a.test/", "k=v", "https://www.a.test/", NULL},
        {"https://www.a.test/", "k=v; Domain=.A.test", "https://api.a.test/", "k=v"},
        {"https://www.a.test/", "k=v; Domain=a.test", "https://nota.test/", NULL},
        {"https://a.test/", "k=v; Domain=b.test", "https://b.test/", NULL},
        {"https://a.co.uk/", "k=v; Domain=co.uk", "https://b.co.uk/", NULL},
        {"http://10.0.0.1/", "k=v; Domain=0.0.1", "http://10.0.0.1/", NULL},
        {"http://10.0.0.1/", "k=v; Domain=10.0.0.1", "http://10.0.0.1/", "k=v"},
        {"https://a.test/docs/page", "k=v", "https://a.test/docs", "k=v"},
        {"https://a.test/docs/page", "k=v", "https://a.test/docsmore", NULL},
        {"https://a.test/docs/page", "k=v; Path=/", "https://a.test/other", "k=v"},
        {"https://a.test/", "k=v; Secure", "http://a.test/", NULL},
        {"http://a.test/", "k=v; Secure", "https://a.test/", NULL},
        {"http://127.0.0.2/", "__Host-k=v; Secure; Path=/", "http://127.0.0.2/", "__Host-k=v"},
        {"https://a.test/", "__Host-k=v; Secure; Domain=a.test", "https://a.test/", NULL},
        {"https://a.test/", "__Secure-k=v", "https://a.test/", NULL},
        {"https://a.test/", "nameless", "https://a.test/", "nameless"},
        {"https://a.test/", " k = \"a=b\" ; HttpOnly", "https://a.test/", "k=\"a=b\""},
        {"https://a.test/", "=", "https://a.test/", NULL},
        {"https://a.test/", "", "https://a.test/", NULL},
        {"https://a.test/", "k=a\rb", "https://a.test/", NULL},
        {"https://a.test/", "k=v; Max-Age=0", "https://a.test/", NULL},
        {"https://a.test/", "k=v; Max-Age=soon", "https://a.test/", "k=v"},
        {"https://a.test/", "k=v; Max-Age=99999999999999999999", "https://a.test/", "k=v"},
        {"https://a.test/", "k=v; Expires=Thu, 01 Jan 1970 00:00:00 GMT", "https://a.test/", NULL},
        {"https://a.test/", "k=v; Max-Age=9; Expires=Thu, 01 Jan 1970 00:00:00 GMT",
         "https://a.test/", "k=v"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GPtrArray) jar = sc_jar_new();

        receive(jar, cases[i].from, cases[i].set_cookie);

        g_autofree char *sent = header_for(jar, cases[i].to, NOW);

        g_test_message("%s", cases[i].set_cookie);
        g_assert_cmpstr(sent, ==, cases[i].sent);
    }
}

static void test_order_and_expiry(void)
{
    g_autoptr(GPtrArray) jar = sc_jar_new();

    receive(jar, "https://a.test/", "old=1");
    receive(jar, "https://a.test/", "brief=2; Max-Age=60");
    receive(jar, "https://a.test/", "deep=3; Path=/docs");
    receive(jar, "https://a.test/", "old=4");

    g_autofree char *now = header_for(jar, "https://a.test/docs/", NOW);
    g_autofree char *later = header_for(jar, "https://a.test/docs/", NOW + SC_MINUTE_MS);

    g_assert_cmpstr(now, ==, "deep=3; old=4; brief=2");
    g_assert_cmpstr(later, ==, "deep=3; old=4");
}

static void test_references_reach_only_what_scripts_can_read(void)
{
    g_autoptr(GPtrArray) jar = sc_jar_new();
    g_autoptr(ScUrl) api = sc_url_parse("https://api.a.test/", NULL);
    g_autoptr(ScUrl) stranger = sc_url_parse("https://b.test/", NULL);

    receive(jar, "https://www.a.test/", "csrf=1");
    receive(jar, "https://www.a.test/", "sid=2; HttpOnly");

    g_assert_cmpstr(sc_jar_find(jar, "csrf", api, NOW)->value, ==, "1");
    g_assert_null(sc_jar_find(jar, "sid", api, NOW));
    g_assert_null(sc_jar_find(jar, "csrf", stranger, NOW));
}

static void test_changes_merge_into_another_jar(void)
{
    g_autoptr(GPtrArray) before = sc_jar_new();

    receive(before, "https://a.test/", "gone=1");
    receive(before, "https://a.test/", "same=1");
    receive(before, "https://a.test/", "changed=1");

    g_autoptr(GPtrArray) after = sc_jar_copy(before);
    g_autoptr(GPtrArray) other = sc_jar_copy(before);

    g_ptr_array_remove_index(after, 0);
    receive(after, "https://a.test/", "changed=2");
    receive(other, "https://a.test/", "same=newer");

    g_autoptr(GPtrArray) changes = sc_jar_changes(before, after);

    for (guint i = 0; i < changes->len; i++)
        sc_jar_put(other, changes->pdata[i]);

    g_autofree char *sent = header_for(other, "https://a.test/", NOW);

    g_assert_cmpstr(sent, ==, "same=newer; changed=2");
}

static void test_the_oldest_goes_past_a_limit(void)
{
    g_autoptr(GPtrArray) jar = sc_jar_new();

    for (int i = 0; i <= 180; i++) {
        g_autofree char *cookie = g_strdup_printf("k%d=v", i);

        receive(jar, "https://a.test/", cookie);
    }
    g_assert_null(sc_cookies_find(jar, "k0"));
    g_assert_nonnull(sc_cookies_find(jar, "k1"));

    while (sc_cookies_find(jar, "k1")) {
        g_autofree char *url = g_strdup_printf("https://host%u.test/", jar->len);

        receive(jar, url, "other=v");
    }
    g_assert_cmpuint(jar->len, ==, 3300);
}

static void test_json_keeps_every_attribute(void)
{
    g_autoptr(GPtrArray) jar = sc_jar_new();
    g_autoptr(GPtrArray) again = sc_jar_new();
    g_autoptr(ScJson) list = sc_json_new_array();

    receive(jar, "https://www.a.test/",
            "k=v; Domain=a.test; Path=/p; Max-Age=5; Secure; HttpOnly; SameSite=lax");
    ((ScCookie *)jar->pdata[0])->expires++;

    g_autoptr(ScJson) json = sc_cookie_to_json(jar->pdata[0]);

    sc_json_append(list, json);
    sc_jar_put_json(again, list);

    g_autoptr(ScJson) json_again = sc_cookie_to_json(again->pdata[0]);

    assert_json(json_again, "{'name':'k','value':'v','domain':'.a.test','path':'/p',"
                            "'expires':1800000005.001,'httpOnly':true,'secure':true,"
                            "'sameSite':'Lax'}");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/jar/where-a-cookie-goes", test_where_a_cookie_goes);
    g_test_add_func("/jar/order-and-expiry", test_order_and_expiry);
    g_test_add_func("/jar/references", test_references_reach_only_what_scripts_can_read);
    g_test_add_func("/jar/changes", test_changes_merge_into_another_jar);
    g_test_add_func("/jar/limits", test_the_oldest_goes_past_a_limit);
    g_test_add_func("/jar/json", test_json_keeps_every_attribute);
    return g_test_run();
}
