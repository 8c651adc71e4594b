#include <string.h>

#include "base/limits.h"
#include "support.h"

#define PROPERTY_SEED 20260131
#define PROPERTY_ROUNDS 2000

static const char *const scalars[] = {
    "0",
    "-0",
    "1.10",
    "1e400",
    "-1.5E-7",
    "9007199254740993",
    "18446744073709551617",
    "12345678901234567890123456789012345678901234",
    "true",
    "false",
    "null",
};

static const char *const string_pieces[] = {
    "a",   " ",   "é",       "😀",       "\\\"",           "\\\\",
    "\\/", "\\n", "\\u0000", "\\u00e9", "\\ud83d\\ude00", "\\ud800",
    "]",   "}",   ",",       ":",       "\xff",           "!#more than one block of plain text",
};

/* Writes one random document twice: compactly, and with white space wherever it may stand. */
typedef struct {
    GRand *random;
    GString *compact;
    GString *spaced;
} Generator;

static int below(Generator *generator, size_t bound)
{
    return g_rand_int_range(generator->random, 0, (gint32)bound);
}

static void emit(Generator *generator, const char *token)
{
    static const char *const spaces[] = {"", "", " ", "\r\n", "\t "};

    g_string_append(generator->compact, token);
    g_string_append(generator->spaced, token);
    g_string_append(generator->spaced, spaces[below(generator, G_N_ELEMENTS(spaces))]);
}

static void generate_string(Generator *generator)
{
    g_autoptr(GString) token = g_string_new("\"");

    for (int left = below(generator, 4); left > 0; left--)
        g_string_append(token, string_pieces[below(generator, G_N_ELEMENTS(string_pieces))]);
    emit(generator, g_string_append_c(token, '"')->str);
}

static void generate_value(Generator *generator, int depth)
{
    int kind = below(generator, depth > 0 ? 5 : 2);
    bool is_object = kind > 2;

    if (kind == 0) {
        emit(generator, scalars[below(generator, G_N_ELEMENTS(scalars))]);
        return;
    }
    if (kind == 1) {
        generate_string(generator);
        return;
    }
    emit(generator, is_object ? "{" : "[");
    for (int left = below(generator, 5); left > 0; left--) {
        if (is_object) {
            generate_string(generator);
            emit(generator, ":");
        }
        generate_value(generator, depth - 1);
        if (left > 1)
            emit(generator, ",");
    }
    emit(generator, is_object ? "}" : "]");
}

/* Reads every value, and checks that its span parses to the same value. */
static void check_spans(const ScJson *json, const char *source)
{
    size_t start = 0;
    size_t end = 0;

    g_assert_true(sc_json_span(json, &start, &end));

    g_autoptr(ScJson) alone = sc_json_parse(source + start, (gssize)(end - start), NULL);

    g_assert_true(sc_json_equal(json, alone));
    for (size_t i = 0; i < sc_json_length(json); i++)
        check_spans(sc_json_at(json, i), source);
}

static void assert_written(const ScJson *json, const char *expected)
{
    g_autofree char *written = sc_json_to_string(json);

    g_assert_cmpstr(written, ==, expected);
}

static void test_survives_parse_and_write(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(PROPERTY_SEED);

    for (int round = 0; round < PROPERTY_ROUNDS; round++) {
        g_autoptr(GString) compact = g_string_new(NULL);
        g_autoptr(GString) spaced = g_string_new(NULL);

        generate_value(&(Generator){random, compact, spaced}, 4);

        g_autoptr(ScJson) json = sc_json_parse(spaced->str, -1, NULL);

        g_assert_nonnull(json);
        assert_written(json, compact->str);
        check_spans(json, spaced->str);
        assert_written(json, compact->str);

        g_autoptr(ScJson) copy = sc_json_copy(json);
        g_autofree char *pretty = sc_json_to_pretty(copy);
        g_autoptr(ScJson) reread = sc_json_parse(pretty, -1, NULL);

        assert_written(reread, compact->str);
    }
}

/* Large containers are built while parsing, and small ones on first use. */
static void test_large_documents(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(PROPERTY_SEED);
    g_autoptr(GString) compact = g_string_new(NULL);
    g_autoptr(GString) spaced = g_string_new(NULL);
    Generator generator = {random, compact, spaced};

    emit(&generator, "{\"before\":[1],\"data\":{\"rows\":[");
    for (int round = 0; round < PROPERTY_ROUNDS; round++) {
        generate_value(&generator, 3);
        emit(&generator, ",");
    }
    emit(&generator, "7]},\"after\":2}");

    g_autoptr(ScJson) json = sc_json_parse(spaced->str, -1, NULL);

    assert_written(json, compact->str);
    assert_json(sc_json_at(sc_json_get(sc_json_get(json, "data"), "rows"), PROPERTY_ROUNDS), "7");
    check_spans(json, spaced->str);
    g_assert_null(sc_json_parse(spaced->str, (gssize)spaced->len - 8, NULL));
    g_assert_null(sc_json_parse(g_string_append(spaced, "!")->str, -1, NULL));
}

static void test_cut_documents_are_refused(void)
{
    const char *text = "{\"a\":[1.5e3,true,null,\"\\u00e9\\n\"],\"b\":{}}";

    for (size_t length = 0; length < strlen(text); length++)
        g_assert_null(sc_json_parse(text, (gssize)length, NULL));
}

static void test_errors_name_cause_and_place(void)
{
    static const char *const cases[][2] = {
        {"[1.2.3]", "line 1, column 5: expected \",\" or \"]\""},
        {"{\"é\":1,\n }", "line 2, column 2: expected a key in double quotes"},
        {"[01]", "line 1, column 3: expected \",\" or \"]\""},
        {"[1,]", "line 1, column 4: expected a value"},
        {"{\"é\" 1}", "line 1, column 6: expected \":\""},
        {"[\"a", "line 1, column 4: the JSON ends too early"},
        {"1 2", "line 1, column 3: more text after the JSON value"},
        {"\"\\u12g4\"", "line 1, column 6: \\u needs four hexadecimal digits"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;

        g_assert_null(sc_json_parse(cases[i][0], -1, &error));
        g_assert_error(error, SC_ERROR, SC_ERROR_INPUT);
        g_assert_cmpstr(error->message, ==, cases[i][1]);
    }
}

static void test_depth_limit(void)
{
    g_autofree char *openers = g_strnfill(SC_MAX_JSON_DEPTH, '[');
    g_autofree char *closers = g_strnfill(SC_MAX_JSON_DEPTH, ']');
    g_autofree char *deepest = g_strconcat(openers, closers, NULL);
    g_autofree char *too_deep = g_strconcat("[", deepest, "]", NULL);
    g_autoptr(ScJson) json = sc_json_parse(deepest, -1, NULL);
    g_autoptr(GError) error = NULL;

    g_assert_nonnull(json);
    g_assert_null(sc_json_parse(too_deep, -1, &error));
    assert_contains(error->message, "nested more than");
}

static void test_reading(void)
{
    g_autoptr(ScJson) json =
        test_json("\xef\xbb\xbf{'k':1,'\\u006b':2,'s':'a\\u0000\\ud83d\\ude00\\ud800!',"
                  "'big':9223372036854775808,'whole':1e3,'part':1.5}");
    size_t length = 0;
    const char *text = sc_json_string_with_length(sc_json_get(json, "s"), &length);

    g_assert_cmpmem(text, length, "a\0😀\xef\xbf\xbd!", 10);
    g_assert_cmpint(sc_json_get_integer(json, "k", 0), ==, 2);
    g_assert_cmpint(sc_json_get_integer(json, "big", -1), ==, -1);
    g_assert_cmpint(sc_json_get_integer(json, "whole", -1), ==, 1000);
    g_assert_cmpint(sc_json_get_integer(json, "part", -1), ==, -1);
    g_assert_null(sc_json_get_string(sc_json_get(json, "absent"), "deeper"));
}

static void test_equality(void)
{
    g_autoptr(ScJson) one = test_json("{'a':1.0,'b':['\\u0041']}");
    g_autoptr(ScJson) same = test_json("{'b':['A'],'a':1}");
    g_autoptr(ScJson) ids = test_json("[9007199254740992,9007199254740993,'1',1]");

    g_assert_true(sc_json_equal(one, same));
    g_assert_false(sc_json_equal(sc_json_at(ids, 0), sc_json_at(ids, 1)));
    g_assert_false(sc_json_equal(sc_json_at(ids, 2), sc_json_at(ids, 3)));
}

static void test_changing_parsed_values(void)
{
    g_autoptr(ScJson) json = test_json("{'z': {'n': 1.10}, 'gone': 0, 'a': []}");
    g_autoptr(ScJson) before = sc_json_copy(json);

    sc_json_set_string(sc_json_get(json, "z"), "text", "\"\n\x01\xff");
    sc_json_set_double(json, "a", 0.1);
    sc_json_remove(json, "gone");
    assert_json(json, "{'z':{'n':1.10,'text':'\\'\\n\\u0001\xef\xbf\xbd'},'a':0.1}");
    assert_json(before, "{'z':{'n':1.10},'gone':0,'a':[]}");
}

static void test_changes_deep_inside_are_written(void)
{
    g_autoptr(ScJson) json = test_json("[{'a':[1]},{'a':[2]}]");

    sc_json_append_integer(sc_json_get(sc_json_at(json, 1), "a"), 3);

    g_autoptr(ScJson) copy = sc_json_copy(json);

    sc_json_append_integer(sc_json_get(sc_json_at(copy, 0), "a"), 4);
    assert_json(json, "[{'a':[1]},{'a':[2,3]}]");
    assert_json(copy, "[{'a':[1,4]},{'a':[2,3]}]");
}

/* Strings are scanned in blocks, so each byte is tried at each place in one. */
static void test_every_byte_at_every_place(void)
{
    for (int byte = 0; byte <= G_MAXUINT8; byte++) {
        for (size_t place = 1; place <= 20; place++) {
            char text[] = "\"zzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzz\"";

            text[place] = (char)byte;

            g_autoptr(ScJson) json = sc_json_parse(text, sizeof text - 1, NULL);

            g_assert_cmpint(json != NULL, ==, byte >= ' ' && byte != '"' && byte != '\\');
        }
    }
}

static void test_pretty_and_canonical_forms(void)
{
    g_autoptr(ScJson) json = test_json("{'b':[1,{}],'\\u0061':'\\/'}");
    g_autofree char *pretty = sc_json_to_pretty(sc_json_get(json, "b"));
    g_autofree char *canonical = sc_json_to_canonical(json);

    g_assert_cmpstr(pretty, ==, "[\n  1,\n  {}\n]");
    g_assert_cmpstr(canonical, ==, "{\"a\":\"/\",\"b\":[1,{}]}");
}

static void test_wide_objects(void)
{
    enum {
        WIDTH = 1000
    };
    g_autoptr(GString) text = g_string_new("{'k7':'early','k8\\u0000':0");

    for (int i = 0; i < WIDTH; i++)
        g_string_append_printf(text, ",'k%d':%d", i, i);

    g_autoptr(ScJson) object = test_json(g_string_append(text, ",'k9\\u0000':0}")->str);

    assert_json(sc_json_get(object, "k7"), "7");
    assert_json(sc_json_get(object, "k9"), "9");
    g_assert_null(sc_json_get(object, "new"));
    sc_json_set_integer(object, "new", 1);
    sc_json_set_integer(object, "new", 2);
    assert_json(sc_json_get(object, "new"), "2");
    sc_json_remove(object, "k7");
    g_assert_null(sc_json_get(object, "k7"));
    assert_json(sc_json_get(object, "k999"), "999");
    g_assert_cmpuint(sc_json_length(object), ==, WIDTH + 2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/json/survives-parse-and-write", test_survives_parse_and_write);
    g_test_add_func("/json/large-documents", test_large_documents);
    g_test_add_func("/json/cut-documents", test_cut_documents_are_refused);
    g_test_add_func("/json/errors", test_errors_name_cause_and_place);
    g_test_add_func("/json/depth-limit", test_depth_limit);
    g_test_add_func("/json/reading", test_reading);
    g_test_add_func("/json/equality", test_equality);
    g_test_add_func("/json/changing", test_changing_parsed_values);
    g_test_add_func("/json/deep-changes", test_changes_deep_inside_are_written);
    g_test_add_func("/json/every-byte", test_every_byte_at_every_place);
    g_test_add_func("/json/forms", test_pretty_and_canonical_forms);
    g_test_add_func("/json/wide-objects", test_wide_objects);
    return g_test_run();
}
