#include "table/data.h"

#include "answers.h"

#define STORIES                                                                          \
    "[{'id':1,'title':'Heron seen at dawn','url':'/s/1','points':212,'tags':['a','b']}," \
    "{'id':2,'title':'A <b>heron</b> nests','url':'/s/2','points':9,'tags':['b','c']}]"
#define FACETS "[{'name':'Birds of prey'},{'name':'Water birds'},{'name':'Garden birds'}]"

/* As `items: name=path name=path`. */
static void assert_candidate(const ScCandidate *candidate, const char *expected)
{
    g_assert_nonnull(candidate);

    g_autoptr(GString) text = g_string_new(candidate->items);

    g_string_append_c(text, ':');
    for (guint i = 0; i < candidate->fields->len; i++) {
        const ScCandidateField *field = candidate->fields->pdata[i];

        g_string_append_printf(text, " %s=%s", field->name, field->spec);
    }
    g_assert_cmpstr(text->str, ==, expected);
}

static void test_first_list(void)
{
    static const char *const cases[][2] = {
        {"{'facets':" FACETS ",'found':" STORIES "}",
         "found: title=title id=id url=url points=points tags=tags"},
        {"{'data':{'s':{'edges':[{'cursor':'a','node':{'__typename':'B','name':'Grey heron',"
         "'by':{'name':'Al'}}}]}}}",
         "data.s.edges: name=node.name by_name=node.by.name"},
        {"['heron',['Heron one','Heron two'],['',''],['http://a.test/1','http://a.test/2']]",
         "[1]:"},
        {"{'results':[{'query':'heron','hits':[{'t':'Heron one'},{'t':'Heron two'}]}]}",
         "results[*].hits: t=t"},
        {"{'pages':{'11':{'title':'Heron one'},'23':{'title':'Heron two'}}}",
         "pages.*: title=title"},
        {"{'find-heron':[{'title':'Heron one'}]}", "find-*: title=title"},
        {"{'result':[{'metric':{'kind':'heron'},'values':[[10,'4'],[20,'5']]}]}",
         "result: kind=metric.kind values=values"},
        {"{'rows':[[1,'Heron one'],[2,'Heron two']]}", "rows: field0=[0] field1=[1]"},
        {"<script>window.S={menu:" FACETS ",list:[{t:'Heron one'},{t:'Heron two'}]}</script>",
         "S.list: t=t"},
        {"<script>window.S={list:" STORIES "}</script>",
         "S.list: title=title id=id url=link:{url} points=points tags=tags"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScAnswer) answer = test_answer(cases[i][0]);
        g_autoptr(GPtrArray) candidates =
            sc_suggest_data_rows(answer, (const char *const[]){"heron", NULL}, 1);

        g_assert_cmpuint(candidates->len, ==, 1);
        assert_candidate(candidates->pdata[0], cases[i][1]);
    }
}

static void test_record(void)
{
    g_autoptr(ScAnswer) answer =
        test_answer("{'status':'ok','took':3,'data':{'item':{'price':4,'name':'Lamp'},"
                    "'seller':{'name':'Al','town':'Ely','since':2019}}}");
    g_autoptr(ScCandidate) record =
        sc_suggest_data_record(answer, (const char *const[]){"lamp", NULL});

    assert_candidate(record, "data.item: name=name price=price");
    g_assert_true(record->is_record);
}

static void test_wanted(void)
{
    static const struct {
        const char *body;
        ScWant wants[2];
        const char *expected;
    } cases[] = {
        {STORIES, {{"t", "heron  seen at dawn"}, {"p", "212 points"}}, ".: t=title p=points"},
        {STORIES,
         {{"t", "A heron nests"}, {"u", "https://shop.test/s/2"}},
         ".: t=title u=link:{url}"},
        {STORIES,
         {{"t", "A heron nests"}, {"u", "https://www.test/s/2"}},
         ".: t=title u=link:https://www.test{url}"},
        {STORIES,
         {{"t", "A heron nests"}, {"u", "https://shop.test/v2/story/2?from=list"}},
         ".: t=title u=link:/v2/story/{id}?from=list"},
        {STORIES, {{"t", "Heron seen at dawn"}, {"tags", "b"}}, ".: t=title tags=tags"},
        {"[{'t':'Lamp','cents':1250,'price':12.5}]",
         {{"t", "Lamp"}, {"p", "12,50 €"}},
         ".: t=t p=price"},
        {"['x',['Heron one','Heron two']]", {{"t", "Heron two"}}, "[1]: t=."},
        {"{'parts':[{'list':['flour','salt']},{'list':['eggs']}]}",
         {{"t", "salt"}},
         "parts[*].list: t=."},
        {"{'r':[{'value':[17.5,'24']}]}", {{"n", "24"}}, "r: n=value[1]"},
        {"{'all':{'1.7.0':{'version':'1.7.0'}},'latest':{'version':'1.7.0'}}",
         {{"version", "1.7.0"}},
         "latest: version=version"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScAnswer) answer = test_answer(cases[i].body);
        g_autoptr(ScCandidate) candidate = sc_suggest_data_wanted(
            answer, cases[i].wants, cases[i].wants[1].name ? 2 : 1, SC_WANT_ANY, NULL);

        assert_candidate(candidate, cases[i].expected);
    }
}

static void test_wanted_is_absent(void)
{
    g_autoptr(ScAnswer) answer = test_answer(STORIES);
    g_autoptr(GError) error = NULL;
    const ScWant want = {"title", "Heron seen at dusk"};

    g_assert_null(sc_suggest_data_wanted(answer, &want, 1, SC_WANT_ANY, &error));
    /* No value of the row gives the slug, so other rows would get this one's. */
    g_assert_null(sc_suggest_data_wanted(
        answer, &(ScWant){"u", "https://shop.test/story/2/a-heron-nests"}, 1, SC_WANT_ANY, NULL));
    assert_contains(error->message, "the nearest texts are \"Heron seen at dawn\"");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/data/first-list", test_first_list);
    g_test_add_func("/data/record", test_record);
    g_test_add_func("/data/wanted", test_wanted);
    g_test_add_func("/data/wanted-is-absent", test_wanted_is_absent);
    return g_test_run();
}
