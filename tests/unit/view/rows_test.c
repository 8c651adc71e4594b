#include "view/rows.h"

#include "support.h"
#include "view/readable.h"

static void test_forms(void)
{
    static const struct {
        ScOutput output;
        int width;
        const char *rows, *text;
    } cases[] = {
        {SC_OUTPUT_JSONL, 0, "[1.10,[2]]", "1.10\n[2]\n"},
        {SC_OUTPUT_CSV, 0, "[{'a':'x,\\'y\\'\\nz'},{'b':[1,2],'a':null}]",
         "a,b\n\"x,\"\"y\"\"\nz\",\n,\"[1,2]\"\n"},
        {SC_OUTPUT_CSV, 0, "['=1+1',' @a','-5','-2+3','',-1]",
         "value\n'=1+1\n' @a\n-5\n'-2+3\n\"\"\n-1\n"},
        {SC_OUTPUT_CSV, 0, "{'=a':'\\u001b[2J'}", "'=a\n␛[2J\n"},
        {SC_OUTPUT_TSV, 0, "[{'a':'x\\ty\\nz','b':'+cmd'}]", "a\tb\nx y z\t'+cmd\n"},
        {SC_OUTPUT_TSV, 0, "[['a',1],['b',2]]", "1\t2\na\t1\nb\t2\n"},
        {SC_OUTPUT_TABLE, 0, "[{'t':'鷺鷺','n':7},{'t':'a\\u001b','n':12}]",
         "t      n\n鷺鷺   7\na␛    12\n"},
        {SC_OUTPUT_TABLE, 20, "[{'t':'a long headline of a row','n':123456},{'t':'b','n':1}]",
         "t                  n\na long head…  123456\nb                  1\n"},
        {SC_OUTPUT_TABLE, 12, "[{'a':'0123456789','b':'x'},{'a':'','b':'y'}]",
         "a\n0123456789\n\n(no room for b; -o json has everything)\n"},
        {SC_OUTPUT_TABLE, 80, "[]", "(no rows)\n"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScJson) rows = test_json(cases[i].rows);
        g_autofree char *text = sc_rows_to_text(rows, cases[i].output, cases[i].width);

        g_assert_cmpstr(text, ==, cases[i].text);
    }
}

static void collect(const GString *lines, void *output)
{
    g_assert_true(g_str_has_suffix(lines->str, "\n"));
    g_string_append(output, lines->str);
}

static void test_pages(void)
{
    g_autoptr(GString) output = g_string_new(NULL);
    g_autoptr(ScRowWriter) writer = sc_row_writer_new(SC_OUTPUT_CSV, 0, collect, output);
    g_autoptr(ScJson) first = test_json("[{'a':1}]");
    g_autoptr(ScJson) second = test_json("[{'b':2,'a':3,'late':4}]");

    sc_row_writer_set_columns(writer, (const char *const[]){"a", "b", NULL});
    sc_row_writer_add(writer, first);
    g_assert_cmpstr(output->str, ==, "a,b\n1,\n");
    sc_row_writer_add(writer, second);
    sc_row_writer_finish(writer);
    g_assert_cmpstr(output->str, ==, "a,b\n1,\n3,2\n");

    g_autofree char *warning = sc_row_writer_warning(writer);

    assert_contains(warning, "no column: late;");
}

static void test_based_tsv(void)
{
    g_autoptr(ScJson) same = test_json("[{'url':'http://a.test/1'},{'url':'http://a.test/2'}]");
    g_autoptr(ScJson) mixed = test_json("[{'url':'http://a.test/1'},{'url':'http://a.test.b/2'}]");
    g_autofree char *based = sc_rows_to_based_tsv(same);
    g_autofree char *whole = sc_rows_to_based_tsv(mixed);

    g_assert_cmpstr(based, ==, "base\thttp://a.test\nurl\n/1\n/2\n");
    g_assert_cmpstr(whole, ==, "url\nhttp://a.test/1\nhttp://a.test.b/2\n");
}

static void test_readable(void)
{
    g_autoptr(ScJson) value = test_json(
        "{'a':['x','y'],'b':'1\\n2','c':[{'n':1},{'n':2}],'d':[{'e':{'f':null}}],'\\u0007':[]}");
    g_autofree char *text = sc_readable(value, 80);

    g_assert_cmpstr(
        text, ==,
        "a: x, y\nb:\n  1\n  2\nc:\n  n\n  1\n  2\nd:\n  - e:\n      f: (none)\n␇: (none)\n");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/rows/forms", test_forms);
    g_test_add_func("/rows/pages", test_pages);
    g_test_add_func("/rows/based-tsv", test_based_tsv);
    g_test_add_func("/rows/readable", test_readable);
    return g_test_run();
}
