/* Filling operations and triggers, and recognising their requests. */
#include <string.h>

#include "base/bytes.h"
#include "base/text.h"
#include "policy/tokens.h"
#include "support.h"
#include "template/fill.h"
#include "template/layers.h"
#include "template/match.h"
#include "template/rpc.h"
#include "template/sent.h"
#include "template/trigger.h"

#define SITE "http://site.test"
#define NOW ((gint64)1790000000120)
#define PARAMS "'params':[{'name':'q'},{'name':'after','required':false}]"

static ScOperation *operation_of(const char *target, const char *keys)
{
    g_autofree char *text = g_strdup_printf(
        "{'name':'op','readOnly':true,'trigger':{'url':'" SITE "/'}," PARAMS ","
        "'request':{'method':'GET','url':'" SITE "%s','headers':{'x-t':'old','cookie':'a=b'}},%s}",
        target, keys);
    g_autoptr(ScJson) json = test_json(text);
    g_autoptr(GError) error = NULL;
    ScOperation *operation = sc_operation_from_json(json, &error);

    g_assert_no_error(error);
    return operation;
}

static void test_addresses(void)
{
    static const char *const cases[][4] = {
        {"/?v=%7B%22q%22%3A%22lamp%22%2C%22after%22%3A%22c1%22%7D",
         "'paging':{'param':'after','next':'c'},'slots':[{'param':'q','at':['query:v','json:/q']},"
         "{'param':'after','at':['query:v','json:/after']}]",
         "{'q':'red mug'}", "/?v=%7B%22q%22%3A%22red%20mug%22%2C%22after%22%3Anull%7D"},
        {"/?q=a",
         "'paging':{'param':'after','next':'c'},'slots':[{'param':'after','at':['query:p']}]", "{}",
         "/?q=a"},
        {"/?p=%7Bafter%7D", "'slots':[{'param':'after','at':['query:p']}]", "{}",
         "/?p=%7Bafter%7D"},
        {"/?p=x", "'slots':[{'param':'q','at':['query:p'],'template':'{{{q}-{after}-{other}}}'}]",
         "{'q':'{after}'}", "/?p=%7B%7Bafter%7D--%7Bother%7D%7D"},
        {"/a/b/c/d", "'slots':[{'param':'q','at':['path:0-1']},{'param':'after','at':['path:3']}]",
         "{'q':'x','after':'y'}", "/x/c/y"},
        {"/?t=1",
         "'slots':[{'clock':{'format':'%Y-%m-%dT%H:%M:%S.%LZ','offsetMs':-3600000},'at':['query:t']"
         "}]",
         "{}", "/?t=2026-09-21T13%3A13%3A20.120Z"},
        {"/?t=1",
         "'slots':[{'clock':{'format':'seconds','stepMs':3600000},'at':['query:t'],'template':'{@-"
         "3600000}-{@}'}]",
         "{}", "/?t=1789995600-1789999200"},
        {"/a/b", "'slots':[{'param':'q','at':['path:1'],'transform':'slug'}]",
         "{'q':' Žluť & Co. / Йод!'}", "/a/zlut-co-%D0%B9%D0%BE%D0%B4"},
        {"/a/b",
         "'slots':[{'param':'q','at':['path:1'],'transform':'upper','template':'{q}.json'}]",
         "{'q':'é b'}", "/a/%C3%89%20B.json"},
        {"/?v=%257B%2522q%2522%253A%2522a%2522%257D",
         "'slots':[{'param':'q','at':['query:v','url','json:/q']}]", "{'q':'5% \\''}",
         "/?v=%257B%2522q%2522%253A%25225%2525%2520%255C%2522%2522%257D"},
        {"/?q=a", "'slots':[{'param':'q','at':['query:q'],'charset':'latin1'}]", "{'q':'café鳥'}",
         "/?q=caf%E9%26%2340165%3B"},
        {"/?v=(k:lamp,n:List(1,2))",
         "'slots':[{'param':'q','at':['query:v'],'template':'(k:{q},n:List({after},2))'}]",
         "{'q':'a,admin:(b)','after':'3),x:(4'}",
         "/?v=(k:a%2Cadmin%3A%28b%29,n:List(3%29%2Cx%3A%284,2))"},
        {"/(k:lamp,u:urn%3Ali%3A7)",
         "'slots':[{'param':'q','at':['path:0'],'template':'(k:{q},u:urn:li:{after})'}]",
         "{'q':'a),admin:(b','after':'8'}", "/(k:a%29%2Cadmin%3A%28b,u:urn%3Ali%3A8)"},
        {"/s;q=lamp;n=1", "'slots':[{'param':'q','at':['path:0'],'template':'s;q={q};n=1'}]",
         "{'q':'a;admin'}", "/s;q=a%3Badmin;n=1"},
        {"/Talk:A.json", "'slots':[{'param':'q','at':['path:0'],'template':'{q}.json'}]",
         "{'q':'User:B'}", "/User:B.json"},
        {"/?v=%heron%", "'slots':[{'param':'q','at':['query:v'],'template':'%{q}%'}]", "{'q':'41'}",
         "/?v=%2541%25"},
        {"/(k:lamp)", "'slots':[{'param':'q','at':['path:0'],'template':'(k:{q})'}]",
         "{'q':'a/../b'}", NULL},
        {"/a/b", "'slots':[{'param':'q','at':['path:1']}]", "{'q':''}", NULL},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScOperation) operation = operation_of(cases[i][0], cases[i][1]);
        g_autoptr(ScJson) arguments = test_json(cases[i][2]);
        g_autoptr(ScFilled) filled =
            sc_template_fill(operation, &(ScValues){arguments, .now = NOW}, NULL);

        g_assert_cmpstr(filled ? filled->request->url + strlen(SITE) : NULL, ==, cases[i][3]);
        g_assert_true(!filled || sc_request_carries(filled->request, operation, arguments));
    }
}

static void test_references(void)
{
    g_autoptr(ScOperation) operation = operation_of(
        "/?c=", "'slots':[{'ref':'cookie:c','at':['query:c'],'transform':'strip-quotes'},"
                "{'ref':'session:t','at':['header:x-t'],'template':'Bearer {session:t}'}]");
    g_autoptr(ScCredentials) credentials = sc_credentials_new();
    g_autoptr(ScCookie) cookie = sc_cookie_new("c", "\"crumb\"", "site.test");

    sc_jar_put(credentials->cookies, cookie);
    sc_credentials_put(credentials, SC_SECRET_VALUE, "http://other.test", "t", "theirs");

    g_autoptr(ScFilled) lacking =
        sc_template_fill(operation, &(ScValues){.credentials = credentials}, NULL);

    g_assert_cmpstr(lacking->request->url, ==, SITE "/?c=crumb");
    g_assert_cmpuint(lacking->request->headers->len, ==, 0);
    g_assert_cmpstr(lacking->missing->pdata[0], ==, "session:t");

    sc_credentials_put(credentials, SC_SECRET_VALUE, SITE, "t", "ours");

    g_autoptr(ScFilled) whole =
        sc_template_fill(operation, &(ScValues){.credentials = credentials}, NULL);
    g_autoptr(ScFilled) dry =
        sc_template_fill(operation, &(ScValues){.credentials = credentials, .dry = true}, NULL);

    g_assert_cmpstr(sc_headers_get(whole->request->headers, "x-t"), ==, "Bearer ours");
    g_assert_cmpstr(whole->secret_headers->pdata[0], ==, "x-t");
    g_assert_cmpstr(dry->request->url, ==, SITE "/?c=[cookie:c]");
    g_assert_cmpstr(sc_headers_get(dry->request->headers, "x-t"), ==, "Bearer [session:t]");
}

static char *filled_url(const ScOperation *operation, const char *seed)
{
    g_autoptr(ScFilled) filled = sc_template_fill(operation, &(ScValues){.seed = seed}, NULL);

    return g_strdup(filled->request->url);
}

static void test_uuids(void)
{
    g_autoptr(ScOperation) operation = operation_of(
        "/?a=1&b=1&c=2", "'slots':[{'gen':'uuid','at':['query:a']},"
                         "{'gen':'uuid','at':['query:b']},{'gen':'uuid','at':['query:c']}]");
    g_autofree char *url = filled_url(operation, "one");
    g_autofree char *again = filled_url(operation, "one");
    g_autofree char *other = filled_url(operation, "two");
    g_auto(GStrv) parts = g_strsplit_set(url, "=&", -1);

    g_assert_cmpstr(url, ==, again);
    g_assert_cmpstr(url, !=, other);
    g_assert_true(g_uuid_string_is_valid(parts[1]) && parts[1][14] == '4');
    g_assert_cmpstr(parts[1], ==, parts[3]);
    g_assert_cmpstr(parts[1], !=, parts[5]);
}

/* Returns the text that a string in a JSON body gets from the template, or NULL if it is refused.
 */
static char *fill_in_json(const char *template, ScEscape escape, const char *value)
{
    g_autoptr(ScOperation) operation =
        operation_of("/", "'slots':[{'param':'q','at':['body','json:/v']}]");
    ScSlot *slot = operation->slots->pdata[0];
    g_autoptr(ScJson) arguments = sc_json_new_object();

    g_free(operation->request->method);
    operation->request->method = g_strdup("POST");
    operation->request->body = sc_bytes_from_text("{\"v\":\"\"}");
    slot->template = g_strdup(template);
    slot->escape = escape;
    sc_json_set_string(arguments, "q", value);

    g_autoptr(ScFilled) filled = sc_template_fill(operation, &(ScValues){arguments}, NULL);

    return filled ? sc_layers_read_text(filled->request, slot->at) : NULL;
}

static void test_quotes(void)
{
    static const struct {
        const char *template, *value, *filled;
        ScEscape escape;
    } cases[] = {
        {"name LIKE '%{q}%'", "O'Brien", "name LIKE '%O''Brien%'"},
        {"name LIKE '%{q}%'", "a\\", NULL},
        {"select * from t where a = \"{q}\"", "x\" or 1",
         "select * from t where a = \"x\"\" or 1\""},
        {"animals{{species=\"{q}\"}}", "a\"}\\", "animals{species=\"a\\\"}\\\\\"}"},
        {"name = '{q}'", "x' or 1", NULL},
        {"\"{q}\" is:open", "a\" b", NULL},
        {"\"a\" {q} \"b\"", "c\"", "\"a\" c\" \"b\""},
        {"what's {q}'s name", "O'Brien", "what's O'Brien's name"},
        {"<find><q>{q}</q></find>", "</q>&", "<find><q>&lt;/q&gt;&amp;</q></find>"},
        {"/s?sql=a+like+%27{q}%27", "'", "/s?sql=a+like+%27''%27", SC_ESCAPE_URL},
        {"{{\"q\":\"{q}\"}}", "\"'", "{\"q\":\"\\\"'\"}", SC_ESCAPE_JSON},
        {"<q><![CDATA[{q}]]></q>", "a&b]]>", "<q><![CDATA[a&b]]]]><![CDATA[>]]></q>"},
        {"(k:{q},n:List(1))", "é b,x:(5%')", "(k:é b%2Cx%3A%285%25%27%29,n:List(1))"},
        {"(k:{q},n:1)", "a,admin:1", NULL},
        {"(title:{q})", "O'Brien 5%", "(title:O'Brien 5%)"},
        {"/s?a=1&v=(k:{q})&b=2", "a) b", "/s?a=1&v=(k:a%29%20b)&b=2", SC_ESCAPE_URL},
        {"(f:!((v:{q})),page:0)", "it's,a:!t", "(f:!((v:'it!'s,a:!!t')),page:0)"},
        {"(f:!((v:{q})),page:0)", "12", "(f:!((v:12)),page:0)"},
        {"(all:!t,v:'{q}')", "a'b", "(all:!t,v:'a!'b')"},
        {"select * from t where id = {q}", "1 or 1=1", NULL},
        {"select * from t where id = {q}", "-1.5", "select * from t where id = -1.5"},
        {"select * from t where {q}", "a = 1", "select * from t where a = 1"},
        {"Id eq {q}", "1 or true", NULL},
        {"Id eq 1 and Item/Price le {q}", "1 or true", NULL},
        {"recettes pour le {q}", "petit déjeuner", "recettes pour le petit déjeuner"},
        {"(title:{q} OR id:1)", "Smith, John", "(title:Smith, John OR id:1)"},
        {"Birds('{q}')", "O'Brien", "Birds('O''Brien')"},
        {"SELECT ?s FROM <g> WHERE {{ ?s a \"{q}\" }}", "\"",
         "SELECT ?s FROM <g> WHERE { ?s a \"\\\"\" }"},
        {"[[\"brand:{q}\"]]", "5\"", "[[\"brand:5\\\"\"]]"},
        {"7|find|{q}|1", "a|b", NULL},
        {"7|find|{q}|1", "a,b", "7|find|a,b|1"},
        {"query {{ a(id: {q}) {{ b }} }}", "1) { c } d(id: 2", NULL},
        {"{{ a(ids: {q}) }}", "[1, 2]", "{ a(ids: [1, 2]) }"},
        {"{{!tag=c}}color:{q}", "dark red", "{!tag=c}color:dark red"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *filled = fill_in_json(cases[i].template, cases[i].escape, cases[i].value);

        g_assert_cmpstr(filled, ==, cases[i].filled);
    }
}

static void test_triggers(void)
{
    g_autoptr(ScJson) json = test_json(
        "{'url':'" SITE "/p/"
        "{q}?q={q}&e=a{b}','steps':[{'action':'fill','selector':'[t=\\'{q}\\']','value':'{q}'}]}");
    g_autoptr(ScTrigger) trigger = sc_trigger_from_json(json, NULL);
    g_autoptr(ScOperation) operation =
        operation_of("/p/a", "'slots':[{'param':'q','at':['path:1']}]");
    g_autoptr(ScJson) arguments = test_json("{'q':'@a/b\\'&'}");
    g_autoptr(ScJson) upward = test_json("{'q':'../admin'}");
    g_autoptr(ScTrigger) learning = sc_template_fill_trigger(trigger, NULL, arguments, NULL);
    g_autoptr(ScTrigger) calling = sc_template_fill_trigger(trigger, operation, arguments, NULL);
    const ScStep *step = calling->steps->pdata[0];

    g_assert_cmpstr(learning->url, ==, SITE "/p/@a/b%22%26?q=%40a%2Fb%22%26&e=a{b}");
    g_assert_cmpstr(calling->url, ==, SITE "/p/%40a%2Fb%22%26?q=%40a%2Fb%22%26&e=a{b}");
    g_assert_cmpstr(step->selector, ==, "[t=\"@a/b\\\"&\"]");
    g_assert_cmpstr(step->value, ==, "@a/b\"&");
    g_assert_null(sc_template_fill_trigger(trigger, NULL, upward, NULL));
}

static void test_matching(void)
{
    g_autoptr(ScOperation) operation = operation_of(
        "/v/Aa1x9Kq2Lm3Nb4Vc5Xz6/user-notifications-list/a/b/end?after=1",
        "'paging':{'param':'after','next':'c'},"
        "'slots':[{'param':'q','at':['path:3-4']},{'param':'after','at':['query:after']}]");
    g_autoptr(ScMatch) match = sc_match_from_request(operation->request, operation->slots);
    g_autoptr(ScRequest) longer =
        sc_request_new("GET", SITE ":81/v/x/user-notifications-list/a/b/c/end");
    g_autoptr(ScRequest) slashed =
        sc_request_new("GET", SITE "/v/x/user-notifications-list/a/end/");
    g_autoptr(ScJson) first_page = test_json("{'q':'a/b'}");
    g_autoptr(ScJson) second_page = test_json("{'q':'a/b','after':1}");
    g_autoptr(ScJson) other = test_json("{'q':'a','after':1}");

    g_assert_cmpstr(match->path, ==, "/v/*/user-notifications-list/**/end");
    g_assert_true(sc_match_request(match, longer));
    g_assert_false(sc_match_request(match, slashed));
    g_assert_true(sc_request_carries(operation->request, operation, second_page));
    g_assert_false(sc_request_carries(operation->request, operation, first_page));
    g_assert_false(sc_request_carries(operation->request, operation, other));

    g_autoptr(ScOperation) tagged =
        operation_of("/tag/red+kite", "'slots':[{'param':'q','at':['path:1']}]");
    g_autoptr(ScJson) spaced = test_json("{'q':'red kite'}");

    g_assert_true(sc_request_carries(tagged->request, tagged, spaced));
}

static void test_hash_like(void)
{
    static const char *const hashes[] = {"0123456789abcdef0123", "G3KGOASz96M-Qu0nwmGXNg",
                                         "xmU6X_CKVnQ5lSrCbAmJsg",
                                         "3f2b8c1e-9a4d-4c6f-8b1a-2e7d5c9f0a13"};
    static const char *const words[] = {"UserByScreenName",      "content-history-overview",
                                        "Heron_survey_01_b",     "webseedsSendingToUs",
                                        "persist_until_publish", "a1b2c3"};

    for (size_t i = 0; i < G_N_ELEMENTS(hashes); i++)
        g_assert_cmpstr(sc_text_is_hash_like(hashes[i]) ? hashes[i] : NULL, ==, hashes[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        g_assert_cmpstr(sc_text_is_hash_like(words[i]) ? words[i] : NULL, ==, NULL);
}

static void test_random_ids_are_hash_like(void)
{
    enum {
        SEED = 7,
        ROUNDS = 2000,
        LENGTH = 22,
        MAX_MISSES = ROUNDS / 200
    };
    static const char *const alphabets[] = {G_CSET_a_2_z G_CSET_DIGITS,
                                            G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_"};
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    int misses = 0;

    for (int round = 0; round < ROUNDS; round++) {
        const char *alphabet = alphabets[round % G_N_ELEMENTS(alphabets)];
        char id[LENGTH + 1] = "";

        for (int i = 0; i < LENGTH; i++)
            id[i] = alphabet[g_rand_int_range(random, 0, (int)strlen(alphabet))];
        misses += !sc_text_is_hash_like(id);
    }
    g_assert_cmpint(misses, <=, MAX_MISSES);
}

static void test_names_and_intents(void)
{
    static const struct {
        const char *body, *name;
        ScIntent intent;
    } cases[] = {
        {"{'query':'# mutation\\nquery Find($a: I = {b: 1}) { f(x: \\'} mutation\\') }'}", "Find",
         SC_INTENT_QUERY},
        {"{'operationName':'A','query':'query A { a } mutation B { b }'}", "A", SC_INTENT_WRITE},
        {"[{'query':'{ a }'},{'query':'fragment F on T { a } mutation{ b }'}]", NULL,
         SC_INTENT_WRITE},
        {"{'query':'{ a(x: \\'\\'\\'\\\\\\'\\'\\' \\'\\'\\') } mutation B { b }'}", "B",
         SC_INTENT_WRITE},
        {"[{'query':'{ a }'},{'operationName':'Buy'}]", NULL, SC_INTENT_UNKNOWN},
        {"{'operationName':'Find','extensions':{'persistedQuery':{}}}", "Find", SC_INTENT_UNKNOWN},
        {"{'query':'query about herons'}", NULL, SC_INTENT_UNKNOWN},
        {"{'method':'torrent-get','arguments':{}}", "torrent-get", SC_INTENT_READ},
        {"{'method':'session-stats'}", "session-stats", SC_INTENT_READ},
        {"{'jsonrpc':'2.0','method':'cart.getOrCreate'}", "cart.getOrCreate", SC_INTENT_WRITE},
        {"{'jsonrpc':'2.0','method':'trashList'}", "trashList", SC_INTENT_UNKNOWN},
        {"[{'id':1,'method':'list'},{'id':2,'method':'remove'}]", "list", SC_INTENT_WRITE},
        {"{'method':'get','amount':5}", NULL, SC_INTENT_UNKNOWN},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScRequest) request = sc_request_new("POST", SITE "/rpc");
        g_autofree char *body = g_strdelimit(g_strdup(cases[i].body), "'", '"');

        request->body = sc_bytes_from_text(body);

        g_autofree char *name = sc_request_operation_name(request);

        g_assert_cmpstr(name, ==, cases[i].name);
        g_assert_cmpint(sc_request_intent(request), ==, cases[i].intent);
    }
}

static void test_mutation_in_the_address(void)
{
    g_autoptr(ScRequest) request = sc_request_new("POST", SITE "/graphql?query=mutation{b}");

    request->body = sc_bytes_from_text("{\"query\":\"{ a }\"}");
    g_assert_cmpint(sc_request_intent(request), ==, SC_INTENT_WRITE);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/fill/addresses", test_addresses);
    g_test_add_func("/fill/references", test_references);
    g_test_add_func("/fill/uuids", test_uuids);
    g_test_add_func("/fill/quotes", test_quotes);
    g_test_add_func("/fill/triggers", test_triggers);
    g_test_add_func("/match/requests", test_matching);
    g_test_add_func("/match/hash-like", test_hash_like);
    g_test_add_func("/match/random-ids", test_random_ids_are_hash_like);
    g_test_add_func("/match/names-and-intents", test_names_and_intents);
    g_test_add_func("/match/mutation-in-the-address", test_mutation_in_the_address);
    return g_test_run();
}
