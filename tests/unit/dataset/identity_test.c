#include "dataset/identity.h"

#include "support.h"

static void test_rows_that_share_a_key_are_numbered(void)
{
    static const struct {
        const char *row, *name;
        ScRowStanding standing;
    } cases[] = {
        {"{'id':'a','n':1}", "a", SC_ROW_FIRST},
        {"{'id':'a #3'}", "a #3", SC_ROW_FIRST},
        {"{'id':'a','n':2}", "a #2", SC_ROW_SAME_KEY},
        {"{'id':'a','n':3}", "a #4", SC_ROW_SAME_KEY},
        {"{'n':2,'id':'a'}", "a #2", SC_ROW_AGAIN},
        {"{'id':'a','n':1}", "a", SC_ROW_AGAIN},
    };
    g_autoptr(ScJson) key = test_json("['id']");
    g_autoptr(ScRoster) roster = sc_roster_new(key);
    ScRowStanding standing;

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScJson) row = test_json(cases[i].row);

        g_assert_cmpstr(sc_roster_add(roster, row, &standing), ==, cases[i].name);
        g_assert_cmpint(standing, ==, cases[i].standing);
    }
}

static void test_equal_rows_without_a_key_are_counted(void)
{
    g_autoptr(ScJson) key = test_json("[]");
    g_autoptr(ScJson) before = test_json("[{'n':1},{'n':1},{'n':1}]");
    g_autoptr(ScJson) after = test_json("[{'n':1},{'n':1}]");
    g_autoptr(ScJson) changes = sc_changes_between(key, before, after, true);

    assert_json(changes, "[{'change':'removed','key':null,'row':null,'was':{'n':1}}]");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/identity/shared-key", test_rows_that_share_a_key_are_numbered);
    g_test_add_func("/identity/equal-rows", test_equal_rows_without_a_key_are_counted);
    return g_test_run();
}
