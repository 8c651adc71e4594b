#include "browser/follow_up.h"

#include "base/bytes.h"
#include "support.h"

static ScRequest *post(const char *body)
{
    ScRequest *request = sc_request_new("POST", "https://shop.test/api");
    g_autofree char *text = g_strdelimit(g_strdup(body), "'", '"');

    request->body = sc_bytes_from_text(text);
    return request;
}

static void test_only_found_rows_may_be_asked_about(void)
{
    static const struct {
        bool follows;
        const char *body;
    } cases[] = {
        {true, "{'op':'stock','items':[{'id':'b7','unit':'each'}]}"},
        {true, "{'op':'stock','items':[]}"},
        {false, "{'op':'order','items':[{'id':'b7','unit':'each'}]}"},
        {false, "{'op':'stock','items':[{'id':'typed','unit':'each'}]}"},
        {false, "{'op':'stock','items':[],'purge':true}"},
        {false, "{'items':[]}"},
    };
    g_autoptr(ScRequest) earlier = post("{'op':'stock','items':[{'id':'a1','unit':'each'}]}");
    g_autoptr(ScJson) answer = test_json("[{'id':'b7'}]");

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScRequest) request = post(cases[i].body);

        g_assert_cmpint(sc_request_follows_up(request, earlier, answer), ==, cases[i].follows);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/follow-up/rows", test_only_found_rows_may_be_asked_about);
    return g_test_run();
}
