/* The tables that are found in data, where no page shows its rows. */
#include "answers.h"
#include "proof/layouts.h"

#define STORIES                                                                          \
    "[{'id':1,'title':'Heron seen at dawn','url':'/s/1','points':212,'tags':['a','b']}," \
    "{'id':2,'title':'A <b>heron</b> nests','url':'/s/2','points':9,'tags':['b','c']}]"
#define FACETS "[{'name':'Birds of prey'},{'name':'Water birds'},{'name':'Garden birds'}]"

static GPtrArray *propose(const char *body, const char *wants, GError **error)
{
    g_autoptr(ScAnswer) answer = test_answer(body);
    g_autoptr(ScJson) wanted = wants ? test_json(wants) : NULL,
                      arguments = test_json("{'q':'heron'}");
    g_autoptr(GPtrArray) answers = g_ptr_array_new();
    ScVisit visit = {arguments, answers};

    g_ptr_array_add(answers, answer);
    return sc_propose_data(&(ScEvidence){&visit, 1, 1, .wants = wanted}, 1, error);
}

/* As `items: name=path name=path`. */
static void assert_best(const char *body, const char *wants, const char *expected)
{
    g_autoptr(GPtrArray) tables = propose(body, wants, NULL);
    g_autofree char *described =
        tables && tables->len ? test_describe_table(tables->pdata[0]) : g_strdup("");
    g_autofree char *plain = sc_text_replace(described, ";", "");

    g_assert_cmpstr(plain, ==, expected);
}

static void test_first_list(void)
{
    static const char *const cases[][2] = {
        {"{'facets':" FACETS ",'found':" STORIES "}",
         "found: title=title id=id url=url points=points tags=tags"},
        {"{'data':{'s':{'edges':[{'cursor':'a','node':{'__typename':'B','name':'Grey heron',"
         "'by':{'name':'Al'}}}]}}}",
         "data.s.edges[*].node: name=name by_name=by.name"},
        {"['heron',['Heron one','Heron two'],['',''],['http://a.test/1','http://a.test/2']]",
         "[1]"},
        {"{'results':[{'query':'heron','hits':[{'t':'Heron one'},{'t':'Heron two'}]}]}",
         "results[*].hits: t=t"},
        {"{'pages':{'11':{'title':'Heron one'},'23':{'title':'Heron two'}}}",
         "pages.entries(): title=value.title key=key"},
        {"{'find-heron':[{'title':'Heron one'}]}", "find-*: title=title"},
        {"{'result':[{'metric':{'kind':'heron'},'values':[[10,'4'],[20,'5']]}]}",
         "result: kind=metric.kind values=values"},
        {"{'rows':[[1,'Heron one'],[2,'Heron two']]}", "rows: field1=[1] field0=[0]"},
        {"<script>window.S={menu:" FACETS ",list:[{t:'Heron one'},{t:'Heron two'}]}</script>",
         "S.list: t=t"},
        {"<script>window.S={list:" STORIES "}</script>",
         "S.list: title=title id=id url=link:{url} points=points tags=tags"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_best(cases[i][0], NULL, cases[i][1]);
}

static void test_record(void)
{
    assert_best(
        "{'status':'ok','took':3,'data':{'item':{'price':4,'name':'heron'},"
        "'seller':{'name':'Al','town':'Ely','since':2019}}}",
        NULL,
        ".: name=data.item.name seller_name=data.seller.name price=data.item.price status=status "
        "took=took seller_since=data.seller.since seller_town=data.seller.town");
}

static void test_wanted(void)
{
    static const struct {
        const char *body;
        const char *wants;
        const char *expected;
    } cases[] = {
        {STORIES, "{'t':'heron  seen at dawn','p':'212 points'}",
         ".: t=title p=text:{points:1,234} points"},
        {STORIES, "{'t':'A heron nests','u':'https://shop.test/s/2'}",
         ".: t=title.text() u=link:{url}"},
        {STORIES, "{'t':'A heron nests','u':'https://www.test/s/2'}",
         ".: t=title.text() u=link:https://www.test{url}"},
        {STORIES, "{'t':'A heron nests','u':'https://shop.test/v2/story/2?from=list'}",
         ".: t=title.text() u=link:/v2/story/{id}?from=list"},
        {"[{'title':'Lamp','tags':['red','tin']},{'title':'Jug','tags':['old']}]",
         "{'t':'Lamp','tags':'red, tin'}", ".: t=title tags=tags.join(\", \")"},
        {"[{'t':'Lamp','cents':1250,'price':12.5}]", "{'t':'Lamp','p':'12,50 €'}",
         ".: t=t p=text:{price:1.234,00} €"},
        {"['x',['Heron one','Heron two']]", "{'t':'Heron two'}", "[1]: t=."},
        {"{'parts':[{'list':['flour','salt']},{'list':['eggs']}]}", "{'t':'salt'}",
         "parts[*].list: t=."},
        {"{'r':[{'value':[17.5,'24']}]}", "{'n':'24'}", "r: n=value[1]"},
        {"{'all':{'1.7.0':{'version':'1.7.0'}},'latest':{'version':'1.7.0'}}",
         "{'version':'1.7.0'}", "latest: version=version"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_best(cases[i].body, cases[i].wants, cases[i].expected);
}

static void test_wanted_is_absent(void)
{
    g_autoptr(GError) error = NULL;

    g_assert_null(propose(STORIES, "{'title':'Heron seen at dusk'}", &error));
    assert_contains(error->message, "the nearest texts are \"Heron seen at dawn\"");
    /* No value of the row gives the slug, so other rows would get this one's. */
    assert_best(STORIES, "{'u':'https://shop.test/story/2/a-heron-nests'}", "");
    /* Nor is a group's first item its row. */
    assert_best("[{'g':'Tin','of':[{'t':'Lamp','p':'$4'},{'t':'Mug','p':'$2'}]},{'g':'Clay','of':[{"
                "'t':'Jug','p':'$3'}]}]",
                "{'g':'Tin','t':'Lamp','p':'$4'}", "");
    /* One of a row's tags is no column: the next row has them in another order, or more. */
    assert_best("[{'t':'Lamp','tags':['red','tin']},{'t':'Mug','tags':['tin']},{'t':'Jug','tags':['"
                "old','blue','red']}]",
                "{'t':'Lamp','tag':'tin'}", "");
}

static void test_wanted_in_base64(void)
{
    assert_best("[{'key':'a','value':'YXV0dW1u'},{'key':'b','value':'c3ByaW5n'}]",
                "{'theme':'autumn'}", ".: theme=value.base64()");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/data/first-list", test_first_list);
    g_test_add_func("/data/record", test_record);
    g_test_add_func("/data/wanted", test_wanted);
    g_test_add_func("/data/wanted-is-absent", test_wanted_is_absent);
    g_test_add_func("/data/wanted-in-base64", test_wanted_in_base64);
    return g_test_run();
}
