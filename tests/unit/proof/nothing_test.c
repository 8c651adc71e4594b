#include "proof/nothing.h"

#include "proof/layouts.h"
#include "support.h"

static void test_empty_marker(void)
{
    static const char *const cases[][2] = {
        {"<p class=no-results>Nichts.</p>", "p.no-results:text-is(\"Nichts.\")"},
        {"<div class=alert>Sorry, no products found for zzq</div>",
         "div.alert:contains(\"Sorry, no products found for \")"},
        {"<ul id=hits><li>Tuloksia ei löytynyt</li></ul>", "li:text-is(\"Tuloksia ei löytynyt\")"},
        {"<p class=count>0 results</p>", "p:text-is(\"0 results\")"},
        {"<p class=message>No rows.</p>", "p.message:text-is(\"No rows.\")"},
        {"<p class=paginator>0 surveys</p>", "p.paginator:text-is(\"0 surveys\")"},
        {"<h3>Results (0)</h3>", "h3:text-is(\"Results (0)\")"},
        {"<ul id=hits></ul>", NULL},
    };
    g_autoptr(ScDocument) with_rows =
        test_layout("<p class=count>10 results</p><ul id=hits>{{10:<li class=hit>~</li>}}</ul>");

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScDocument) without_rows = test_layout(cases[i][0]);
        g_autofree char *marker = sc_nothing_marker(with_rows, without_rows, "li.hit", "zzq");

        g_assert_cmpstr(marker, ==, cases[i][1]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/nothing/empty-marker", test_empty_marker);
    return g_test_run();
}
