/* Rows from every shape of answer: functions in paths, picks, filters, XML and CSV. */
#include "answers.h"
#include "classify/classify.h"
#include "extract/csv.h"
#include "extract/extract.h"
#include "extract/number_format.h"
#include "extract/pending.h"
#include "extract/shape.h"
#include "extract/validate.h"

#define FEED "{'format':'xml','extract':'rss.channel.item.list()'"
#define CSV "{'format':'csv'}"
#define WITHIN "{'html':{'items':'li','fields':{'t':''},'within':'h','hidden':'del'}}"

static ScAnswer *typed_answer(const char *type, const char *body)
{
    g_autoptr(ScResponse) response = test_response(200, body);

    sc_headers_set(response->headers, "content-type", type);
    return sc_answer_new(response);
}

static void test_rows(void)
{
    static const struct {
        const char *recipe, *body, *data;
    } cases[] = {
        {"{'extract':'a.entries()','pick':['key','n=value.n']}", "{'a':{'7':{'n':1}}}",
         "[{'key':'7','n':1}]"},
        {"{'extract':'zip()'}", "{'a':[1,2],'n':2,'b':[3,null]}",
         "[{'a':1,'b':3},{'a':2,'b':null}]"},
        {"{'extract':'zip()','pick':['t=[0]','u=[1]']}", "['q',['a'],['b']]",
         "[{'t':'a','u':'b'}]"},
        {"{'extract':'named()'}", "[['a','','a'],[1,2,3],[4]]",
         "[{'a':1,'column_2':2,'a_3':3},{'a':4}]"},
        {"{'extract':'a.list()'}", "{'a':{'b':1}}", "[{'b':1}]"},
        {"{'extract':'g[*].a.list()'}", "{'g':[{'a':1},{},{'a':[2,3]}]}", "[1,2,3]"},
        {"{'extract':'a.list()'}", "{'a':{'list()':5}}", "5"},
        {"{'pick':['t=t.text()']}", "[{'t':'<em>A</em> &amp; b<script>x</script>'}]",
         "[{'t':'A & b'}]"},
        {"{'pick':['t=r[*].t.join()','u=r[*].t.text().join(\\'~. \\')']}",
         "[{'r':[{'t':'a'},{'t':1}]}]", "[{'t':'a1','u':'a~. 1'}]"},
        {"{'pick':['p=a.b || c || d~(.)']}", "[{'a':{'b':0},'c':1},{'c':'','d':'xy'}]",
         "[{'p':'0'},{'p':'x'}]"},
        {"{'pick':['i','p=text:${p:1,234.00} ~{dc:u}']}",
         "[{'i':1,'p':1234.5,'dc:u':'kg'},{'i':2,'p':1}]", "[{'i':1,'p':'$1,234.50 ~kg'},{'i':2}]"},
        {"{'pick':['t=t.base64()']}", "[{'t':'R3LDvMOfIEdvdHQ='},{'t':'/w=='}]",
         "[{'t':'Grüß Gott'}]"},
        {"{'pick':['p=text:p']}", "[{'text:p':1}]", "[{'p':1}]"},
        {"{'where':['gone=false','t~{q}']}", "[{'gone':false},{'gone':true}]", "[{'gone':false}]"},
        {"{'where':['k!=ad']}", "[{'k':'ad'},{'k':'x'},{'z':1}]", "[{'k':'x'},{'z':1}]"},
        {"{'where':['k!=ad']}", "[{'z':1}]", "[{'z':1}]"},
        {WITHIN, "{'h':['<li>a<del>x</del>','<li>b']}", "[{'t':'a'},{'t':'b'}]"},
        {FEED ",'pick':['title','id=guid.#text','p=guid.@p','by=dc:by','c=c.list()']}",
         "\n<?xml version='1.0'?><rss><channel><item><title> <![CDATA[A & <b>]]></title>"
         "<guid p='no'>7</guid><dc:by>&eacute;&amp;</dc:by><c>1</c></item></channel></rss>",
         "[{'title':'A & <b>','id':'7','p':'no','by':'é&','c':['1']}]"},
        {"{'format':'xml'}", "<a xmlns='x'><b/><c>1</c><b>2</b><b>3</b></a>",
         "{'a':{'b':['','2','3'],'c':'1'}}"},
        {"{'format':'xml'}", "<?xml version='1.0' encoding='ISO-8859-1'?><a>\xe9</a>", "{'a':'é'}"},
        {"{'format':'xml'}", "<!DOCTYPE a [<!ENTITY e SYSTEM 'LICENSE'>]><a>(&e;)</a>",
         "{'a':'()'}"},
        {CSV,
         "\xef\xbb\xbf"
         "a,b\r\n\r\n'x,\r\n''y''',5' nail\r\n,\r\n3,",
         "[{'a':'x,\\r\\n\\'y\\'','b':'5\\' nail'},{'a':'3','b':''}]"},
        {CSV, "a;b, c, d\n1,5;2\n", "[{'a':'1,5','b, c, d':'2'}]"},
        {CSV, "a\t\ta\n'x' y\t\t2\n", "[{'a':'\\'x\\' y','column_2':'','a_3':'2'}]"},
        {CSV, "sep=;\na,b;c\n1,2;3\n", "[{'a,b':'1,2','c':'3'}]"},
        {"{'format':'csv','charset':'windows-1252'}", "a\n\xe9\n", "[{'a':'é'}]"},
        {"{'charset':'koi8-r','html':{'items':'p','fields':{}}}", "<p>\xc1", "[{'text':'а'}]"},
        {"{'charset':'koi8-r','html':{'items':'p','fields':{}}}", "<meta charset=utf-8><p>é",
         "[{'text':'é'}]"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScRecipe) recipe = test_recipe(cases[i].recipe);
        g_autoptr(ScAnswer) answer = typed_answer("", cases[i].body);
        g_autoptr(GError) error = NULL;

        g_test_message("%s", cases[i].recipe);
        g_assert_true(sc_recipe_validate(recipe, NULL));
        g_assert_nonnull(sc_answer_document(answer, NULL));
        /* The shape that an answer gives must accept that answer. */
        recipe->shape = sc_shape_learn(recipe, answer);

        g_autoptr(ScExtraction) extraction = sc_extract(recipe, answer, NULL, &error);

        g_assert_no_error(error);
        g_assert_cmpstr(extraction->reason, ==, NULL);
        assert_json(extraction->data, cases[i].data);
    }
}

static void test_no_rows(void)
{
    static const struct {
        const char *recipe, *body;
        ScFinding finding;
    } cases[] = {
        {"{'extract':'zip()'}", "{'a':[1,2],'b':[3]}", SC_FOUND_NOTHING},
        {"{'extract':'zip()'}", "{'a':[],'b':[]}", SC_FOUND_NO_RESULTS},
        {"{'extract':'a.list()'}", "{'a':null}", SC_FOUND_NO_RESULTS},
        {"{'extract':'a.b.list()'}", "{'c':1}", SC_FOUND_NOTHING},
        {FEED "}", "<rss><channel/></rss>", SC_FOUND_EMPTY_CONTAINER},
        {FEED "}", "<html><body>Oops</body></html>", SC_FOUND_WRONG_FORMAT},
        {"{'format':'csv','shape':{'[].name':'string'}}", "name,price\n", SC_FOUND_NO_RESULTS},
        {"{'format':'csv','shape':{'[].name':'string'}}", "Sorry, later", SC_FOUND_EMPTY_CONTAINER},
        {CSV, "<p>a\n<p>b", SC_FOUND_WRONG_FORMAT},
        {CSV, "{'a':1,\n'b':2}", SC_FOUND_WRONG_FORMAT},
        {CSV, "a,b\n1,2,3\n", SC_FOUND_WRONG_FORMAT},
        {CSV, "a,b\n1,'2\n3,4\n", SC_FOUND_WRONG_FORMAT},
        {WITHIN, "{'h':' '}", SC_FOUND_NO_RESULTS},
        {WITHIN, "{'h':null}", SC_FOUND_NOTHING},
        {WITHIN, "<li>a", SC_FOUND_WRONG_FORMAT},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScRecipe) recipe = test_recipe(cases[i].recipe);
        g_autoptr(ScAnswer) answer = typed_answer("text/plain", cases[i].body);
        g_autoptr(ScExtraction) extraction = sc_extract(recipe, answer, NULL, NULL);

        g_test_message("%s", cases[i].body);
        g_assert_cmpint(extraction->finding, ==, cases[i].finding);
    }
}

static void test_numbers(void)
{
    static const char *const cases[][3] = {
        {"1.005", "1234.00", "1.01"},
        {"-999999.95", "1.234,0", "-1.000.000,0"},
        {"1234567.5", "1\u202f234", "1\u202f234\u202f568"},
        {"-0.004", "1,234.00", "0.00"},
        {"5e-3", "1234.00", "0.01"},
        {"1.5E+3", "1'234", "1'500"},
        {"0.5", "1234", "1"},
        {"12345678901234567890", "1,234", "12,345,678,901,234,567,890"},
        {"12 kg", "1234", NULL},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = sc_number_format(cases[i][0], cases[i][1]);

        g_assert_true(sc_number_format_is_sample(cases[i][1]));
        g_assert_cmpstr(text, ==, cases[i][2]);
    }
}

static void test_format_of_answer(void)
{
    static const struct {
        const char *type, *download, *body, *format;
    } cases[] = {
        {"text/csv", NULL, "[1]", "json"},
        {"application/atom+xml", NULL, "<feed/>", "xml"},
        {"text/html", NULL, "<?xml version='1.0'?><a/>", "xml"},
        {"text/tab-separated-values", NULL, "a\tb", "csv"},
        {"application/octet-stream", "attachment; filename=\"A.CSV\"", "a,b", "csv"},
        {"application/xhtml+xml", NULL, "<?xml version='1.0'?><html/>", NULL},
        {"text/plain", NULL, "a,b", NULL},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScResponse) response = test_response(200, cases[i].body);
        ScFormat format;

        sc_headers_set(response->headers, "content-type", cases[i].type);
        if (cases[i].download)
            sc_headers_add(response->headers, "content-disposition", cases[i].download);

        g_autoptr(ScAnswer) answer = sc_answer_new(response);
        const char *found = sc_answer_data(answer, &format) ? sc_format_name(format) : NULL;

        g_assert_cmpstr(found, ==, cases[i].format);
    }
}

static void assert_xml_fails(const char *body, ScErrorCode code)
{
    g_autoptr(ScAnswer) answer = typed_answer("text/xml", body);
    g_autoptr(GError) error = NULL;

    g_assert_null(sc_answer_data_as(answer, SC_FORMAT_XML, &error));
    g_assert_cmpint(sc_error_code(error), ==, code);
}

static void test_bad_xml(void)
{
    g_autoptr(GString) deep = g_string_new(NULL);
    g_autoptr(GString) bomb = g_string_new("<!DOCTYPE a [<!ENTITY e0 '");

    for (int i = 0; i < 1000; i++) {
        g_string_append(deep, "<a>");
        g_string_append_c(bomb, 'x');
    }
    g_string_append(bomb, "'>");
    for (int i = 0; i < 40; i++)
        g_string_append_printf(bomb, "<!ENTITY e%d '&e%d;&e%d;'>", i + 1, i, i);
    assert_xml_fails(g_string_append(bomb, "]><a>&e40;</a>")->str, SC_ERROR_LIMIT);
    assert_xml_fails(deep->str, SC_ERROR_LIMIT);
    assert_xml_fails("<a><b>1</b><b>2", SC_ERROR_SERVER);
    assert_xml_fails("<a></b>", SC_ERROR_DRIFT);
}

static void count_row(const ScJson *row, void *count)
{
    assert_json(row, "{'a':'é\\n','b':'2'}");
    ++*(int *)count;
}

static void test_csv_in_pieces(void)
{
    enum {
        ROWS = 20000,
        PIECE = 7
    };
    g_autoptr(GString) text = g_string_new("a;b\r\n");
    int count = 0;
    g_autoptr(ScCsvReader) reader = sc_csv_reader_new(count_row, &count, NULL);

    for (int i = 0; i < ROWS; i++)
        g_string_append(text, "\"é\n\";2\r\n");
    for (size_t at = 0; at < text->len; at += PIECE)
        g_assert_true(sc_csv_reader_feed(reader, text->str + at, MIN(PIECE, text->len - at), NULL));
    g_assert_cmpint(count, ==, ROWS);
    g_assert_true(sc_csv_reader_finish(reader, NULL));
    g_assert_cmpstr(sc_csv_reader_names(reader)[1], ==, "b");
}

/* Read as a page, this feed would be a sign-in form under the title of a wall. */
static void test_feed_is_judged_as_data(void)
{
    g_autoptr(ScOperation) op = test_operation("{'response':" FEED "}}");
    g_autoptr(ScAnswer) feed = typed_answer(
        "text/xml", "<rss><channel><title>Just a moment...</title><item><form>"
                    "<input name='user'/><input type='password'/></form></item></channel></rss>");
    g_autoptr(ScAnswer) page =
        test_answer("<html><form method=post action=/login><input name=user><input name=password "
                    "type=password></form></html>");
    g_autoptr(ScVerdict) of_feed = sc_classify(op, feed, NULL, 0);
    g_autoptr(ScVerdict) of_page = sc_classify(op, page, NULL, 0);

    g_assert_no_error(of_feed->error);
    g_assert_cmpint(sc_error_code(of_page->error), ==, SC_ERROR_AUTH);
    g_assert_cmpint(sc_answer_kind(feed), ==, SC_ANSWER_HTML);
}

#define REFRESH(content) "<meta http-equiv=Refresh content='" content "'>"

static void test_refresh(void)
{
    static const char *const cases[][2] = {
        {REFRESH("2; URL = /r?a=1"), "https://shop.test/r?a=1"},
        {REFRESH("2.5"), "https://shop.test/find?q=heron"},
        {REFRESH("2;/r") "<li>a row", NULL},
        {REFRESH("2;/r") "<p class=none>", NULL},
        {REFRESH("300"), NULL},
        {"<noscript>" REFRESH("2;/r") "</noscript>", NULL},
    };
    g_autoptr(ScRecipe) recipe =
        test_recipe("{'followsRefresh':true,'html':{'items':'li','fields':{},'empty':'.none'}}");

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScResponse) response = test_response(200, cases[i][0]);
        gint64 delay_ms = 0;
        g_autofree char *target = sc_pending_refresh(recipe, response, &delay_ms);

        g_assert_cmpstr(target, ==, cases[i][1]);
        g_assert_true(!target || delay_ms == 2000);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/extract/tables/rows", test_rows);
    g_test_add_func("/extract/tables/no-rows", test_no_rows);
    g_test_add_func("/extract/tables/numbers", test_numbers);
    g_test_add_func("/extract/tables/format-of-answer", test_format_of_answer);
    g_test_add_func("/extract/tables/bad-xml", test_bad_xml);
    g_test_add_func("/extract/tables/csv-in-pieces", test_csv_in_pieces);
    g_test_add_func("/extract/tables/feed-is-judged-as-data", test_feed_is_judged_as_data);
    g_test_add_func("/extract/pending/refresh", test_refresh);
    return g_test_run();
}
