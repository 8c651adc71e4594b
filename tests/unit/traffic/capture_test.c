#include "traffic/capture.h"

#include "base/bytes.h"
#include "support.h"

static const char binary[] = "a\0\xff\nb";

/* A POST that is redirected, with an unrelated request between the two hops. */
static ScCapture *sample_capture(void)
{
    ScCapture *capture = sc_capture_new(SC_CAPTURE_HAR, "https://a.test/", 1000);
    g_autoptr(ScRequest) post = sc_request_new("POST", "https://a.test/form");
    g_autoptr(ScRequest) get = sc_request_new("GET", "https://a.test/done");
    g_autoptr(ScCookie) cookie = sc_cookie_new("sid", "1", "a.test");

    post->body = g_bytes_new_static(binary, sizeof binary);
    sc_headers_add(post->headers, "x-twice", "1");
    sc_headers_add(post->headers, "x-twice", "2");
    sc_capture_add(capture, SC_RESOURCE_FETCH, post, 1001)->response =
        sc_response_new(302, post->url);
    sc_capture_add(capture, SC_RESOURCE_BEACON, get, 1002)->stopped = true;

    ScExchange *last = sc_capture_add(capture, SC_RESOURCE_FETCH, get, 1003);

    last->redirected_from = 1;
    last->failure = g_strdup("reset");
    capture->rendered_html = sc_bytes_from_text("<p>é</p>");
    capture->charset = g_strdup("Shift_JIS");
    capture->unsettled = last->background = true;
    sc_json_set_string(capture->examples, "q", "otter");
    sc_jar_put(capture->credentials->cookies, cookie);
    sc_credentials_put(capture->credentials, SC_SECRET_BASIC, "https://a.test", "alice", "pw");
    return capture;
}

static void test_hops(void)
{
    g_autoptr(ScCapture) capture = sample_capture();

    g_assert_cmpint(sc_capture_last_hop(capture, sc_capture_find(capture, 1))->id, ==, 3);
    g_assert_cmpint(sc_capture_first_hop(capture, sc_capture_find(capture, 3))->id, ==, 1);
    g_assert_cmpint(sc_capture_last_hop(capture, sc_capture_find(capture, 2))->id, ==, 2);
    g_assert_null(sc_capture_find(capture, 4));
}

static void test_survives_the_disk(void)
{
    g_autoptr(ScCapture) capture = sample_capture();
    g_autoptr(GBytes) bytes = test_join(sc_capture_serialize(capture));
    g_autoptr(ScCapture) read = sc_capture_deserialize(bytes, NULL);
    g_autoptr(GBytes) again = test_join(sc_capture_serialize(read));
    const ScRequest *post = sc_capture_find(read, 1)->request;

    g_assert_true(g_bytes_equal(bytes, again));
    g_assert_cmpmem(g_bytes_get_data(post->body, NULL), g_bytes_get_size(post->body), binary,
                    sizeof binary);
    g_assert_cmpstr(read->charset, ==, "Shift_JIS");
    g_assert_true(read->unsettled && sc_capture_find(read, 3)->background);
    g_assert_cmpuint(post->headers->len, ==, 2);
    g_assert_null(sc_capture_find(read, 3)->request->body);
    g_assert_null(sc_capture_find(read, 3)->response);
    g_assert_cmpstr(
        sc_credentials_find(read->credentials, SC_SECRET_BASIC, "https://a.test", NULL)->value, ==,
        "pw");
}

static void test_a_cut_file_is_refused(void)
{
    g_autoptr(ScCapture) capture = sample_capture();
    g_autoptr(GBytes) bytes = test_join(sc_capture_serialize(capture));

    for (size_t length = 0; length < g_bytes_get_size(bytes); length++) {
        g_autoptr(GBytes) cut = g_bytes_new_from_bytes(bytes, 0, length);
        g_autoptr(GError) error = NULL;

        g_assert_null(sc_capture_deserialize(cut, &error));
        g_assert_error(error, SC_ERROR, SC_ERROR_STORE);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/capture/hops", test_hops);
    g_test_add_func("/capture/survives-the-disk", test_survives_the_disk);
    g_test_add_func("/capture/cut-file", test_a_cut_file_is_refused);
    return g_test_run();
}
