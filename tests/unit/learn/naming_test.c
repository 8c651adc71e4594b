#include "learn/naming.h"
#include "spec/site.h"
#include "support.h"

static ScPlan *named_plan(const char *site, const char *url)
{
    g_autoptr(ScRuntime) runtime = sc_runtime_new(test_folder());
    ScPlan *plan = sc_plan_new();

    plan->site = g_strdup(site);
    plan->trigger = sc_trigger_new();
    plan->trigger->url = g_strdup(url);
    plan->runs[0].examples = test_json("{'q':'heron'}");
    g_assert_true(sc_plan_name(plan, runtime, NULL));
    return plan;
}

static void test_bundled_names(void)
{
    static const struct {
        const char *given, *url, *site, *operation;
    } cases[] = {
        {NULL, "https://github.test/search?q={q}", "github-2", "search"},
        {NULL, "https://gitea.test/search?q={q}", "gitea", "search"},
        {"wikipedia", "https://en.wikipedia.org/search?q={q}", "wikipedia", "search2"},
        {"wikipedia", "https://wiki.test/search?q={q}", "wikipedia", "search"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScPlan) plan = named_plan(cases[i].given, cases[i].url);

        g_assert_cmpstr(plan->site, ==, cases[i].site);
        g_assert_cmpstr(plan->name, ==, cases[i].operation);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/teach/naming/bundled-names", test_bundled_names);
    return g_test_run();
}
