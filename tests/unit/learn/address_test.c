#include "learn/address.h"
#include "support.h"

#define SITE "https://shop.test"

static void test_template(void)
{
    static const struct {
        const char *url, *inputs, *expected;
    } cases[] = {
        {"/find?q=red+kite", "{'query':'red kite'}", "/find?q={query}"},
        {"/find?q=caf%C3%a9%20%26", "{'query':'café &'}", "/find?q={query}"},
        {"/find?q=C%2B%2B", "{'query':'C++'}", "/find?q={query}"},
        {"/search/search?q=search", "{'query':'search'}", "/search/search?q={query}"},
        {"/list?size=2&page=2", "{'page':2}", "/list?size=2&page={page}"},
        {"/v2/page/2?n=20", "{'page':2}", "/v2/page/{page}?n=20"},
        {"/list-2.html?q=a%20b", "{'page':2}", "/list-{page}.html?q=a%20b"},
        {"/repo/alice/notes/about", "{'id':'alice/notes'}", "/repo/{id}/about"},
        {"/#/find/lamp", "{'query':'lamp'}", "/#/find/{query}"},
        {"/find?q=is%3Aopen%20lamp", "{'query':'lamp'}", "/find?q=is%3Aopen%20{query}"},
        {"/a/{id}/b/7", "{'id':'7'}", "/a/{id}/b/7"},
        {"/a/{{id}}", "{'id':'7'}", "/a/{id}"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *url = g_strconcat(SITE, cases[i].url, NULL);
        g_autofree char *expected = g_strconcat(SITE, cases[i].expected, NULL);
        g_autoptr(ScJson) inputs = test_json(cases[i].inputs);
        g_autofree char *template = sc_address_template(url, inputs, NULL);

        g_assert_cmpstr(template, ==, expected);
    }
}

static void test_unplaced_input(void)
{
    static const struct {
        const char *url, *inputs, *cause;
    } cases[] = {
        {SITE "/find?q=lamps", "{'query':'lamp'}", "not in"},
        {SITE, "{'query':'shop'}", "not in"},
        {SITE "/find?lamp=1", "{'query':'lamp'}", "not in"},
        {SITE "/a/7/b/7", "{'id':'7'}", "several places"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScJson) inputs = test_json(cases[i].inputs);
        g_autoptr(GError) error = NULL;

        g_assert_null(sc_address_template(cases[i].url, inputs, &error));
        assert_contains(error->message, cases[i].cause);
    }
}

static void test_names(void)
{
    static const struct {
        const char *template, *site, *operation;
    } cases[] = {
        {"https://www.example.co.uk/", "example", "list"},
        {"https://news.example.com/?q={q}", "news.example", "search"},
        {"http://127.0.0.1:3000/alice/notes/issues?q={q}", "localhost-3000", "issues"},
        {"http://10.0.0.7/alice/notes/issues/{n}", "10.0.0.7", "issue"},
        {"https://wiki.test:8443/w/index.php?search={q}", "wiki-8443", "search"},
        {"http://intranet/en-us/Status/{id}", "intranet", "status"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *site = sc_address_site_name(cases[i].template);
        g_autofree char *operation = sc_address_operation_name(cases[i].template);

        g_assert_cmpstr(site, ==, cases[i].site);
        g_assert_cmpstr(operation, ==, cases[i].operation);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/teach/address/template", test_template);
    g_test_add_func("/teach/address/unplaced-input", test_unplaced_input);
    g_test_add_func("/teach/address/names", test_names);
    return g_test_run();
}
