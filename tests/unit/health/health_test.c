#include "health/cases.h"
#include "health/tally.h"
#include "support.h"

static void test_share(void)
{
    g_autoptr(ScJson) shares = sc_json_new_object();

    sc_set_share(shares, "all", 5000, 5000);
    sc_set_share(shares, "nearly", 4999, 5000);
    sc_set_share(shares, "some", 2, 3);
    sc_set_share(shares, "none", 0, 0);

    g_autofree char *text = sc_json_to_string(shares);

    g_assert_cmpstr(text, ==, "{\"all\":1,\"nearly\":0.999,\"some\":0.667,\"none\":null}");
}

static void test_arguments(void)
{
    g_autoptr(ScJson) one = sc_json_parse("{\"n\":2,\"tags\":[\"a\"]}", -1, NULL);
    g_autoptr(ScJson) other = sc_json_parse("{\"n\":\"2\",\"tags\":[\"b\"]}", -1, NULL);

    g_assert_false(sc_arguments_differ_in(one, other, "n"));
    g_assert_true(sc_arguments_differ_in(one, other, "tags"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/health/share", test_share);
    g_test_add_func("/health/arguments", test_arguments);
    return g_test_run();
}
