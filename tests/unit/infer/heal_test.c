/* Rescans, learning again for a heal, and finding two pages of a list. */
#include <string.h>

#include "base/bytes.h"
#include "base/text.h"
#include "infer/heal.h"
#include "infer/runs.h"
#include "paging/pairs.h"
#include "support.h"

#define OLD_ID "Aa1x9Kq2Lm3Nb4Vc5Xz6"
#define NEW_ID "Zz9y1Jp8Mk7Bn6Cv5Xx4"
#define RIVAL_ID "Qq5w3Er7Ty1Ui9Op2As8"
#define LATER_MS 86400000

#define TOKEN_PAGE "{'page':'/p/$1','answer':'<meta name=csrf content=Xk29fJq7Lm41Zp8R$2>'}"
#define RESOLVE "{'fetch':'/resolve?slug=$1','answer':{'id':$2}}"
#define ANSWER "'headers':{'x-csrf-token':'Xk29fJq7Lm41Zp8R$2'},'answer':{'rows':[1]}"

static const TestLesson with_everything = {
    .script = "[" TOKEN_PAGE ", " RESOLVE ", {'fetch':'/items/$2?q=$1&t=$3&v=search'," ANSWER "}]",
    .values = {"heron|7|1790000000", "otter|12|1790000030"},
    .examples = "{'q':'$1'}",
    .trigger = "/p/{q}",
    .recipe = "{'extract':'rows'}"};

static ScResponse *source_of(const char *url, const char *type, const char *text)
{
    ScResponse *source = sc_response_new(200, url);
    g_autofree char *code = g_strdelimit(g_strdup(text), "'", '"');

    sc_headers_add(source->headers, "content-type", type);
    g_bytes_unref(source->body);
    source->body = sc_bytes_from_text(code);
    return source;
}

static void test_rescan(void)
{
    static const struct {
        const char *code, *found;
        bool write;
    } cases[] = {
        {"{id:'" NEW_ID "',type:'query',flags:[1,2],name:'Find'},{id:'" RIVAL_ID "'}", NEW_ID},
        {"{Other:'" RIVAL_ID "',Find:'" NEW_ID "'}", NEW_ID},
        {"/* Find " RIVAL_ID " was it */ get('/gql/" NEW_ID "/Find')", NEW_ID},
        {"{id:'" NEW_ID "',name:'FindAll'}", NULL},
        {"{id:'" OLD_ID "',name:'Find'}", NULL},
        {"['" NEW_ID "','Find','" RIVAL_ID "']", NULL},
        {"['" NEW_ID "','Find',0,'" RIVAL_ID "']", NEW_ID},
        {"['" NEW_ID "','Find',0,'" RIVAL_ID "']", NULL, true},
    };
    const TestLesson lesson = {.script = "[{'fetch':'/gql/" OLD_ID "/Find','answer':[1]}]",
                               .values = {""}};
    g_auto(TestOutcome) outcome = test_learn(&lesson);

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScResponse) script =
            source_of(TEST_SITE "/app.js", "text/javascript", cases[i].code);
        g_autoptr(GPtrArray) sources = g_ptr_array_new();

        g_ptr_array_add(sources, script);
        outcome.learned->operation->read_only = !cases[i].write;

        g_autoptr(ScOperation) healed = sc_rescan(outcome.learned->operation, sources);

        g_assert_cmpstr(healed ? healed->request->url : NULL, ==,
                        cases[i].found ? TEST_SITE "/gql/" NEW_ID "/Find" : NULL);
    }
}

static void test_scripts(void)
{
    static const char *const cases[][3] = {
        {"text/html",
         "<!doctype html><script src=/a.js></script><link rel=modulepreload href=b.js>"
         "<script>import('/c.js')</script>",
         "/a.js /static/js/b.js /c.js"},
        {"text/javascript", "import('./lazy-1f.js');d=['static/js/x.js'];e+'.js'",
         "/static/js/lazy-1f.js /static/js/x.js"},
        {"text/javascript",
         "r.p='/app/';r.u=e=>'js/'+({7:'list'}[e]||e)+'.'+{7:'a1',12:'b2'}[e]+'.chunk.js'",
         "/app/js/list.a1.chunk.js /app/js/12.b2.chunk.js"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScResponse) source =
            source_of(TEST_SITE "/static/js/main", cases[i][0], cases[i][1]);
        g_auto(GStrv) urls = sc_rescan_scripts(source);
        g_autofree char *joined = g_strjoinv(" ", urls);
        g_autofree char *paths = sc_text_replace(joined, TEST_SITE, "");

        g_assert_cmpstr(paths, ==, cases[i][2]);
    }
}

static ScLearned *heal(const ScOperation *operation, const char *script, const char *value,
                       GError **error)
{
    g_autofree char *values = g_strconcat(value, "|31|1790086400", NULL);
    g_autoptr(ScCapture) capture = test_run(script, values, TEST_NOW + LATER_MS);
    g_autoptr(ScJson) arguments = sc_json_new_object();

    sc_json_set_string(arguments, "q", value);
    return sc_relearn(operation, capture, arguments, error);
}

static void test_relearn_keeps_everything(void)
{
    g_auto(TestOutcome) outcome = test_learn(&with_everything);
    const ScOperation *old = outcome.learned->operation;
    g_autoptr(GError) error = NULL;
    g_autoptr(ScLearned) healed = heal(old,
                                       "[" TOKEN_PAGE ", " RESOLVE
                                       ", {'fetch':'/things/$2?term=$1&t=$3&v=search'," ANSWER "}]",
                                       "badger", &error);

    g_assert_no_error(error);

    g_autofree char *summary = test_summary(healed->operation);
    g_autoptr(ScJson) json = sc_operation_to_json(healed->operation);
    g_autofree char *spec = sc_json_to_string(json);
    g_auto(GStrv) changes = sc_learn_changes(old, healed->operation);
    g_autofree char *lines = g_strjoinv("|", changes);

    g_assert_cmpstr(
        summary, ==,
        "GET /things/_[path:1=GET /resolve[query:slug=q] id, query:term=q, query:t=seconds+0, "
        "header:x-csrf-token=GET /p/heron[path:1=q] meta[name=`csrf`]@content]");
    g_assert_null(strstr(spec, "badger"));
    g_assert_cmpstr(healed->operation->match->path, ==, "/things/*");
    g_assert_cmpstr(lines, ==,
                    "path: /items/{lookup:id} -> /things/{lookup:id}|query:q: removed "
                    "{q}|query:term: added {q}");
}

/* The argument is spelled like a constant, which one run alone would take for a slot. */
static void test_relearn_of_the_same_request(void)
{
    g_auto(TestOutcome) outcome = test_learn(&with_everything);
    g_autoptr(ScLearned) healed =
        heal(outcome.learned->operation, with_everything.script, "search", NULL);
    g_auto(GStrv) changes = sc_learn_changes(outcome.learned->operation, healed->operation);

    g_assert_cmpstr(changes[0], ==, NULL);
}

static void test_relearn_keeps_an_escape_that_the_argument_hides(void)
{
    const TestLesson lesson = {.script = "[{'fetch':'/s?q=$2','answer':[1]}]",
                               .values = {"red kite|red%2520kite"},
                               .examples = "{'q':'$1'}",
                               .trigger = "/p/{q}"};
    g_auto(TestOutcome) outcome = test_learn(&lesson);
    g_autoptr(ScLearned) healed = heal(outcome.learned->operation,
                                       "[{'fetch':'/find?term=$1','answer':[1]}]", "badger", NULL);
    g_autofree char *summary = test_summary(healed->operation);

    g_assert_cmpstr(summary, ==, "GET /find[query:term=q <{q}> url]");
}

static void test_relearn_refusals(void)
{
    static const char *const cases[][2] = {
        {"/items/$2?t=$3", "param q"},
        {"/items/$2?q=$1", "clock"},
        {"/items?q=$1&t=$3", "lookup"},
        {"/items/$2?q=YmFkZ2Vy&t=$3", "param q"},
        {"/items/$2?q=$1&t=$3&shout=BADGER", "respells"},
    };
    g_auto(TestOutcome) outcome = test_learn(&with_everything);

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *script = g_strdup_printf(
            "[" TOKEN_PAGE ", " RESOLVE ", {'fetch':'%s'," ANSWER "}]", cases[i][0]);
        g_autoptr(GError) error = NULL;

        g_assert_null(heal(outcome.learned->operation, script, "badger", &error));
        g_assert_error(error, SC_ERROR, SC_ERROR_DRIFT);
        assert_contains(error->message, cases[i][1]);
    }
}

static void test_page_pairs(void)
{
    static const char *const cases[][2] = {
        {"{'fetch':'POST /g','body':{'after':null},'answer':{'info':{'endCursor':'Y3Vy'}}},"
         "{'fetch':'POST /g','body':{'after':'Y3Vy'},'answer':[]}",
         "after=info.endCursor"},
        {"{'fetch':'/l?_=1790000000000','answer':{'pages':2,'meta':{'next':'?page=2'}}},"
         "{'fetch':'/l?_=1790000000900&page=2','answer':[]}",
         "page"},
        {"{'fetch':'/l','answer':{'next':'?per_page=10&page=2'}},"
         "{'fetch':'/l?per_page=10&page=2','answer':[]}",
         "page"},
        {"{'fetch':'/l?limit=5','answer':[1]},{'fetch':'/l?limit=9&page=2','answer':[2]}", NULL},
        {"{'fetch':'/l','gives':{'link':'</l?c=x>; "
         "rel=next'},'answer':[1]},{'fetch':'/l?c=x','answer':[]}",
         "page:link"},
        {"{'fetch':'/l?offset=0','answer':{'size':20}},{'fetch':'/l?offset=20','answer':[]}",
         "offset:offset"},
        {"{'fetch':'/l?page=1','answer':[1]},{'fetch':'/l?page=2','answer':[2]}", "page"},
        {"{'fetch':'/l?page=1&q=a','answer':[1]},{'fetch':'/l?page=2&q=b','answer':[2]}", NULL},
        {"{'fetch':'/item/1','answer':{'likes':2}},{'fetch':'/item/2','answer':[2]}", NULL},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *script = g_strconcat("[", cases[i][0], "]", NULL);
        g_autoptr(ScCapture) capture = test_run(script, NULL, TEST_NOW);
        g_autoptr(GPtrArray) pairs = sc_learn_page_pairs(capture);

        g_assert_cmpstr(pairs->len ? ((ScPagePair *)pairs->pdata[0])->flag : NULL, ==, cases[i][1]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/heal/rescan", test_rescan);
    g_test_add_func("/heal/scripts", test_scripts);
    g_test_add_func("/heal/relearn-keeps-everything", test_relearn_keeps_everything);
    g_test_add_func("/heal/relearn-same-request", test_relearn_of_the_same_request);
    g_test_add_func("/heal/relearn-escape", test_relearn_keeps_an_escape_that_the_argument_hides);
    g_test_add_func("/heal/relearn-refusals", test_relearn_refusals);
    g_test_add_func("/pages/pairs", test_page_pairs);
    return g_test_run();
}
