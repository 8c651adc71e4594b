#include "answers.h"
#include "base/bytes.h"
#include "base/text.h"
#include "extract/extract.h"
#include "extract/literal.h"
#include "proof/propose.h"
#include "json/path.h"

static void test_literals(void)
{
    static const char *const cases[][2] = {
        {"{a:'it\\'s \"x\"\\x21', /* c */ $b:[.5,!0,void 0,],} rest",
         "{\"a\":\"it's \\\"x\\\"\\u0021\",\"$b\":[0.5,true,null]}"},
        {"JSON.parse('{\"a\":1}')", "{\"a\":1}"},
        {"JSON.parse(decodeURIComponent(\"%5B1%5D\"))", "[1]"},
        {"(function(a,b){return {x:a,y:[b,a]}}(1,{c:new Date(\"d\")}));",
         "{\"x\":1,\"y\":[{\"c\":\"d\"},1]}"},
        {"{a:run()}", "null"},
        {"{a:`${x}`}", "null"},
        {"[1 2]", "null"},
        {"{a:'open", "null"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GBytes) text = sc_bytes_from_text(cases[i][0]);
        size_t end;
        g_autoptr(ScJson) value = sc_literal_read(text, 0, &end);
        g_autofree char *written = sc_json_to_string(value);

        g_assert_cmpstr(written, ==, cases[i][1]);
    }
}

static void test_formats(void)
{
    static const char *const cases[][3] = {
        {"<script type=application/ld+json>{'@graph':[{'@type':['A','B'],'n':'x\ny'}]}</script>",
         "json-ld.B[0].n", "'x y'"},
        {"<script id=__NEXT_DATA__ type=application/json>{'props':{'n':1}}</script>",
         "next-data.props.n", "1"},
        {"<script>self.__next_f.push([1,'a:T3,\\u00e9x5:[\\'$\\',\\'$L2\\',null,{\\'hits\\':[{\\'t'"
         "])"
         "</script><script>self.__next_f.push([1,'\\':\\'$a\\',\\'p\\':\\'$$5\\'}]}]\\n'])</"
         "script>",
         "next-flight.props.hits[0]", "[{'t':'éx','p':'$5'}]"},
        {"<script id=__NUXT_DATA__ type=application/json>"
         "[['Reactive',1],{'list':2,'self':1,'none':-1},[3,3],{'at':4},['Date','d']]</script>",
         "nuxt", "{'list':[{'at':'d'},{'at':'d'}],'self':null,'none':null}"},
        {"<script>window.__STATE__={'ROOT_QUERY':{'find({\\'q\\':1})':[{'__ref':'B:1'}]},"
         "'B:1':{'t':'x','same':{'__ref':'B:1'}}}</script>",
         "apollo.find", "[{'t':'x','same':null}]"},
        {"<script>var a = 1; window['S'] = {n: 2}; go()</script>", "window", "{'S':{'n':2}}"},
        {"<script>show({'n':3});</script>", "jsonp.show[0].n", "3"},
        {"<script id=d type=application/json>[4]</script>", "json-script.d[0]", "[4]"},
        {"<div data-page={&quot;n&quot;:5}>", "attribute.data-page[0].n", "5"},
        {"<pre>GET /a</pre><pre><b>200 OK</b>\n\n{'n': '<a>x  y</a>'}</pre>", "pre.n", "'x  y'"},
        {"<pre>[]</pre>", "pre", "[]"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScAnswer) answer = test_answer(cases[i][0]);
        g_autoptr(ScJson) value = sc_path_lookup(cases[i][1], sc_answer_embedded(answer));

        assert_json(value, cases[i][2]);
    }
}

static void test_sveltekit_data(void)
{
    static const char *const cases[][2] = {
        {"{'type':'data','nodes':[null,{'type':'data','data':[{'user':1},'al'],'uses':{}},"
         "{'type':'data','data':[{'hits':1},[2],{'n':3},7],'uses':{}}]}",
         "{'user':'al','hits':[{'n':7}]}"},
        {"{'type':'data','nodes':[{'type':'skip'},{'type':'error','error':'gone'}]}",
         "{'error':'gone'}"},
        {"{'type':'data','nodes':[{'id':1}]}", "{'type':'data','nodes':[{'id':1}]}"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScAnswer) answer = test_answer(cases[i][0]);

        assert_json(sc_answer_json(answer, NULL), cases[i][1]);
    }
}

/* Each record names the next one twice, so the whole tree would have 2^60 values. */
static void test_references_that_multiply(void)
{
    g_autoptr(GString) page = g_string_new("<script id=__NUXT_DATA__ type=application/json>[");

    for (int i = 1; i <= 60; i++)
        g_string_append_printf(page, "{'a':%d,'b':%d,'n':60},", i, i);
    g_string_append(page, "'end']</script>");

    g_autoptr(ScAnswer) answer = test_answer(page->str);
    g_autoptr(ScJson) value = sc_path_lookup("nuxt.a.b.n", sc_answer_embedded(answer));

    assert_json(value, "'end'");
}

/* A chain of 70 records, of which 64 are followed. */
static void test_a_recipe_reads_no_cut_value(void)
{
    static const char *const cases[][2] = {
        {"'extract':'%s','pick':['n']", "{'n':'end'}"},
        {"'extract':'%s'"},
        {"'extract':'%s.a.n'"},
        {"'extract':'%s','pick':['n','a']"},
        {"'extract':'%s','pick':['n','a.n']"},
        {"'extract':'%s','pick':['n','u=link:/{a.n}']"},
        {"'extract':'%s','pick':['n'],'where':['a.n=end']"},
    };
    g_autoptr(GString) page = g_string_new("<script id=__NUXT_DATA__ type=application/json>[");
    g_autoptr(GString) last_followed = g_string_new(NULL);

    for (int i = 1; i <= 70; i++)
        g_string_append_printf(page, "{'a':%d,'n':70},", i);
    g_string_append(page, "'end']</script>");
    for (int i = 1; i < 64; i++)
        g_string_append(last_followed, ".a");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *keys = sc_text_replace(cases[i][0], "%s", last_followed->str);
        g_autofree char *text =
            g_strconcat("{'format':'embedded','embedded':{'source':'nuxt'},", keys, "}", NULL);
        g_autoptr(ScRecipe) recipe = test_recipe(text);
        g_autoptr(ScAnswer) answer = test_answer(page->str);
        g_autoptr(GError) error = NULL;
        g_autoptr(ScJson) data = sc_extract_data(recipe, answer, NULL, &error);

        if (cases[i][1])
            assert_json(data, cases[i][1]);
        else
            g_assert_error(error, SC_ERROR, SC_ERROR_LIMIT);
    }
}

static void assert_title_is_read(const char *path, const char *title)
{
    g_autoptr(GBytes) page = test_read_file(path);
    g_autoptr(ScAnswer) answer = sc_answer_new_page(page, "https://cook.test/");
    g_autoptr(ScJson) wants = sc_json_new_object();

    sc_json_set_string(wants, "title", title);

    g_auto(ScLoneVisit) lone = sc_lone_visit(answer, wants);
    g_autoptr(GPtrArray) tables = sc_propose_data(&lone.evidence, 1, NULL);
    g_autoptr(ScRecipe) recipe = sc_table_recipe(tables->pdata[0]);
    g_autoptr(ScJson) data = sc_extract_data(recipe, answer, NULL, NULL);
    g_autofree char *read = g_strdup(sc_json_get_string(data, "title"));

    g_test_message("%s %s", path, recipe->extract);
    g_assert_nonnull(read);
    g_assert_cmpstr(g_strstrip(read), ==, title);
}

static void test_saved_pages(void)
{
    g_autofree char *folder = test_shared_path("corpus/embedded");

    if (!folder)
        return;

    g_autofree char *labels = g_build_filename(folder, "expected.json", NULL);
    g_autoptr(GBytes) bytes = test_read_file(labels);
    g_autoptr(ScJson) expected = sc_json_parse_bytes(bytes, NULL);

    g_assert_cmpuint(sc_json_length(expected), >, 0);
    for (size_t i = 0; i < sc_json_length(expected); i++) {
        g_autofree char *path = g_build_filename(folder, sc_json_key_at(expected, i), NULL);

        assert_title_is_read(path, sc_json_get_string(sc_json_at(expected, i), "title"));
    }
}

/* Every element names the same long row, so the later ones lie past the budget for expanding. */
static void test_a_flight_stream_past_its_budget_is_not_read_in_part(void)
{
    g_autofree char *long_text = g_strnfill(100000, 'x');
    g_autoptr(GString) stream = g_string_new(NULL);

    g_string_printf(stream, "1:{'text':'%s'}\n2:[['$','$L3',null,{'head':{'n':0}}],", long_text);
    for (int i = 0; i < 400; i++)
        g_string_append_printf(stream, "['$','$L3',null,{'row':{'n':%d,'more':'$1'}}],", i);
    g_string_append(stream, "null]\n");

    g_autoptr(ScResponse) response = test_response(200, stream->str);

    sc_headers_set(response->headers, "content-type", "text/x-component");

    g_autoptr(ScAnswer) answer = sc_answer_new(response);
    g_autoptr(ScRecipe) first = test_recipe("{'extract':'props.head[0]','pick':['n']}");
    g_autoptr(ScRecipe) all = test_recipe("{'extract':'props.row','pick':['n']}");
    g_autoptr(ScJson) row = sc_extract_data(first, answer, NULL, NULL);
    g_autoptr(GError) error = NULL;

    assert_json(row, "{'n':0}");
    g_assert_null(sc_extract_data(all, answer, NULL, &error));
    g_assert_error(error, SC_ERROR, SC_ERROR_LIMIT);
}

static void test_route_data_past_the_limit_is_not_read(void)
{
    g_autoptr(GString) body =
        g_string_new("{'type':'data','nodes':[{'type':'data','uses':{},'data':[");

    for (int i = 1; i <= 70; i++)
        g_string_append_printf(body, "{'a':%d},", i);
    g_string_append(body, "'end']}]}");

    g_autoptr(ScAnswer) answer = test_answer(body->str);
    g_autoptr(ScRecipe) recipe = test_recipe("{'extract':'a'}");
    g_autoptr(GError) error = NULL;

    g_assert_null(sc_extract_data(recipe, answer, NULL, &error));
    g_assert_error(error, SC_ERROR, SC_ERROR_LIMIT);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/embedded/literals", test_literals);
    g_test_add_func("/embedded/formats", test_formats);
    g_test_add_func("/embedded/references-that-multiply", test_references_that_multiply);
    g_test_add_func("/embedded/no-cut-value", test_a_recipe_reads_no_cut_value);
    g_test_add_func("/embedded/flight-past-budget",
                    test_a_flight_stream_past_its_budget_is_not_read_in_part);
    g_test_add_func("/embedded/route-data-past-limit", test_route_data_past_the_limit_is_not_read);
    g_test_add_func("/embedded/saved-pages", test_saved_pages);
    g_test_add_func("/embedded/sveltekit-data", test_sveltekit_data);
    return g_test_run();
}
