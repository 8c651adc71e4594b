/* A page's skeleton must give the very nodes that gumbo makes of the whole page. */
#include "same_markup.h"

#define SEED 1
#define PAGES 4000
#define MAX_PARTS 30
#define MAX_ATTRIBUTES 4

#define PICK(random, list) list[g_rand_int_range(random, 0, G_N_ELEMENTS(list))]

// clang-format off
static const char *const tags[] = {
    "a", "a", "A", "b", "b", "i", "font", "nobr", "p", "div", "span", "li", "ul", "dd", "h1", "br",
    "table", "tr", "td", "caption", "colgroup", "col", "tbody", "form", "input", "select", "option",
    "button", "object", "template", "pre", "listing", "image", "html", "head", "body", "meta",
    "svg", "path", "desc", "foreignObject", "math", "mi", "x-y", "entry", "ruby", "rt", "é", "aé",
};
static const char *const raw_tags[] = {
    "script", "script", "SCRIPT", "style", "title", "textarea", "noscript", "noembed", "iframe", "xmp",
};
static const char *const names[] = {
    "id", "ID", "class", "type", "color", "href", "viewBox", "xlink:href", "xml:lang", "xmlns",
    "xmlns:xlink", ":a", "@b", "é", "=", "a\"", "<svg", "b\x01",
};
static const char *const texts[] = {
    "a", "two words", "hidden", "HIDDEN", " ", " ", "\n", "\n", "\t", "\f", "\r", "\r\n", "\v", "é",
    "\xc2\xa0", "\xc2\x85", "\x01", "\x7f", "\xef\xb7\x90", "\xef\xbf\xbf", "\xef\xbb\xbf", "😀",
    "\xf0\x9f\xbf\xbe", "&", "&amp;", "&amp", "&ampx", "&copy=", "&notit;", "&nGt;", "&lt;vAr", "&x;",
    "&#10;", "&#13;", "&#32", "&#0;", "&#x80;", "&#X41g", "&#65a;", "&#", "&#x", "&#xd800;", "&Tab;",
    "=", ";", "/", "< ", "<3", ">", "-", "--", "]]>", "a text that is longer than one block of bytes",
};
static const char *const oddities[] = {
    "<!-- a -->", "<!-->", "<!--->", "<!--!>", "<!---!>", "<!----!>", "<!--", "-->", "--!>", "<!a>",
    "<?xml ?>", "</ a>", "<!DOCTYPE html>", "<!doctype a 'b>", "<![CDATA[", "<script>", "</script>",
    "</scripts>", "</title ", "<", "</", "\"", "'", "<style>", "<svg/>",
};
static const char *const rarities[] = {
    "</>", "<frameset>", "<isindex a>", "<plaintext>", "&#xffffff00;", "&#4294967280;",
};
static const char *const quotes[] = {"\"", "\"", "'", ""};
static const char *const gaps[] = {" ", " ", " ", "\r\n", "/", " / ", ""};
// clang-format on

static bool is_one_in(GRand *random, int count)
{
    return g_rand_int_range(random, 0, count) == 0;
}

static void append_texts(GString *page, GRand *random)
{
    for (int left = g_rand_int_range(random, 0, 4); left > 0; left--)
        g_string_append(page, is_one_in(random, 12) ? PICK(random, oddities) : PICK(random, texts));
}

static void append_tag(GString *page, GRand *random, const char *opening, const char *name)
{
    g_string_append_printf(page, "%s%s", opening, name);
    for (int i = 0; i < MAX_ATTRIBUTES && is_one_in(random, opening[1] ? 10 : 2); i++) {
        const char *quote = PICK(random, quotes);

        g_string_append(page, i ? PICK(random, gaps) : " ");
        g_string_append(page, PICK(random, names));
        if (is_one_in(random, 5))
            continue;
        g_string_append_printf(page, "%s%s", is_one_in(random, 10) ? " = " : "=", quote);
        append_texts(page, random);
        g_string_append(page, quote);
    }
    g_string_append(page, is_one_in(random, 10) ? "/>" : ">");
}

static void append_part(GString *page, GRand *random)
{
    if (is_one_in(random, 500)) {
        g_string_append(page, PICK(random, rarities));
    } else if (is_one_in(random, 12)) {
        const char *name = PICK(random, raw_tags);

        append_tag(page, random, "<", name);
        for (int left = g_rand_int_range(random, 0, 4); left > 0; left--)
            append_part(page, random);
        append_tag(page, random, "</", name);
    } else if (is_one_in(random, 3)) {
        append_texts(page, random);
    } else {
        append_tag(page, random, is_one_in(random, 3) ? "</" : "<", PICK(random, tags));
    }
}

/* Run with "-m slow" for a hundred times as many pages. */
static void test_tag_soup(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    guint pages = g_test_slow() ? PAGES * 100 : PAGES, from_skeleton = 0;

    for (guint i = 0; i < pages; i++) {
        g_autoptr(GString) page = g_string_new(NULL);

        for (int left = g_rand_int_range(random, 1, MAX_PARTS); left > 0; left--)
            append_part(page, random);
        from_skeleton += assert_same_markup(page->str, page->len);
    }
    g_assert_cmpuint(from_skeleton, >, pages / 2);
}

static void test_cases(void)
{
    static const struct {
        const char *page;
        bool has_skeleton;
    } cases[] = {
        {"<!doctype html>\r\n<title>a &amp; <b></title><p CLASS=a title='&lt;é&gt;'> a\r\n", true},
        {"<a href='?a=1&copy=2&amp;b'>&copy=2</a>", true},
        {"<pre>\n\na</pre><textarea>&#10;a</textarea><pre><!---->\na", true},
        {"<table><input type=Hidden><input type=text> a <tr> <td>b</table>", true},
        {"<p><b id=1><b id=1><b id=1><b id=2><b id=1><p>a", true},
        {"<a id=1><p>a<a id=2>b</p>c", true},
        {"a</i> b</i>c<!-- d -->e", true},
        {"<body id=a><body id=b class=c><p id=d id=e class=f>", true},
        {"<form id=a><form id=b><select><div id=c>d</select>", true},
        {"<svg viewBox=1 xmlns:xlink=a><style>a&gt;b</style><use xlink:href=c /></svg>d", true},
        {"<script><!--\nwrite('<script></scr' + 'ipt>')\n//--></script>a", true},
        {"<p title='<script>'>a<noscript><p title='</noscript>'>", true},
        {"<script><!--<script></script>--></script>", false},
        {"<select><style><option>a</style></select>", false},
        {"<svg><p><style><b></style></svg>", false},
        {"<template><col>a b</template>", false},
        {"<p>&#4294967280;", false},
        {"<p title='a", false},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_test_message("%s", cases[i].page);
        g_assert_cmpint(assert_same_markup(cases[i].page, strlen(cases[i].page)), ==,
                        cases[i].has_skeleton);
    }
    g_assert_false(assert_same_markup("<p>a\0b", sizeof "<p>a\0b" - 1));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/html/skeleton/cases", test_cases);
    g_test_add_func("/html/skeleton/tag-soup", test_tag_soup);
    return g_test_run();
}
