#include "paging/ways.h"

#include "base/bytes.h"
#include "paging/position.h"
#include "support.h"
#include "template/fill.h"

#define ORIGIN "http://a.test"
#define ROWS "<ul><li>a</li><li>b</li><li id=r730561>c <a href=?drop=3>x</a></li></ul>"

static ScAnswer *page_at(const char *url, const char *html)
{
    g_autoptr(GBytes) bytes = sc_bytes_from_text(html);

    return sc_answer_new_page(bytes, url);
}

/* `other` is the page for other arguments, or NULL. */
static GPtrArray *offered_by(const char *path, const char *pager, const char *other)
{
    g_autofree char *url = g_strconcat(ORIGIN, path, NULL);
    g_autofree char *html = g_strconcat("<html>" ROWS, pager, NULL);
    g_autoptr(ScAnswer) answer = page_at(url, html);
    g_autoptr(GPtrArray) others = g_ptr_array_new_with_free_func((GDestroyNotify)sc_answer_free);
    g_autoptr(ScOperation) op = sc_operation_new();
    GPtrArray *ways = sc_ways_new();

    op->request = sc_request_new("GET", url);
    op->recipe->format = SC_FORMAT_HTML;
    op->recipe->html = sc_html_recipe_new();
    op->recipe->html->items = g_strdup("li");
    if (other)
        g_ptr_array_add(others, page_at(url, other));
    sc_ways_add_offered(ways, &(ScListPage){op, op->request, answer, NULL, 3, .others = others});
    return ways;
}

/* Returns the address of the third page, or of the cursor "C". */
static char *later_address(const ScOperation *op)
{
    g_autoptr(ScJson) second = sc_paging_count_on(op, NULL, 3);
    g_autoptr(ScJson) at_second = sc_page_arguments(op, NULL, second);
    g_autoptr(ScJson) third =
        second ? sc_paging_count_on(op, at_second, 3) : sc_json_new_string("C");
    g_autoptr(ScJson) arguments = sc_page_arguments(op, NULL, third);
    g_autoptr(ScFilled) filled = sc_template_fill(op, &(ScValues){.arguments = arguments}, NULL);

    return g_strdup(filled->request->url + strlen(ORIGIN));
}

static void test_first_way_offered(void)
{
    static const char *const cases[][4] = {
        {"/l?q=x", "<a href='?q=x&oldal=2'>Tovább</a>", "/l?q=x&oldal=3"},
        {"/l", "<p><b>1</b> <a href='?n=1'>2</a>", "/l?n=2"},
        {"/l", "<a href='?ab=3'>ሌላ</a>", "/l?ab=6"},
        {"/l?n=7", "<a rel=next href='?n=8'>x</a>", "/l?n=3"},
        {"/l/", "<a href='/l/oldal/2/'>Tovább</a>", "/l/oldal/3/"},
        {"/v2/l.html", "<a rel=next href='/v2/l-2.html'>x</a>", "/v2/l-3.html"},
        {"/l?q=x", "<a href='?q=x&jel=k9zt41'>Tovább</a>", "/l?q=x&jel=C", "<li>d"},
        {"/l", "<a href='?jel=730561'>Tovább</a>", "/l?jel=C"},
        {"/l", "<a href='?jel=aWQ6MTA0Mg'>Tovább</a>", "/l?jel=C"},
        {"/l", "<a href='?jel=2031-05-06T10:00'>Tovább</a>", "/l?jel=C"},
        {"/l", "<a href='?jel=k9zt41'>›</a>", "/l?jel=C"},
        {"/l", "<a href='?since=137'>›</a>", "/l?since=C"},
        {"/l", "<a href='?sort=new&n=2'>›</a>", "/l?n=3"},
        {"/l", "<a href='?ki=9f86d081884c7d62'>Kilépés</a>"},
        {"/l?q=x", "<a href='?q=x&ki=k9zt41'>→</a>", NULL, "<li>d<a href='?q=y&ki=k9zt41'>→</a>"},
        {"/l", "<a href='?n=2'>Tovább</a>", NULL, "<p>Semmi <a href='?n=2'>Tovább</a>"},
        {"/l", "<p class=pager><a href='?action=delete&id=7'>›</a>"},
        {"/l", "<a href='?drop=2'>Törlés</a>"},
        {"/l", "<a href='?action=delete&id=7'>›</a>"},
        {"/l", "<a href='/wizard?step=2'>Next ›</a>"},
        {"/l", "<ul class=pager><li class=next><a href='/wizard?step=2'>Next</a></ul>"},
        {"/l", "<form action=/wizard><input type=hidden name=step value=2><button>→</button>"},
        {"/l", "<a rel=next href='?since=137'>x</a>", "/l?since=C"},
        {"/l", "<x-frame src='/l?part=2'></x-frame>", "/l?part=3"},
        {"/l?q=x",
         "<form><input name=q value=x><input type=submit name=go value=1 disabled><input "
         "type=submit name=go value=2></form>",
         "/l?q=x&go=3"},
        {"/l", ""},
        {"/l", "<a href='?sort=name&dir=up&ab=3'>ሌላ</a>", "/l?ab=6"},
        {"/l", "<a href='?n=1'>Első</a> <a href='?n=2'>Tovább</a> <a href='?n=9'>Utolsó</a>",
         "/l?n=3"},
        {"/l", "<a href='?del=2'>Törlés</a> <a href='?del=7'>Törlés</a>"},
        {"/l",
         "<a href=?s=1>Név</a> <a href=?s=2>Cím</a> <a href=?s=4>Ár</a> <a href=?s=5>Kor</a>"},
        {"/l", "<table><tr><th><a href=?o=1>Név</a><th><a href=?o=2>Cím</a></table>"},
        {"/l", "<a href='?del=2' data-method=delete>Törlés</a> <a hx-post='?x=2'>Mentés</a>"},
        {"/l", "<a href='?del=2' onclick='return confirm(1)'>Törlés</a>"},
        {"/apfel.html", "<a rel=next href=birne.html>weiter</a>"},
        {"/l?q=x", "<a href='?q=x&sort=new'>Új</a> <a href='?q=x&read=1'>x</a> <a "
                   "href='/other?n=2'>x</a> <a href='?n=2'>x</a>"},
        {"/l", "<form method=post><b>1</b> <button name=stars value=2>2</button></form>"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GPtrArray) ways = offered_by(cases[i][0], cases[i][1], cases[i][3]);
        g_autofree char *address =
            ways->len ? later_address(((const ScWay *)ways->pdata[0])->op) : NULL;

        g_test_message("%s", cases[i][1]);
        g_assert_cmpstr(address, ==, cases[i][2]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/paging/ways/first-offered", test_first_way_offered);
    return g_test_run();
}
