#include "article/article.h"

#include "proof/layouts.h"
#include "support.h"

static void check(const char *html, bool as_markdown, const char *expected)
{
    g_autoptr(ScDocument) document = sc_document_parse_text(html, TEST_PAGE_URL, NULL);
    g_autoptr(ScArticle) article = sc_article_read(document, as_markdown);

    g_assert_cmpstr(article->text, ==, expected);
}

static void test_choice_of_content(void)
{
    static const char *const cases[][2] = {
        {"<p>Outside</p><main><header><h1>Title</h1></header><nav>Menu</nav><p>Text</main>",
         "Title\n\nText"},
        {"<header>Site</header><div role=navigation>Menu</div><p>Text<footer>End</footer>", "Text"},
        {"<p>Ad</p><article><p>The story that the page is about</article>",
         "The story that the page is about"},
        {"<article>First of a list</article><article>Second of a list</article>",
         "First of a list\nSecond of a list"},
        {"<nav>A menu that is much longer than all of the content of the page</nav><main>"
         "<div class=with-sidebar><a href=f>A file with a long name</a><div><h1>Notes</h1><p>Text"
         "</div><div class=sidebar><a href=r>Releases</a></div></div></main>",
         "A file with a long name\n\nNotes\n\nText"},
        {"<main></main><p>Text", "Text"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        check(cases[i][0], false, cases[i][1]);
}

static void test_margins_named_by_class(void)
{
    g_autoptr(ScDocument) document = test_layout("<p>`</p>");
    g_autoptr(ScArticle) article = sc_article_read(document, false);

    g_assert_cmpstr(article->text, ==,
                    "Here is what people who know say about the Amber kettle for sale.");
    g_assert_cmpstr(article->title, ==, "A site");
    g_assert_false(article->runs_scripts);
}

static void test_plain_text(void)
{
    check("<p>a <b>b</b>c<br>d</p><ol start=3><li>x<ul><li>y</ul><li></li><li>z</ol><pre>  1\n  "
          "2</pre>"
          "<table><tr><th>A<th>B<tr><td>1<td>2</table>",
          false, "a bc\nd\n\n3. x\n   - y\n5. z\n\n  1\n  2\n\nA | B\n1 | 2");
}

static void test_markdown(void)
{
    static const char *const cases[][2] = {
        {"<h2>A <a href='/b (1)'>link</a></h2><p>Some<b> bold </b>and <i></i><code>a`b</code>",
         "## A [link](https://site.test/b%20%281%29)\n\nSome **bold** and `` a`b ``"},
        {"<a href=javascript:go()>Go</a> <a href=#top>Top</a> <a href=/x></a>", "Go Top"},
        {"<a href=/x><h3>Card</h3><p>text</p></a><img src=i.png alt='A [cat]'>",
         "[Card text](https://site.test/x) ![A \\[cat\\]](https://site.test/i.png)"},
        {"<p># [x](y) &lt;b&gt; a_b _c_</p><p>1. no list",
         "\\# \\[x\\](y) \\<b> a_b \\_c\\_\n\n1\\. no list"},
        {"<blockquote>Said</blockquote><ul><li><p>One</p></li><li><pre>a\n```</pre></ul>",
         "> Said\n\n- One\n\n- ````\n  a\n  ```\n  ````"},
        {"<table><tr><th>A<th>B<tr><td><p>1|2</p><td></table>",
         "| A | B |\n| --- | --- |\n| 1\\|2 | |"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        check(cases[i][0], true, cases[i][1]);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/suggest/article/choice-of-content", test_choice_of_content);
    g_test_add_func("/suggest/article/margins-named-by-class", test_margins_named_by_class);
    g_test_add_func("/suggest/article/plain-text", test_plain_text);
    g_test_add_func("/suggest/article/markdown", test_markdown);
    return g_test_run();
}
