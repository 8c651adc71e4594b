#include "contract/echo.h"

#include "support.h"

static ScJson *profile_for(const char *example, const char *rows_text)
{
    g_autoptr(ScOperation) op = sc_operation_new();
    g_autoptr(ScJson) rows = test_json(rows_text);
    ScParam *param = sc_param_new();
    ScJson *profile = sc_json_new_object();

    param->name = g_strdup("q");
    param->example = sc_json_new_string(example);
    g_ptr_array_add(op->params, param);
    sc_echo_record(profile, op, rows);
    return profile;
}

static void test_only_a_word_in_every_row_is_recorded(void)
{
    static const struct {
        const char *example, *rows, *profile;
    } cases[] = {
        {"otter", "[{'t':'Otter holt'},{'tags':['sea OTTERS']}]", "{'echoed':['q']}"},
        {"otter", "[{'t':'Otter holt'},{'otter':'in a key'}]", "{'echoed':[]}"},
        {"otter", "{'t':'Otter holt'}", "{'echoed':['q']}"},
        {"2024", "[{'year':2024},{'year':'2024'}]", "{'echoed':['q']}"},
        {"2024", "['2024-01','2024-02']", "{'echoed':[]}"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScJson) profile = profile_for(cases[i].example, cases[i].rows);

        assert_json(profile, cases[i].profile);
    }
}

static void test_rows_that_lack_the_value_are_noticed(void)
{
    static const struct {
        const char *arguments, *rows, *missing;
    } cases[] = {
        {"{'q':'badger'}", "['Otter 1','Badger 2','Heron 3']", "q"},
        {"{'q':'badger'}", "['Badger 1','Badger 2','Sett 3']", NULL},
        {"{'q':'title:CAFÉ*'}", "['Café 1','Café 2']", NULL},
        {"{'q':'*'}", "['Otter 1','Heron 2']", NULL},
        {"{'q':'badger'}", "{'name':'Otter'}", "q"},
        {"{'q':'17'}", "{'id':170}", "q"},
        {"{'q':17}", "{'id':17}", NULL},
        {"{}", "['Otter 1','Heron 2']", NULL},
    };
    g_autoptr(ScJson) profile = profile_for("otter", "['Otter 1','Otter 2']");

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScJson) arguments = test_json(cases[i].arguments);
        g_autoptr(ScJson) rows = test_json(cases[i].rows);

        g_assert_cmpstr(sc_echo_missing(profile, arguments, rows), ==, cases[i].missing);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/echo/record", test_only_a_word_in_every_row_is_recorded);
    g_test_add_func("/echo/missing", test_rows_that_lack_the_value_are_noticed);
    return g_test_run();
}
