#include "extract/extract.h"

#include "answers.h"
#include "extract/no_results.h"
#include "extract/outline.h"
#include "extract/pick.h"
#include "extract/read.h"
#include "extract/shape.h"
#include "extract/validate.h"

#define LIST "{'format':'html','html':{'items':'#list li','fields':{'t':'b','u':'a@href'}"

static ScExtraction *extract(const ScRecipe *recipe, const char *body)
{
    g_autoptr(ScAnswer) answer = test_answer(body);
    g_autoptr(ScJson) arguments = test_json("{'q':'HÉRON','id':'7'}");
    g_autoptr(GError) error = NULL;
    ScExtraction *extraction = sc_extract(recipe, answer, arguments, &error);

    g_assert_no_error(error);
    return extraction;
}

static void test_data(void)
{
    static const struct {
        const char *recipe, *body, *data;
    } cases[] = {
        {"{}", "\xef\xbb\xbf {'a':1.10}", "{'a':1.10}"},
        {"{}", "for (;;);{'a':1}", "{'a':1}"},
        {"{}", "while(1);[1]while(1);[2]", "[[1],[2]]"},
        {"{'xssiPrefix':'&&&'}", "&&&[1]", "[1]"},
        {"{}", "9\n[1]\n\n2\n{'a':2}\n", "[[1],{'a':2}]"},
        {"{}", "{'a':1}\n{'a':2}\n", "[{'a':1},{'a':2}]"},
        {"{}", "/**/ typeof cb === 'function' && cb({'a':1});", "{'a':1}"},
        {"{}",
         "[9007199254740991,9007199254740992,-46343432142135234540,1.5e300,'1 \\' "
         "99999999999999999']",
         "[9007199254740991,'9007199254740992','-46343432142135234540',1.5e300,'1 \\' "
         "99999999999999999']"},
        {"{'extract':'a.b','pick':['id']}", "{'a':'{\\'b\\':[{\\'id\\':4634343214213523454}]}'}",
         "[{'id':'4634343214213523454'}]"},
        {"{'pick':['n=a.b','id=u~/p/(\\\\d+)','z']}", "[{'a':{'b':null},'u':'/p/12'},{'x':1},3]",
         "[{'n':null,'id':'12'},3]"},
        {"{'pick':['n=n~(.+)']}", "[{'n':1.50},{'n':true}]", "[{'n':'1.50'}]"},
        {"{'pick':['a=link:/~i/{n.id}','b=link:{u}']}",
         "[{'n':{'id':'x/?'},'u':'/p?q=1'},{'u':'//c.test/'}]",
         "[{'a':'https://shop.test/~i/x%2F%3F','b':'https://shop.test/p?q=1'},{'b':'https://c.test/"
         "'}]"},
        {"{'pick':['word=.']}", "['a','b']", "[{'word':'a'},{'word':'b'}]"},
        {"{'extract':'pages.*.t'}", "{'pages':{'12':{'t':'a'},'7':{'t':'b'}}}", "['a','b']"},
        {"{'extract':'item-*.t'}", "{'other':{'t':'a'},'item-7':{'t':'b'}}", "'b'"},
        {"{'pick':['z'],'where':['name~{q}']}", "[{'name':'Grey héron','z':1},{'name':'x','z':2}]",
         "[{'z':1}]"},
        {"{'where':['z={id}','y={absent}']}", "[{'z':7.0},{'z':77},{'z':[1,7]}]",
         "[{'z':7.0},{'z':[1,7]}]"},
        {LIST "}}", "<ul id=list><li><b>A\n b</b><a href=/1></a><li><b>C</b><li>x</ul>",
         "[{'t':'A b','u':'https://shop.test/1'},{'t':'C'}]"},
        {LIST "}}", "<ul id=list><li><b>Loading…</b><li><b>Loading</b></ul>",
         "[{'t':'Loading…'},{'t':'Loading'}]"},
        {"{'format':'html'}", "<p>raw", "'<p>raw'"},
        {"{'format':'embedded','embedded':{'regex':'data = (.)'},'extract':'a'}",
         "<script>data = {a: [1, '}'], b: undefined,}; go()</script>", "[1,'}']"},
        {"{'format':'embedded','embedded':{'regex':'v=(\\\\S+)'}}", "<p>v=1.2.3 x", "'1.2.3'"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScRecipe) recipe = test_recipe(cases[i].recipe);
        g_autoptr(ScExtraction) extraction = extract(recipe, cases[i].body);

        assert_json(extraction->data, cases[i].data);
        g_assert_cmpint(extraction->finding, ==, SC_FOUND_DATA);
    }
}

static void test_no_rows(void)
{
    static const struct {
        const char *recipe, *body;
        ScFinding finding;
        const char *reason;
    } cases[] = {
        {"{'extract':'hits','pick':['t']}", "{'hits':[]}", SC_FOUND_NO_RESULTS},
        {"{'where':['t~{q}']}", "[{'t':'otter'}]", SC_FOUND_NO_RESULTS},
        {LIST ",'empty':'.none'}}", "<p class=none>Nothing", SC_FOUND_NO_RESULTS},
        {LIST "}}", "<ul id=list></ul>", SC_FOUND_EMPTY_CONTAINER, "matched nothing"},
        {LIST ",'empty':'.none'}}", "<p class=none hidden>x", SC_FOUND_NOTHING, "matched nothing"},
        {LIST "}}", "<ul id=list><li><b></b><li>x</ul>", SC_FOUND_NOTHING, "none of their fields"},
        {"{'format':'html','html':{'items':'main','fields':{'t':'h1','p':'all:p'}}}",
         "<main><h1>Loading…</h1><p>loading price...<p></main>", SC_FOUND_NOTHING, "still loading"},
        {"{'extract':'data.hits'}", "{'data':{'items':[]}}", SC_FOUND_NOTHING,
         "nothing after \"data\"; the keys there are items"},
        {"{'extract':'hits'}", "{'hits':null}", SC_FOUND_NOTHING, "only null"},
        {"{'pick':['t']}", "[{'title':'a'}]", SC_FOUND_NOTHING, "none of the picked fields"},
        {"{'where':['t~{q}']}", "[{'title':'a'}]", SC_FOUND_NOTHING, "to filter by"},
        {"{}", "<p>page", SC_FOUND_WRONG_FORMAT, "a page where JSON was due"},
        {"{}", "[{'a':1},{'a']", SC_FOUND_WRONG_FORMAT, "line 1"},
        {"{}", "{'a':1}\n{'a']", SC_FOUND_WRONG_FORMAT, "line 2"},
        {"{}", "[1]\n12\n", SC_FOUND_WRONG_FORMAT, "not JSON"},
        {LIST "}}", "{'a':1}", SC_FOUND_WRONG_FORMAT, "JSON where a page was due"},
        {"{'required':['b']}", "[{'a':1},{'a':2}]", SC_FOUND_LOST_FIELD, "from 2 of 2 rows"},
        {"{'required':['b']}", "[{'a':1},{'b':2}]", SC_FOUND_DATA, "from 1 of 2 rows"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScRecipe) recipe = test_recipe(cases[i].recipe);
        g_autoptr(ScExtraction) extraction = extract(recipe, cases[i].body);

        g_assert_cmpint(extraction->finding, ==, cases[i].finding);
        if (cases[i].reason)
            assert_contains(extraction->reason, cases[i].reason);
        else
            assert_json(extraction->data, "[]");
    }
}

static void test_events(void)
{
    g_autoptr(ScResponse) response = test_response(
        200, ": hello\r\nid: 4\r\ndata: {'a':\r\ndata: 1}\r\n\r\nevent: end\ndata:7\n\ndata: cut");

    sc_headers_set(response->headers, "content-type", "text/event-stream");

    g_autoptr(ScAnswer) answer = sc_answer_new(response);

    assert_json(sc_answer_json(answer, NULL),
                "[{'event':'message','id':'4','data':{'a':1}},{'event':'end','data':'7'}]");
}

static void test_shape(void)
{
    static const struct {
        const char *pick, *body;
        ScFinding finding;
        const char *reason;
    } cases[] = {
        {",'pick':['t','n','o']", "{'hits':[{'t':'a'},{'t':'b','n':1}]}", SC_FOUND_DATA},
        {",'pick':['t','n']", "{'hits':[{'t':'a','count':1}]}", SC_FOUND_LOST_FIELD,
         "\"n\" is missing"},
        {",'pick':['t','n']", "{'hits':[{'t':'a','n':'1'}]}", SC_FOUND_LOST_FIELD,
         "from number to string"},
        {",'pick':['t','x=u.v']", "{'hits':[{'t':'a','u':{}}]}", SC_FOUND_LOST_FIELD, "\"x\""},
        {"", "{'hits':[{'t':'a','n':1,'u':{'v':2}}]}", SC_FOUND_DATA},
        {"", "{'hits':[{'title':'a'}]}", SC_FOUND_NOTHING, "key paths"},
        {"", "{'hits':'none'}", SC_FOUND_NOTHING, "from array to string"},
    };
    g_autoptr(ScAnswer) example =
        test_answer("{'hits':[{'t':'a','n':1,'o':1,'u':{'v':1}},{'t':'b','n':2,'u':{'v':1}}]}");

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat("{'extract':'hits'", cases[i].pick, "}", NULL);
        g_autoptr(ScRecipe) recipe = test_recipe(text);

        recipe->shape = sc_shape_learn(recipe, example);

        g_autoptr(ScExtraction) extraction = extract(recipe, cases[i].body);

        g_assert_cmpint(extraction->finding, ==, cases[i].finding);
        if (cases[i].reason)
            assert_contains(extraction->reason, cases[i].reason);
    }
}

static void test_rows_without_picks_keep_a_value(void)
{
    static const struct {
        const char *recipe, *example, *body;
        bool is_data;
    } cases[] = {
        {"{'extract':'l'}", "{'l':[{'t':'a','n':1}]}", "{'l':[{'title':'a','count':1}]}"},
        {"{'extract':'l'}", "{'l':[{'t':'a','n':1}]}", "{'l':[{'t':null,'n':null}]}"},
        {"{'extract':'l'}", "{'l':[{'t':'a','n':1}]}", "{'l':[{'t':null},{'t':'b'}]}", true},
        {"{'extract':'l[*].r'}", "{'l':[{'r':{'t':'a'}}]}", "{'l':[{'r':{'title':'a'}}]}"},
        {"{}", "[{'node':{'t':'a'}}]", "[{'node':{'t':null}}]"},
        {"{}", "{'t':'a'}", "{'title':'a'}"},
        {"{}", "{'t':'a','o':null}", "{'t':null,'o':false}", true},
        {"{}", "{'n':1,'l':[{'t':'a'}]}", "{'n':1,'l':[{'title':'a'}]}"},
        {"{}", "{'next':'b','l':[{'t':'a'}]}", "{'next':null,'l':[]}", true},
        {"{}", "{'next':'b','l':{'12':{'t':'a'}}}", "{'next':null,'l':{}}", true},
        {"{}", "[[1,2]]", "[[3]]", true},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScRecipe) recipe = test_recipe(cases[i].recipe);
        g_autoptr(ScAnswer) example = test_answer(cases[i].example);

        recipe->shape = sc_shape_learn(recipe, example);

        g_autoptr(ScExtraction) extraction = extract(recipe, cases[i].body);

        g_test_message("%s", cases[i].body);
        g_assert_cmpint(extraction->finding, ==,
                        cases[i].is_data ? SC_FOUND_DATA : SC_FOUND_NOTHING);
    }
}

static void test_shape_holds_no_ids(void)
{
    g_autoptr(ScRecipe) recipe = test_recipe("{}");
    g_autoptr(ScAnswer) answer = test_answer("{'users':{'4711':{'n':'a'},'12':{'n':null}}}");
    g_autoptr(ScJson) shape = sc_shape_learn(recipe, answer);

    assert_json(shape, "{'users':'object','users.*':'object','users.*.n':'null'}");
}

static void test_learned_no_results(void)
{
    static const struct {
        const char *body;
        ScFinding finding;
    } cases[] = {
        {"{'q':'kite','took':9,'total':0,'note':'No matches'}", SC_FOUND_NO_RESULTS},
        {"{'q':'kite','took':0,'total':3,'note':'No matches'}", SC_FOUND_NOTHING},
        {"{'q':'kite','took':0,'total':0,'note':'Index offline'}", SC_FOUND_NOTHING},
        {"{'q':'kite','took':0,'total':0,'note':'No matches','rows':[{'t':1}]}", SC_FOUND_NOTHING},
    };
    g_autoptr(ScRecipe) recipe = test_recipe("{'extract':'hits'}");
    g_autoptr(ScAnswer) some = test_answer("{'q':'otter','took':3,'total':1,'hits':[{'t':1}]}");
    g_autoptr(ScAnswer) none = test_answer("{'q':'zzqq','took':0,'total':0,'note':'No matches'}");

    g_autoptr(ScJson) rows = sc_extract_data(recipe, some, NULL, NULL);

    g_assert_null(sc_no_results_learn(recipe, some, some, rows, "zzqq"));
    recipe->no_results = sc_no_results_learn(recipe, some, none, NULL, "zzqq");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScExtraction) extraction = extract(recipe, cases[i].body);

        g_assert_cmpint(extraction->finding, ==, cases[i].finding);
    }
}

static void test_bad_recipes(void)
{
    static const char *const cases[][2] = {
        {"{'extract':'a[x]'}", "extract: bad path \"a[x]\" at position 3"},
        {"{'pick':['a','b=c~(']}", "pick: field \"b=c~(\""},
        {"{'pick':['a','a=b']}", "two fields are named \"a\""},
        {"{'where':['name']}", "neither ~ nor ="},
        {"{'format':'html','html':{'items':'li','fields':{'t':'a[['}}}", "html: field \"t\""},
        {"{'format':'embedded','embedded':{'source':'jsonld'}}", "did you mean \"json-ld\""},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScRecipe) recipe = test_recipe(cases[i][0]);
        g_autoptr(GError) error = NULL;

        g_assert_false(sc_recipe_validate(recipe, &error));
        g_assert_error(error, SC_ERROR, SC_ERROR_INPUT);
        assert_contains(error->message, cases[i][1]);
    }
}

static void test_cut_json_is_the_servers_fault(void)
{
    static const char *const bodies[] = {"[{'a':1},{'a'", "{'a':1}\n{'a'"};

    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++) {
        g_autoptr(ScRecipe) recipe = test_recipe("{}");
        g_autoptr(ScAnswer) answer = test_answer(bodies[i]);
        g_autoptr(GError) error = NULL;

        g_assert_null(sc_extract(recipe, answer, NULL, &error));
        g_assert_error(error, SC_ERROR, SC_ERROR_SERVER);
        assert_contains(error->message, "cut short");
    }
}

static void test_pick_lists(void)
{
    const char *const expected[] = {"a", "n=b~([\\d,]{1,2})", "c~x,y", "[\"p,q\"]", "d~\\(", "e",
                                    NULL};
    g_auto(GStrv) entries = sc_pick_split("a, n=b~([\\d,]{1,2}),c~x\\,y,[\"p,q\"],d~\\(,e,");
    g_autofree char *joined = sc_pick_join(expected);
    g_auto(GStrv) again = sc_pick_split(joined);

    g_assert_cmpstrv(entries, expected);
    g_assert_cmpstrv(again, expected);
}

static ScJson *read_value(ScReadKind kind, const char *expression, const char *where,
                          const char *body, GError **error)
{
    g_autoptr(ScAnswer) answer = test_answer(body);
    g_autoptr(ScJson) arguments = test_json("{'old':'b'}");
    const ScRead read = {kind, (char *)expression, where ? (char *)"all" : NULL, (char *)where};

    return sc_read_value(&read, answer, arguments, error);
}

static void test_lookup_values(void)
{
    static const struct {
        ScReadKind kind;
        const char *expression, *where, *body, *value;
        ScErrorCode code;
    } cases[] = {
        {SC_READ_JSON, "id", NULL, "{'id':4634343214213523454}", "4634343214213523454"},
        {SC_READ_JSON, "id", "n={old}", "{'all':[{'n':'a','id':1},{'n':'b','id':2}]}", "2"},
        {SC_READ_CSS, "[name=t]@value", NULL, "<div hidden><input name=t value=a&amp;b>", "'a&b'"},
        {SC_READ_REGEX, "token\":\"(.*?)\"}", NULL, "<script>{'token':'a+\\\\'}</script>",
         "'a+\\\\'"},
        {SC_READ_HEADER, "content-type", NULL, "{}", "'application/json'"},
        {SC_READ_JSON, "id", NULL, "{'id':''}", NULL, SC_ERROR_DRIFT},
        {SC_READ_JSON, "id", "n={old}", "{'all':[{'n':'a','id':1}]}", NULL, SC_ERROR_INPUT},
        {SC_READ_JSON, "id", "n={old}", "{'all':[{'n':'b'},{'n':'b'}]}", NULL, SC_ERROR_INPUT},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(ScJson) value =
            read_value(cases[i].kind, cases[i].expression, cases[i].where, cases[i].body, &error);

        if (cases[i].value)
            assert_json(value, cases[i].value);
        else
            g_assert_error(error, SC_ERROR, (int)cases[i].code);
    }
}

static void test_outline(void)
{
    g_autoptr(ScJson) json = test_json("{'hits':[{'n':1,'a.b':null},{'n':2}],'pair':[true,[]]}");
    g_autoptr(ScJson) outline = sc_outline_json(json);

    assert_json(outline, "['hits: array of 2','hits[*].n: number 1','hits[*][\\'a.b\\']: null',"
                         "'pair: array of 2','pair[0]: boolean true','pair[1]: array of 0']");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/extract/data", test_data);
    g_test_add_func("/extract/no-rows", test_no_rows);
    g_test_add_func("/extract/cut-json", test_cut_json_is_the_servers_fault);
    g_test_add_func("/extract/events", test_events);
    g_test_add_func("/extract/shape", test_shape);
    g_test_add_func("/extract/rows-without-picks", test_rows_without_picks_keep_a_value);
    g_test_add_func("/extract/shape-holds-no-ids", test_shape_holds_no_ids);
    g_test_add_func("/extract/learned-no-results", test_learned_no_results);
    g_test_add_func("/extract/bad-recipes", test_bad_recipes);
    g_test_add_func("/extract/pick-lists", test_pick_lists);
    g_test_add_func("/extract/lookup-values", test_lookup_values);
    g_test_add_func("/extract/outline", test_outline);
    return g_test_run();
}
