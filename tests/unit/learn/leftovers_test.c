#include "learn/leftovers.h"

#define ORIGIN "https://a.test"

static void test_storage(void)
{
    static const struct {
        const char *before, *after, *kept;
    } cases[] = {
        {NULL, "red lamp", NULL},
        {NULL, "7", NULL},
        {NULL, "cT1yZWQgbGFtcCZwYWdlPTEyMzQ1", NULL},
        {NULL, "a81kd02mx93ls7", "a81kd02mx93ls7"},
        {"q=", "q=red%20lamp", "q="},
        {"{\"token\":\"t1\",\"view\":{\"q\":\"\"}}",
         "{\"token\":\"t2\",\"view\":{\"q\":\"Red lamp\"}}",
         "{\"token\":\"t2\",\"view\":{\"q\":\"\"}}"},
        {"red lamp:t1", "red lamp:t2", "red lamp:t2"},
    };
    g_autoptr(ScJson) examples = sc_json_new_object();

    sc_json_set_string(examples, "q", "red lamp");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScCredentials) before = sc_credentials_new();
        g_autoptr(ScCredentials) after = sc_credentials_new();

        if (cases[i].before)
            sc_credentials_put(before, SC_SECRET_LOCAL_STORAGE, ORIGIN, "item", cases[i].before);
        sc_credentials_put(after, SC_SECRET_LOCAL_STORAGE, ORIGIN, "item", cases[i].after);
        sc_leftovers_undo(after, before, examples);

        const ScSecret *item = sc_credentials_find(after, SC_SECRET_LOCAL_STORAGE, ORIGIN, "item");

        g_assert_cmpstr(item ? item->value : NULL, ==, cases[i].kept);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/leftovers/storage", test_storage);
    return g_test_run();
}
