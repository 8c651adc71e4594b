#include "json/path.h"

#include "support.h"

#define DOCUMENT                                                                  \
    "{'a':{'b':[10,20]},'x.y':1,'held':'{\\'k\\':[5]}','none':[],'nothing':null," \
    "'parts':[{'items':[1,2]},{},{'items':[3]}],'twice':1,'twice':2}"

static void test_lookups(void)
{
    static const char *const cases[][2] = {
        {"a.b[1]", "20"},
        {"a.b.0", "10"},
        {".a.b", "[10,20]"},
        {"[\"x.y\"]", "1"},
        {"held.k[0]", "5"},
        {"none[*].k", "[]"},
        {"nothing", "null"},
        {"parts[*].items", "[1,2,3]"},
        {"parts[*].absent", NULL},
        {"a.b[2]", NULL},
        {"a[0]", NULL},
        {"a[*]", NULL},
        {"nothing.k", NULL},
    };
    g_autoptr(ScJson) document = test_json(DOCUMENT);

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScJson) found = sc_path_lookup(cases[i][0], document);
        g_autofree char *written = found ? sc_json_to_string(found) : NULL;

        g_assert_cmpstr(written, ==, cases[i][1]);
    }
}

static void test_plain_paths_are_written_as_they_are_found(void)
{
    static const char *const cases[][2] = {
        {"a.b", "[1,2]"},     {"ab", "3"}, {"twice", "2"}, {"[\"\"]", "0"},
        {"[\"q\\\"\"]", "4"}, {"q", ""},   {"a.b.0", ""},  {"a.b[0]", ""},
        {"held.k", ""},       {"tw*", ""}, {".", ""},
    };
    g_autoptr(ScJson) document =
        test_json("{'a': {'b': [1, 2]}, 'a\\u0062': 3, '': 0, 'twice': 1, 'twice': 2, 'q\\'': 4, "
                  "'held': '{\\'k\\':5}'}");

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScPath) path = sc_path_parse(cases[i][0], NULL);
        g_autoptr(GString) written = g_string_new(NULL);

        g_assert_cmpint(sc_path_write_plain(written, path, document), ==, *cases[i][1] != '\0');
        g_assert_cmpstr(written->str, ==, cases[i][1]);
    }
}

static void test_bad_paths(void)
{
    static const char *const cases[][2] = {
        {"a..b", "position 3: expected a key"},    {"a[1", "position 4: expected \"]\""},
        {"a[b]", "position 3: expected a number"}, {"a]", "position 2: \"]\" without \"[\""},
        {"[\"a]", "position 2: the quoted key"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;

        g_assert_null(sc_path_parse(cases[i][0], &error));
        assert_contains(error->message, cases[i][1]);
    }
}

static void test_written_keys_find_their_values(void)
{
    static const char *const keys[] = {"plain", "", "a.b", "[0]", "quote\"", "a/b~0", "é"};

    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        g_autoptr(ScJson) document = sc_json_new_object();
        g_autoptr(GString) path = g_string_new("outer");
        g_autoptr(GString) pointer = g_string_new("/outer");

        sc_json_set_integer(sc_json_set_object(document, "outer"), keys[i], 42);
        sc_path_append_key(path, keys[i]);
        sc_pointer_append_key(pointer, keys[i]);

        g_autoptr(ScJson) found = sc_path_lookup(path->str, document);

        assert_json(found, "42");
        assert_json(sc_pointer_get(document, pointer->str), "42");
    }
}

static void test_pointers(void)
{
    g_autoptr(ScJson) document = test_json(DOCUMENT);

    g_assert_true(sc_pointer_get(document, "") == document);
    assert_json(sc_pointer_get(document, "/a/b/1"), "20");
    assert_json(sc_pointer_get(document, "/twice"), "1");
    g_assert_null(sc_pointer_get(document, "/a/b/2"));
    g_assert_null(sc_pointer_get(document, "a"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/path/lookups", test_lookups);
    g_test_add_func("/path/plain", test_plain_paths_are_written_as_they_are_found);
    g_test_add_func("/path/bad", test_bad_paths);
    g_test_add_func("/path/written-keys", test_written_keys_find_their_values);
    g_test_add_func("/path/pointers", test_pointers);
    return g_test_run();
}
