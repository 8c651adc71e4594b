#include "http/redirect.h"

#include "base/bytes.h"
#include "base/text.h"
#include "support.h"

#define SECRET "Zk93hfQ0aa81LmXv7Tq2"

static ScRequest *follow(const char *method, const char *body, int status, const char *location,
                         GError **error)
{
    g_autoptr(ScRequest) request = sc_request_new(method, "http://a.test/from");
    g_autoptr(ScResponse) response = sc_response_new(status, request->url);
    g_autoptr(ScRedactor) secrets = sc_redactor_new(NULL);

    sc_redactor_add(secrets, "cookie:sid", SECRET);
    request->body = sc_bytes_from_text(body);
    sc_headers_add(request->headers, "content-type", "text/plain");
    sc_headers_add(request->headers, "authorization", "Bearer 1");
    sc_headers_add(request->headers, "x-api-key", "1");
    sc_headers_add(request->headers, "referer", "http://a.test/?s=" SECRET);
    sc_headers_add(response->headers, "location", location);
    return sc_redirect_follow(request, response, secrets, error);
}

static void test_methods_change_as_in_a_browser(void)
{
    static const struct {
        const char *method;
        int status;
        const char *then;
    } cases[] = {{"POST", 301, "GET"},  {"POST", 302, "GET"},  {"POST", 303, "GET"},
                 {"POST", 307, "POST"}, {"POST", 308, "POST"}, {"PUT", 302, "PUT"},
                 {"PUT", 303, "GET"}};

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScRequest) next = follow(cases[i].method, "b", cases[i].status, "/to#x", NULL);
        bool is_get = sc_text_equal(cases[i].then, "GET");

        g_assert_cmpstr(next->method, ==, cases[i].then);
        g_assert_cmpstr(next->url, ==, "http://a.test/to");
        g_assert_true(!next->body == is_get);
        g_assert_true(!sc_headers_get(next->headers, "content-type") == is_get);
    }
}

static void test_credentials_stay_with_their_origin(void)
{
    static const struct {
        const char *location;
        guint headers_left;
    } cases[] = {{"/to", 4},
                 {"https://a.test/to", 4},
                 {"http://a.test:8080/to", 1},
                 {"http://www.a.test/to", 1},
                 {"http://b.test\\@a.test/", 1}};

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScRequest) next = follow("POST", "b", 307, cases[i].location, NULL);

        g_assert_cmpuint(next->headers->len, ==, cases[i].headers_left);
    }
}

static void test_a_body_with_a_secret_does_not_leave(void)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(ScRequest) dropped = follow("POST", "t=" SECRET, 303, "http://b.test/", NULL);

    g_assert_null(dropped->body);
    g_assert_null(follow("POST", "t=" SECRET, 307, "http://b.test/", &error));
    g_assert_error(error, SC_ERROR, SC_ERROR_FORBIDDEN);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/redirect/methods", test_methods_change_as_in_a_browser);
    g_test_add_func("/redirect/credentials", test_credentials_stay_with_their_origin);
    g_test_add_func("/redirect/body", test_a_body_with_a_secret_does_not_leave);
    return g_test_run();
}
