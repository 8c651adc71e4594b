#include "template/boxes.h"

#include "base/bytes.h"
#include "support.h"
#include "template/layers.h"

/* A text that starts with ? is a query, and any other a body. */
static ScRequest *request_of(const char *text)
{
    g_autofree char *url = g_strconcat("https://shop.test/r", *text == '?' ? text : "", NULL);
    g_autofree char *body = g_strdelimit(g_strdup(text), "'", '"');
    ScRequest *request = sc_request_new(*text == '?' ? "GET" : "POST", url);

    if (*text != '?') {
        g_clear_pointer(&request->body, g_bytes_unref);
        request->body = sc_bytes_from_text(body);
        sc_headers_set(request->headers, "content-type",
                       *text == '{' ? "application/json" : "application/x-www-form-urlencoded");
    }
    return request;
}

static void assert_fills(const ScOperation *op, const ScRequest *stored, bool is_ticked,
                         const ScRequest *wanted)
{
    g_autoptr(ScRequest) request = sc_request_copy(stored);
    g_autoptr(ScJson) arguments = test_json(is_ticked ? "{'box':true}" : "{'box':false}");

    g_assert_true(sc_boxes_fill(op, arguments, request, NULL));
    g_assert_cmpstr(request->url, ==, wanted->url);
    if (wanted->body) {
        g_autofree char *body = sc_layers_read_text(request, (char *[]){(char *)"body", NULL});
        g_autofree char *wanted_body =
            sc_layers_read_text(wanted, (char *[]){(char *)"body", NULL});

        g_assert_cmpstr(body, ==, wanted_body);
    }
    g_assert_true(sc_boxes_are_shown(op, arguments, wanted, false));
    g_assert_true(sc_boxes_are_shown(op, arguments, stored, false) == (stored == wanted));
}

static void test_either_request_gives_the_other(void)
{
    static const char *const cases[][2] = {
        {"?q=a&open=on", "?q=a"},
        {"?q=a&state=open", "?q=a&state=all"},
        {"?q=a", "?q=a&closed=1"},
        {"?tag=a&tag=b&tag=c", "?tag=a&tag=c"},
        {"q=a&open=0&open=1", "q=a&open=0"},
        {"q=a&open=true&open=false", "q=a&open=false"},
        {"{'q':'a','open':true}", "{'q':'a','open':false}"},
        {"{'q':'a','only':{'state':1}}", "{'q':'a'}"},
        {"{'q':'a','tags':['x','y']}", "{'q':'a','tags':['y']}"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScOperation) op = sc_operation_new();
        g_autoptr(GPtrArray) nonces = g_ptr_array_new();
        g_autoptr(ScRequest) ticked = request_of(cases[i][0]), clear = request_of(cases[i][1]);
        ScParam *box = sc_param_new();

        g_test_message("%s", cases[i][0]);
        box->name = g_strdup("box");
        box->sends = sc_box_find_sends(op, ticked, clear, nonces);
        g_ptr_array_add(op->params, box);
        assert_fills(op, ticked, true, ticked);
        assert_fills(op, ticked, false, clear);
        assert_fills(op, clear, true, ticked);
        assert_fills(op, clear, false, clear);
    }
}

static void test_a_box_that_changes_nothing_or_an_argument_has_no_sends(void)
{
    static const char *const others[] = {"?q=a&t=2", "?q=a+is:open&t=1&open=on"};
    g_autoptr(ScOperation) op = sc_operation_new();
    g_autoptr(ScJson) slot = test_json("{'param':'q','at':['query:q']}");
    g_autoptr(GPtrArray) nonces = g_ptr_array_new();
    g_autoptr(ScRequest) clear = request_of("?q=a&t=1");

    g_ptr_array_add(op->slots, sc_slot_from_json(slot, NULL));
    g_ptr_array_add(nonces, (void *)"query:t");
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        g_autoptr(ScRequest) ticked = request_of(others[i]);

        g_assert_null(sc_box_find_sends(op, ticked, clear, nonces));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/boxes/either-request-gives-the-other", test_either_request_gives_the_other);
    g_test_add_func("/boxes/no-sends", test_a_box_that_changes_nothing_or_an_argument_has_no_sends);
    return g_test_run();
}
