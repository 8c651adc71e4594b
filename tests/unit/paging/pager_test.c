#include "base/bytes.h"
#include "paging/pager.h"
#include "support.h"

static void test_parse(void)
{
    static const struct {
        const char *text;
        ScPagingKind kind;
        const char *next;
    } cases[] = {
        {"page", SC_PAGING_NUMBERED},
        {"start", SC_PAGING_OFFSET},
        {"start:page", SC_PAGING_NUMBERED},
        {"n:offset", SC_PAGING_OFFSET},
        {"page:Link", SC_PAGING_HEADER},
        {"after=offset", SC_PAGING_PATH, "offset"},
        {"after=@odata.next", SC_PAGING_PATH, "@odata.next"},
        {"after=meta.@next", SC_PAGING_PATH, "meta.@next"},
        {"page=next~page=(\\d+)@x", SC_PAGING_PATH, "next~page=(\\d+)@x"},
        {"after=a.next@href", SC_PAGING_LINK, "a.next@href"},
        {"after=a[rel~=next]@href", SC_PAGING_LINK, "a[rel~=next]@href"},
        {"after=li.on ~ li a@href", SC_PAGING_LINK, "li.on ~ li a@href"},
        {"after=button:last-child@data-cursor", SC_PAGING_LINK, "button:last-child@data-cursor"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScPaging) paging = sc_paging_parse(cases[i].text, NULL);

        g_assert_cmpint(paging->kind, ==, cases[i].kind);
        g_assert_cmpstr(paging->next, ==, cases[i].next);
    }
    g_assert_null(sc_paging_parse("=next", NULL));
    g_assert_null(sc_paging_parse("page=", NULL));
}

static ScAnswer *page_linking_to(const char *url, const char *next)
{
    g_autoptr(ScResponse) response = sc_response_new(200, url);
    g_autofree char *html = g_strdup_printf("<html><a class=next href='%s'>Next</a>", next);

    g_bytes_unref(response->body);
    response->body = sc_bytes_from_text(html);
    return sc_answer_new(response);
}

static void test_place_of_the_page(void)
{
    static const struct {
        const char *url, *next, *place, *template;
    } cases[] = {
        {"http://a.test/l?q=x", "?limit=20&offset=20&profile=default&q=x", "query:offset"},
        {"http://a.test/l?q=x", "?q=x&sort=&mark=k9", "query:mark"},
        {"http://a.test/l/", "/l/page/2/", "path:2"},
        {"http://a.test/v2/l.html", "/v2/l-2.html", "path:1", "l-{after}.html"},
    };
    g_autoptr(ScPaging) paging = sc_paging_parse("after=a.next@href", NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScOperation) op = sc_operation_new();
        g_autoptr(ScAnswer) answer = page_linking_to(cases[i].url, cases[i].next);

        op->request = sc_request_new("GET", cases[i].url);

        g_autoptr(ScOperation) paged = sc_pager_attach(op, paging, answer);
        const ScSlot *slot = paged->slots->pdata[0];

        g_assert_cmpstr(slot->at[0], ==, cases[i].place);
        g_assert_cmpstr(slot->template, ==, cases[i].template);
        g_assert_false(((const ScParam *)paged->params->pdata[0])->required);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/teach/pager/parse", test_parse);
    g_test_add_func("/teach/pager/place-of-the-page", test_place_of_the_page);
    return g_test_run();
}
