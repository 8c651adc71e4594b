/* The readers of cURL commands and HAR files, and the writer of cURL commands. */
#include <string.h>

#include "base/bytes.h"
#include "support.h"
#include "traffic/curl.h"
#include "traffic/har.h"

#define NOW ((gint64)1790000000000)
#define FORM "|content-type: application/x-www-form-urlencoded|"

/* METHOD URL|name: value|...|body */
static char *describe(const ScRequest *request)
{
    GString *text = g_string_new(NULL);
    size_t length;
    const char *body = sc_bytes_data(request->body, &length);

    g_string_printf(text, "%s %s|", request->method, request->url);
    for (guint i = 0; i < request->headers->len; i++) {
        const ScHeader *header = request->headers->pdata[i];

        g_string_append_printf(text, "%s: %s|", header->name, header->value);
    }
    return g_string_free(g_string_append_len(text, body, (gssize)length), FALSE);
}

static void assert_request(const ScCapture *capture, int id, const char *expected)
{
    g_autofree char *described = describe(sc_capture_find(capture, id)->request);

    g_assert_cmpstr(described, ==, expected);
}

static void test_commands(void)
{
    static const char *const cases[][2] = {
        {"$ curl a.test/?x=1&y=2 -sSL | jq .", "GET http://a.test/?x=1&y=2|"},
        {"# note\r\ncurl 'http://a.test/\\[1\\]#f' \\ \r\n\r\n -H 'A:  b ' -H 'C;' -H 'D:'",
         "GET http://a.test/[1]|a: b|c: |"},
        {"curl http://a.test --data-raw $'a\\u0021\\r\\n\\'\\x41\\101\\ud83d\\ude00'",
         "POST http://a.test/" FORM "a!\r\n'AA😀"},
        {"curl \"http://a.test\" -XPUT -d \"a=\\\"\\$1\" -d'b='\\''c'",
         "PUT http://a.test/" FORM "a=\"$1&b='c"},
        {"curl -G http://a.test/?a --data-urlencode 'q=b c&d'",
         "GET http://a.test/?a&q=b%20c%26d|"},
        {"curl http://a.test -H 'Content-Type: multipart/form-data; boundary=B' -F 'a=\"b\"'",
         "POST http://a.test/|content-type: multipart/form-data; boundary=B|"
         "--B\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\nb\r\n--B--\r\n"},
        {"curl --url http://al:p%40@a.test --json '{}'",
         "POST http://a.test/|authorization: Basic YWw6cEA=|content-type: application/json|"
         "accept: application/json|{}"},
        {"curl ^\"http://a.test/?a=1^&b=^%^20^\" ^\r\n  -H ^\"x: ^\\^\"y^\\^\"^\" ^\r\n"
         "  --data-raw ^\"^{^\\^\"a^\\^\":^\\^\"^\\^\\n^\\^\"^}^\r\n\r\nz^\"",
         "POST http://a.test/?a=1&b=%20|x: \"y\"" FORM "{\"a\":\"\\n\"}\nz"},
        {"curl.exe \"http://a.test/?a&b\" -b \"c=$d\"", "GET http://a.test/?a&b|cookie: c=$d|"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(ScCapture) capture = sc_curl_read(cases[i][0], NOW, &error);

        g_assert_no_error(error);
        g_assert_true(sc_curl_recognise(cases[i][0]));
        assert_request(capture, 1, cases[i][1]);
    }
}

static void test_refused_commands(void)
{
    static const char *const cases[][2] = {
        {"curl http://a.test -d @order.json", "-d: it names a file"},
        {"curl http://a.test -F 'a=<note.txt'", "names a file"},
        {"curl http://a.test -F 'a={};type=application/json'", "a field's own type"},
        {"curl http://a.test -b jar.txt", "names a file"},
        {"curl http://a.test \\\n -H \"a: $(date)\"", "line 2, column 9: a variable"},
        {"curl http://a.test -H `date`", "a variable"},
        {"curl http://a.test -H $'a: b\\r\\nc: d'", "not a header"},
        {"curl ‘http://a.test’", "typographic quote"},
        {"curl ^\"http://a.test", "never closed"},
        {"curl http://a.test -H", "-H has no value"},
        {"curl http://a.test --ntlm", "--ntlm"},
        {"curl http://a.test http://b.test", "second address"},
        {"curl ftp://a.test/", "not an http or https URL"},
        {"curl http://a.test ;\ncurl -s", "line 2: the command has no address"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;

        g_assert_null(sc_curl_read(cases[i][0], NOW, &error));
        g_assert_error(error, SC_ERROR, SC_ERROR_INPUT);
        assert_contains(error->message, cases[i][1]);
    }
}

static void test_commands_cut_anywhere(void)
{
    static const char *const commands[] = {
        "curl 'http://a.test/\\[' \\\n -H \"a: \\\"b\" -sXPUT -F a=\"b\" -d $'\\x4\\ud83d\\u1\\7' "
        "# c\n-G &",
        "curl ^\"http://a.test/^%^2^\" ^\n -H ^\"a: ^\\^\"\"\"b^\" -d ^\"^\n\n^\\^\" & curl -u a",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        for (size_t length = 0; length <= strlen(commands[i]); length++) {
            g_autofree char *cut = g_strndup(commands[i], length);
            g_autoptr(GError) error = NULL;
            g_autoptr(ScCapture) capture = sc_curl_read(cut, NOW, &error);

            g_assert_true(!capture != !error);
        }
    }
}

static void test_written_command_reads_back(void)
{
    g_autoptr(ScRequest) request = sc_request_new("PATCH", "http://a.test/[1]?q='$x'");

    sc_headers_add(request->headers, "content-type", "text/plain");
    sc_headers_add(request->headers, "x-empty", "");
    request->body = sc_bytes_from_text("@a\r\n'\\é\033[0m");

    g_autofree char *command = sc_curl_write(request);
    g_autofree char *expected = describe(request);
    g_autoptr(ScCapture) capture = sc_curl_read(command, NOW, NULL);

    assert_request(capture, 1, expected);

    sc_headers_add(request->headers, "authorization", "Bearer [session:find.x-token]");

    g_autofree char *with_reference = sc_curl_write(request);

    assert_contains(with_reference, "-H 'authorization: Bearer '\"$SESSION_FIND_X_TOKEN\"");
}

static ScCapture *read_entries(const char *entries)
{
    g_autofree char *text = g_strdup_printf("{'log':{'entries':[%s]}}", entries);
    g_autoptr(ScJson) json = test_json(text);

    return sc_har_read(json, NOW, NULL, NULL, NULL);
}

static void test_har_requests(void)
{
    g_autoptr(ScCapture) capture = read_entries(
        "{'startedDateTime':'2026-01-01T00:00:02Z','request':{'method':'get','url':'http://a.test/"
        "b'}},"
        "{'request':7}, {'request':{'method':'GET','url':'data:,x'}},"
        "{'startedDateTime':'2026-01-01T01:00:01+01:00','request':{'method':'POST','url':'http://"
        "a.test/a#f',"
        "  'headers':[{'name':':path','value':'/a'}],'cookies':[{'name':'s','value':'1'}],"
        "  'postData':{'mimeType':'application/x-www-form-urlencoded',"
        "              'params':[{'name':'q','value':'a b&c'},{'name':'e'}]}},"
        " 'response':{'status':302.0,'redirectURL':'/"
        "b','headers':[{'name':'Set-Cookie','value':'s=2\\nt=3'}]}}");
    g_autoptr(ScUrl) url = sc_url_parse("http://a.test/", NULL);
    g_autofree char *cookies = sc_jar_header(capture->credentials->cookies, url, NOW);

    assert_request(capture, 1, "POST http://a.test/a" FORM "cookie: s=1|q=a+b%26c&e=");
    assert_request(capture, 2, "GET http://a.test/b|");
    g_assert_cmpint(sc_capture_find(capture, 2)->redirected_from, ==, 1);
    g_assert_cmpstr(cookies, ==, "s=2; t=3");
    assert_json(capture->warnings, "['entry 1: skipped: it has no request with a URL']");
}

static void test_har_answers(void)
{
    static const struct {
        const char *content, *body, *warning;
    } cases[] = {
        {"'size':3,'encoding':'base64','text':'WzFd'", "[1]"},
        {"'size':900,'text':'[1]'", "[1]"},
        {"'size':0", ""},
        {"'size':900,'text':'[1,2'", "", "cut the answer"},
        {"'size':900", "", "left out the answer"},
        {"'size':3,'encoding':'base64','text':'!!!'", "", "left out the answer"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *entry = g_strdup_printf(
            "{'request':{'method':'GET','url':'http://a.test/'},'response':{'status':200,"
            "'content':{'mimeType':'application/json',%s}}}",
            cases[i].content);
        g_autoptr(ScCapture) capture = read_entries(entry);
        const ScExchange *exchange = sc_capture_find(capture, 1);
        g_autoptr(GBytes) expected = sc_bytes_from_text(cases[i].body);

        g_assert_true(g_bytes_equal(exchange->response->body, expected));
        g_assert_cmpint(exchange->body_missing, ==, cases[i].warning != NULL);
        if (cases[i].warning)
            assert_contains(sc_json_string(sc_json_at(capture->warnings, 0)), cases[i].warning);
    }
}

static void test_too_many_requests(void)
{
    g_autoptr(GString) entries =
        g_string_new("{'request':{'method':'GET','url':'http://a.test/'}}");
    g_autoptr(GString) commands = g_string_new("curl a.test\n");
    g_autoptr(GError) error = NULL;

    for (int i = 1; i < SC_MAX_EXCHANGES; i++) {
        g_string_append(entries, ",{}");
        g_string_append(commands, "ls\n");
    }

    g_autoptr(ScCapture) har = read_entries(entries->str);
    g_autoptr(ScCapture) curl = sc_curl_read(commands->str, NOW, NULL);

    g_assert_true(har && curl);
    g_assert_null(read_entries(g_string_append(entries, ",{}")->str));
    g_assert_null(sc_curl_read(g_string_append(commands, "ls\n")->str, NOW, &error));
    assert_contains(error->message, "20000 commands");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/curl/commands", test_commands);
    g_test_add_func("/curl/refused", test_refused_commands);
    g_test_add_func("/curl/cut-anywhere", test_commands_cut_anywhere);
    g_test_add_func("/curl/written-reads-back", test_written_command_reads_back);
    g_test_add_func("/har/requests", test_har_requests);
    g_test_add_func("/har/answers", test_har_answers);
    g_test_add_func("/import/too-many-requests", test_too_many_requests);
    return g_test_run();
}
