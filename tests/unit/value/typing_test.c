#include "value/typing.h"

#include "support.h"

/* The values of one column, in which ' stands for ". */
static const struct {
    const char *locale, *texts, *expected, *kind;
} cases[] = {
    {"en-US", "['$1,100.00','-$5','$.50']",
     "[{'amount':1100.00,'currency':'USD'},{'amount':-5,'currency':'USD'},"
     "{'amount':0.50,'currency':'USD'}]"},
    {"en", "['$3','US$4','£5','CHF 6']",
     "[{'amount':3,'currency':'$'},{'amount':4,'currency':'USD'},{'amount':5,'currency':'GBP'},"
     "{'amount':6,'currency':'CHF'}]"},
    {"en-CA", "['$3']", "[{'amount':3,'currency':'CAD'}]"},
    {NULL, "['1.100,00\u00a0€','1.050 €','12,- €','Sold']",
     "[{'amount':1100.00,'currency':'EUR'},{'amount':1050,'currency':'EUR'},"
     "{'amount':12,'currency':'EUR'},'Sold']"},
    {"de", "['275.000 €','1,2 Mio. €']",
     "[{'amount':275000,'currency':'EUR'},{'amount':1200000,'currency':'EUR'}]"},
    {"en", "['275.000 €']", NULL},
    {NULL, "['275.000 €']", NULL},
    {"ja", "['￥24,800','3万円','3,858 円 ～ 13,507 円']",
     "[{'amount':24800,'currency':'JPY'},{'amount':30000,'currency':'JPY'},'3,858 円 ～ 13,507 "
     "円']"},
    {"sv", "['1 299 kr']", "[{'amount':1299,'currency':'SEK'}]"},
    {"ru", "['177 ₽']", "[{'amount':177,'currency':'RUB'}]"},
    {NULL, "['#60','1.2k','3M','0','-0.5','n/a','']", "[60,1200,3000000,0,-0.5,'n/a',null]"},
    {"en", "['1,234','12,34,567']", "[1234,1234567]"},
    {"de", "['1,234']", "[1.234]"},
    {NULL, "['1,234','7']", "['1,234',7]"},
    {"en", "['1,234','1,5']", "[1.234,1.5]"},
    {"en", "['1,234','1,5','2.5']", "['1,234',1.5,2.5]"},
    {"ar", "['١٢٣٫٥']", "[123.5]"},
    {NULL, "['1.10','1.3.10','2.0']", NULL},
    {NULL, "['01234','98765','10115']", NULL},
    {NULL, "['1851463451929186504']", NULL},
    {"de", "['192.168.100.200']", NULL},
    {"en", "['555 123 456']", NULL},
    {"en", "['+4930123456']", NULL},
    {"en", "['5 M','3m','10²','(226)','869 points','12:30']", NULL},
    {"en", "['1984','Emma','Dune']", NULL},
    {"en", "['869 points','1.5 million views','(226)','3m','2 of 5']",
     "[869,1500000,'(226)','3m','2 of 5']", "number"},
    {"en-US", "['from $4.50/month','7']",
     "[{'amount':4.50,'currency':'USD'},{'amount':7,'currency':null}]", "money"},
    {NULL, "['12',34]", "['12','34']", "text"},
    {"de", "['90%','-7,5 %']", "[0.90,-0.075]"},
    {NULL, "['Yes','no','✓']", "[true,false,true]"},
    {NULL, "['no','se','no']", NULL},
    {"de", "['3. März 2026','Di., 3. Feb. 2026 um 09:05','04.05.2026']",
     "['2026-03-03','2026-02-03T09:05:00','2026-05-04']"},
    {NULL, "['3. März 2026','27 Aug, 2020','March 4th, 2011 at 12:30 a.m.','2026']",
     "['2026-03-03','2020-08-27','2011-03-04T00:30:00','2026']"},
    {NULL, "['Wed Oct 30 03:17:40 +0000 2024','Wed, 30 Oct 2024 03:17:40 GMT']",
     "['2024-10-30T03:17:40+00:00','2024-10-30T03:17:40Z']"},
    {"es", "['3 de marzo de 2026']", "['2026-03-03']"},
    {"zh-CN", "['2011 年 4 月 18 日']", "['2011-04-18']"},
    {NULL, "['2023-06-25T18:25:40.915556+00:00']", NULL},
    {"en", "['01/02/2024']", NULL},
    {"en-US", "['01/02/2024']", "['2024-01-02']"},
    {"en-US", "['01/02/2024','13/02/2024']", "['2024-02-01','2024-02-13']"},
    {"en", "['31 Feb 2024','1/2/24','3 days ago','4 May 2024 10:00 EST','May 2024']", NULL},
    {"en", "['released March 4, 2011']", "['2011-03-04']", "date"},
};

static void test_columns(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScTyping) typing = sc_typing_new(true);
        g_autoptr(ScJson) texts = test_json(cases[i].texts);
        g_autoptr(ScJson) expected =
            test_json(cases[i].expected ? cases[i].expected : cases[i].texts);
        ScValueKind kind;

        if (cases[i].kind && sc_value_kind_parse(cases[i].kind, &kind, NULL))
            sc_typing_set_kind(typing, "", kind);
        sc_typing_set_locale(typing, cases[i].locale);
        sc_typing_study(typing, texts);

        g_autoptr(ScJson) typed = sc_typing_convert(typing, texts, NULL);
        g_autofree char *written = sc_json_to_string(typed);

        if (sc_json_equal(typed, expected))
            continue;
        g_test_message("%s gave %s", cases[i].texts, written);
        g_test_fail();
    }
}

static void test_nested_fields(void)
{
    g_autoptr(ScTyping) typing = sc_typing_new(false);
    g_autoptr(ScJson) rows = test_json("[{'n':'1','notes':[{'n':'2'},{'n':'3'}]}]");

    sc_typing_set_kind(typing, "notes.n", SC_VALUE_NUMBER);
    sc_typing_study(typing, rows);

    g_autoptr(ScJson) typed = sc_typing_convert(typing, rows, NULL);

    assert_json(typed, "[{'n':'1','notes':[{'n':2},{'n':3}]}]");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/typing/nested-fields", test_nested_fields);
    g_test_add_func("/typing/columns", test_columns);
    return g_test_run();
}
