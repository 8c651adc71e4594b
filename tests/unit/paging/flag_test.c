#include "paging/flag.h"
#include "support.h"

static void test_parse(void)
{
    static const struct {
        const char *text;
        ScPagingKind kind;
        const char *next;
    } cases[] = {
        {"page", SC_PAGING_NUMBERED},
        {"start", SC_PAGING_NUMBERED},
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

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/paging/flag/parse", test_parse);
    return g_test_run();
}
