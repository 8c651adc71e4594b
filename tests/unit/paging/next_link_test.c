#include "paging/next_link.h"

#include "support.h"

#define ORIGIN "https://site.test"

static void test_links(void)
{
    static const struct {
        const char *path, *html, *next, *spec;
    } cases[] = {
        {"/l", "<link rel=next href=/l/page/2>", "/l/page/2", "link[rel~=next]@href"},
        {"/l?page=2",
         "<div class=pager><a href=?page=1>« Prev</a> <a href=?page=3#top>Next »</a></div>",
         "/l?page=3", "a:text-is(\"Next »\")@href"},
        {"/l?p=2",
         "<ul class=pagination><li><a href=?p=1>1</a><li class=active><a href=?p=2>2</a>"
         "<li><a href=?p=3>3</a><li><a href=?p=4>4</a></ul>",
         "/l?p=3", ".pagination > .active + li a@href"},
        {"/l", "<p id=pages><b>1</b> <a href=/l-2.html>2</a> <a href=/l-3.html>3</a></p>",
         "/l-2.html", "#pages > b + a@href"},
        {"/l", "<nav><a aria-label='Next page' href=?after=t3_x9><svg></svg></a></nav>",
         "/l?after=t3_x9", "a[aria-label=\"Next page\"]@href"},
        {"/log", "<a href=?ofs=10 class=pager>[next]</a>", "/log?ofs=10",
         "a.pager:text-is(\"[next]\")@href"},
        {"/news", "<a class=morelink href=?p=2>More</a>", "/news?p=2", "a.morelink@href"},
        {"/l", "<a class=olderpostslink href=?p=2>Go on</a>", "/l?p=2", "a.olderpostslink@href"},
        {"/log", "<a href=?before=x9>More&nbsp;↓</a>", "/log?before=x9",
         "a:text-is(\"More ↓\")@href"},
        {"/log", "<a href=?before=x9>Older ↓</a>", "/log?before=x9", "a:text-is(\"Older ↓\")@href"},
        {"/l", "<a class=nextdoor href=?p=2>Go on</a>"},
        {"/w?limit=20",
         "<p class=bar><a href=?limit=20&offset=20>next 20</a> <a href=?limit=50>50</a>",
         "/w?limit=20&offset=20", "a:contains(\"next \")@href"},
        {"/l", "<p class=nav><a href=/l/seite/2>Nächste Seite</a>", "/l/seite/2",
         ".nav a:text-is(\"Nächste Seite\")@href"},
        {"/l?page=3", "<div class=pager><a href=?page=2>2</a> <b>3</b> <span>Next</span></div>"},
        {"/l?page=3", "<div class=pager><a class=next href=?page=3>Next</a></div>"},
        {"/l?page=3", "<ul class=pager><li class=disabled><a href=?page=4>Next</a></ul>"},
        {"/l", "<a href=?cursor=x9>Load more</a>", "/l?cursor=x9", "a:text-is(\"Load more\")@href"},
        {"/", "<div class=slider><a class=next href=#>Next</a></div>"},
        {"/2020/a-post", "<a rel=next href=/2020/another-post>Another post →</a>"},
        {"/l?lap=5", "<p class=pager><a href=?lap=4>Előző</a> <a href=?lap=6>›</a>", "/l?lap=6",
         "a:text-is(\"›\")@href"},
        {"/post/41", "<a href=/post/42>Next post</a>"},
        {"/l", "<a href=https://elsewhere.test/?page=2>Next page</a>"},
        {"/events", "<table><tr><td>1<td><a href=/day/2026-03-02>2</a><td>3</table>"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *url = g_strconcat(ORIGIN, cases[i].path, NULL);
        g_autofree char *next = cases[i].next ? g_strconcat(ORIGIN, cases[i].next, NULL) : NULL;
        g_autoptr(ScDocument) document = sc_document_parse_text(cases[i].html, url, NULL);
        g_autoptr(ScNextLink) link = sc_suggest_next_link(document);

        g_assert_cmpstr(link ? link->url : NULL, ==, next);
        g_assert_cmpstr(link ? link->spec : NULL, ==, cases[i].spec);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/suggest/next-link/links", test_links);
    return g_test_run();
}
