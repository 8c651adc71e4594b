#include "paging/cursor.h"

#include "answers.h"

#define JSON "'response':{'extract':'hits'},"
#define HTML "'response':{'format':'html','html':{'items':'li','fields':{'t':''}}},"
#define BY_PATH "{" JSON "'paging':{'param':'after','next':'page.end'}}"
#define BY_LINK "{" HTML "'paging':{'param':'after','nextLink':'a.more@href'}}"
#define BY_HEADER "{" JSON "'paging':{'param':'after','nextHeader':true}}"

static void test_cursors(void)
{
    static const struct {
        const char *keys, *body, *link;
        ScMore more;
        const char *next;
    } cases[] = {
        {BY_PATH, "{'hits':[1],'page':{'end':'c2'}}", NULL, SC_MORE_YES, "'c2'"},
        {BY_PATH, "{'hits':[1],'page':{'end':40}}", NULL, SC_MORE_YES, "40"},
        {BY_PATH, "{'hits':[1],'page':{'end':'/find?_next=a%2Cb'}}", NULL, SC_MORE_YES, "'a,b'"},
        {BY_PATH, "{'hits':[1],'page':{'end':null}}", NULL, SC_MORE_NO},
        {BY_PATH, "{'hits':[1],'page':{'end':'c2','hasNextPage':false}}", NULL, SC_MORE_NO},
        {BY_PATH, "{'hits':[1],'page':{'end':'20'}}", NULL, SC_MORE_NO},
        {BY_PATH, "{'hits':[1]}", NULL, SC_MORE_UNKNOWN},
        {"{" JSON "'paging':{'param':'after','next':'u~p=(\\\\d+)'}}", "{'hits':[1],'u':'?p=3'}",
         NULL, SC_MORE_YES, "'3'"},
        {"{" JSON "'paging':{'param':'after'}}", "{'hits':[1,2]}", NULL, SC_MORE_UNKNOWN, "21"},
        {"{" JSON "'paging':{'param':'after','offset':true}}", "{'hits':[1,2]}", NULL,
         SC_MORE_UNKNOWN, "22"},
        {BY_LINK, "<li>a<a class=more href=?_next=A+b%2C9>x</a>", NULL, SC_MORE_YES, "'A b,9'"},
        {BY_LINK, "<a class=more href=?_next=0>x</a>", NULL, SC_MORE_NO},
        {BY_LINK, "<a class=more href=?_next=40>x</a>", NULL, SC_MORE_YES, "'40'"},
        {BY_LINK, "<li>a", NULL, SC_MORE_NO},
        {BY_LINK, "<li>a<a rel=next href=?_next=2>x</a>", NULL, SC_MORE_YES, "'2'"},
        {BY_LINK, "<li>a<a class=more href=?from=2>x</a>", NULL, SC_MORE_YES},
        {BY_LINK, "<li>a<a class=more href=?all=>Show all</a>", NULL, SC_MORE_NO},
        {BY_LINK, "<li>a<a class=more href=?all=>All (57)</a>", NULL, SC_MORE_NO},
        {BY_LINK, "<li>a<a class=more href=?all=>All 57 results</a>", NULL, SC_MORE_NO},
        {BY_LINK, "<li>a<a class=more href=?_next=2>All about otters</a>", NULL, SC_MORE_YES,
         "'2'"},
        {BY_LINK, "<li>a<a class=more href=#>x</a>", NULL, SC_MORE_NO},
        {BY_LINK, "<li>a<a rel=next href=/story/next-one>x</a>", NULL, SC_MORE_NO},
        {BY_PATH, "{'hits':[1],'next_cursor':'c2'}", NULL, SC_MORE_YES},
        {BY_PATH, "{'hits':[1],'page':{'hasMore':true}}", NULL, SC_MORE_YES},
        {BY_PATH, "{'hits':[1],'cursor':'20','total':21}", NULL, SC_MORE_UNKNOWN},
        {"{" JSON "'paging':{'param':'after','next':'end','more':'json:on'}}",
         "{'hits':[1],'end':'c2'}", NULL, SC_MORE_YES, "'c2'"},
        {"{" JSON "'paging':{'param':'after','next':'end','more':'json:on'}}",
         "{'hits':[1],'end':'c2','on':false}", NULL, SC_MORE_NO, "'c2'"},
        {BY_HEADER, "{'hits':[1]}", "<?from=3>; rel=next", SC_MORE_YES},
        {BY_HEADER, "{'hits':[1]}", "<?_next=1>; rel=prev, <?_next=3>; rel=\"next\"", SC_MORE_YES,
         "'3'"},
        {BY_HEADER, "{'hits':[1]}", "<?_next=1>; rel=prev", SC_MORE_NO},
    };
    g_autoptr(ScJson) arguments = test_json("{'after':'20'}");

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScOperation) op = test_operation(cases[i].keys);
        g_autoptr(ScResponse) response = test_response(200, cases[i].body);

        if (cases[i].link)
            sc_headers_add(response->headers, "link", cases[i].link);

        g_autoptr(ScAnswer) answer = sc_answer_new(response);
        g_autoptr(ScExtraction) extraction = sc_extract(op->recipe, answer, NULL, NULL);
        g_autoptr(ScCursor) cursor = sc_cursor_read(op, answer, arguments, extraction, NULL);

        assert_json(cursor->next, cases[i].next ? cases[i].next : "null");
        g_assert_cmpint(cursor->more, ==, cases[i].more);
    }
}

static void test_has_more(void)
{
    static const struct {
        const char *body;
        bool has_more;
    } cases[] = {
        {"{'hits':[1,2],'meta':{'total':3}}", true},
        {"{'hits':[1,2],'next_cursor':'abc'}", true},
        {"{'hits':[1,2],'total':2,'next':null}", false},
        {"{'hits':[1,2],'cursor':'abc','has_more':false}", false},
        {"{'hits':[{'count':9},{'count':9}]}", false},
    };
    g_autoptr(ScRecipe) recipe = test_recipe("{'extract':'hits'}");

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScAnswer) answer = test_answer(cases[i].body);

        g_assert_cmpint(sc_answer_has_more(&(ScOperation){.recipe = recipe}, answer, 2), ==,
                        cases[i].has_more);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cursor/kinds", test_cursors);
    g_test_add_func("/cursor/has-more", test_has_more);
    return g_test_run();
}
