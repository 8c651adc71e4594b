#include <string.h>

#include "base/bytes.h"
#include "base/limits.h"
#include "base/text.h"
#include "html/document.h"
#include "html/field.h"
#include "support.h"

#define PAGE_URL "https://site.test/list/page?x=1"

static char *read_field(const ScNode *root, const char *spec)
{
    g_autoptr(ScHtmlField) field = sc_html_field_parse(spec, NULL);

    g_assert_nonnull(field);
    if (!sc_html_field_is_list(field))
        return sc_html_field_read(field, root);

    g_auto(GStrv) values = sc_html_field_read_all(field, root);

    return g_strjoinv("|", values);
}

typedef struct {
    const char *html, *spec, *expected;
} Case;

static void check_cases(const Case *cases, size_t count, const ScNode *(*tree)(const ScDocument *))
{
    for (size_t i = 0; i < count; i++) {
        g_autoptr(ScDocument) document = sc_document_parse_text(cases[i].html, PAGE_URL, NULL);
        g_autofree char *value = read_field(tree(document), cases[i].spec);

        g_test_message("%s", cases[i].html);
        g_assert_cmpstr(value, ==, cases[i].expected);
    }
}

static void test_visible_text(void)
{
    static const Case cases[] = {
        {"<p> a \n <b>b</b>c&nbsp; d ", "p", "a bc d"},
        {"<div><p>one</p><p>two</p>three<br>four</div>", "div", "one two three four"},
        {"<table><tr><td>1<td>2", "tr", "1 2"},
        {"a<script>x</script><style>y</style><template>z</template>b", "body", "ab"},
        {"<i hidden>a</i><i hidden=until-found>b</i><i aria-hidden=true>c</i>", "body", "bc"},
        {"<i style='color:red; DISPLAY : none !important'>a</i>b", "body", "b"},
        {"<i style='visibility:hidden'>a</i><i style='--display:none'>b</i>", "body", "b"},
        {"<i style='display:none;display:inline'>a</i>", "body", "a"},
        {"<body style='display:none'>shown later", "body", "shown later"},
        {"<div hidden id='S:1'>streamed</div>", "body", "streamed"},
        {"<head><noscript><p>Turn scripts on</p></noscript></head>text", "body", "text"},
        {"<noscript><iframe src=x /></noscript>text", "body", "text"},
        {"<p><svg><title>icon</title></svg>Home<iframe>no frames</iframe>", "p", "Home"},
        {"<ul><li hidden>a<li>b<li>c</ul>", "li:first-child", "b"},
        {"<p>&check; &amp; caf&eacute;", "p", "✓ & café"},
        {"</><My-Card>x</My-Card>", "my-card", "x"},
        {"<table><svg><title><![CDATA[x]]>x", "table", ""},
        {"<feed><entry>a<category/><x-y>b</x-y></entry><entry>c<category/></entry></feed>d",
         "all:feed > entry, feed", "abc|ab|c"},
        {"<x-a><x-a>a</x-a>b<div><x-b></div>c</x-a>d", "all:x-a", "ab c|a"},
        {"<table><math><th><mo><select></table>after", "body", "after"},
        {"<p>a<table><svg><!-- </svg> --><select><foreignObject><select><table>", "p", "a"},
        {"<svg><title/><path/><path/></svg><p>a", "body > p", "a"},
        {"<svg><path/><text>a</text></svg>", "svg > text", "a"},
        {"<svg><foreignObject><p>a</p></foreignObject></svg><p>b", "all:svg p", "a"},
        {"<math><mspace/><mi>x</mi></math><p>b", "math", "x"},
        {"<svg-icon>a</svg-icon><i title='<svg><math>'></i>", "svg-icon + i@title", "<svg><math>"},
        {"<!-- rows --> <tr><td>a<td>b</tr><tr><td>c</tr>", "all:tr", "a b|c"},
        {"<td>a</td><td>b</td>", "all:tr > td", "a|b"},
        {"<li>a<li>b", "all:ul > li", "a|b"},
        {"", "body", ""},
    };

    check_cases(cases, G_N_ELEMENTS(cases), sc_document_visible);
}

static void test_source(void)
{
    static const Case cases[] = {
        {"<script>//<![CDATA[\na  = '<noscript>'</script>", "script",
         "//<![CDATA[\na  = '<noscript>'"},
        {"<div hidden><input name=t value='a  b'></div>", "[name=t]@value", "a  b"},
        {"<textarea>\na\n  b</textarea>", "textarea", "a\n  b"},
        {"<script>one</script><script>var token</script>", "script:contains(token)", "var token"},
    };

    check_cases(cases, G_N_ELEMENTS(cases), sc_document_source);
}

static void test_fields(void)
{
    static const Case cases[] = {
        {"<a href='../a b'>x</a>", "a@href", "https://site.test/a%20b"},
        {"<base href='/other/'><img src=i.png>", "img@src", "https://site.test/other/i.png"},
        {"<base href='javascript:1'><a href=n>x</a>", "a@href", "https://site.test/list/n"},
        {"<a href=x title=' ../y '>x</a>", "a@TITLE", " ../y "},
        {"<a>x</a>", "a@href", NULL},
        {"<a>x</a>", "b", NULL},
        {"<a href='mailto:a@b'>x</a>", "a[href$='a@b']", "x"},
        {"<i>a</i><i></i><i>b</i>", "all: i", "a|b"},
        {"<i id=a></i><i></i><i id=b></i>", "all:i@id", "a|b"},
        {"<i>a</i>", "all:b", ""},
        {"<i>a</i>", "", "a"},
        {"<svg viewBox='0 1'><use xlink:href='#a'/></svg>", "[viewBox] use@xlink:href", "#a"},
    };

    check_cases(cases, G_N_ELEMENTS(cases), sc_document_visible);
}

static void test_encodings(void)
{
    static const struct {
        const char *bytes, *content_type, *expected;
    } cases[] = {
        {"<p>caf\xe9", "text/html; charset=\"ISO-8859-1\"", "café"},
        {"<meta charset=shift_jis><p>\x93\xfa\x96\x7b", "text/html", "日本"},
        {"<meta content='text/html; charset=gbk' http-equiv=Content-Type><p>\xd6\xd0", NULL, "中"},
        {"<meta charset=latin1><p>caf\xe9", "text/html; charset=nonsense", "café"},
        {"<meta charset=latin1><p>café", "text/html; charset=utf-8", "café"},
        {"\xef\xbb\xbf<p>café", "text/html; charset=latin1", "café"},
        {"<!-- <meta charset=latin1> --><p>café", NULL, "café"},
        {"<script>'<meta charset=latin1>'</script><p>café", NULL, "café"},
        {"<meta name=x content='charset=latin1'><p>café", NULL, "café"},
        {"<meta charset=utf-16><p>café", NULL, "café"},
        {"<p>a\xff", NULL, "a\xef\xbf\xbd"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GBytes) bytes = sc_bytes_from_text(cases[i].bytes);
        g_autoptr(ScDocument) document =
            sc_document_parse(bytes, cases[i].content_type, NULL, NULL);
        g_autofree char *text = read_field(sc_document_visible(document), "p");

        g_assert_cmpstr(text, ==, cases[i].expected);
    }
}

/* A # in the piece becomes the repeat's number. */
static ScDocument *parse_repeated(const char *piece, guint count, GError **error)
{
    g_autoptr(GString) html = g_string_new("");

    for (guint i = 0; i < count; i++) {
        g_autofree char *number = g_strdup_printf("%u", i);
        g_autofree char *numbered = sc_text_replace(piece, "#", number);

        g_string_append(html, numbered);
    }
    return sc_document_parse_text(html->str, NULL, error);
}

static void test_deep_page(void)
{
    enum {
        DEPTH = 200000
    };
    g_autoptr(ScDocument) document = parse_repeated("<span>", DEPTH, NULL);
    g_autoptr(GPtrArray) found =
        sc_select_all(sc_document_visible(document), "span span span:has(span):not(div span)");

    g_assert_cmpuint(found->len, ==, DEPTH - 3);
}

static void test_limits(void)
{
    g_autoptr(GError) memory_error = NULL;
    g_autoptr(GError) time_error = NULL;
    g_autoptr(GError) size_error = NULL;
    g_autoptr(GBytes) huge =
        g_bytes_new_take(g_malloc0(SC_MAX_PAGE_BYTES + 1), SC_MAX_PAGE_BYTES + 1);

    g_assert_null(parse_repeated("<p><b id=#>", 3000, &memory_error));
    g_assert_error(memory_error, SC_ERROR, SC_ERROR_LIMIT);
    g_assert_null(parse_repeated("<div>", 200000, &time_error));
    g_assert_error(time_error, SC_ERROR, SC_ERROR_LIMIT);
    g_assert_null(sc_document_parse(huge, NULL, NULL, &size_error));
    assert_contains(size_error->message, "16 MiB");
}

static void test_cut_markup(void)
{
    static const struct {
        const char *html;
        bool cut;
    } cases[] = {
        {"<html><body><UL><li>a<li>b", true},
        {"<p>a<a href='x>", true},
        {"<p>a</", true},
        {"<p>a<!-- </html> ", true},
        {"<script>write('</body>')</script><table><tr><td>a", true},
        {"<rss><channel><item></item>", true},
        {"<html><body><div><div>a</div></BODY>", false},
        {"<!doctype html><title>t</title><ul><li>a<li>b</ul><p>1 < 2", false},
        {"<script>a = '<div>'</script><!-- <ul> --><p title='<ol>'>a", false},
        {"<tr><td>a", false},
        {"", false},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GBytes) bytes = g_bytes_new_static(cases[i].html, strlen(cases[i].html));

        g_test_message("%s", cases[i].html);
        g_assert_cmpint(sc_html_looks_cut(bytes), ==, cases[i].cut);
    }
}

/* Long bodies go around the parser, and must read as if they had gone through it. */
static void test_long_scripts(void)
{
    static const Case cases[] = {
        {"<script id=a>%<b>é</b>&amp;</SCRIPT ><p>c", "#a", "%<b>é</b>&amp;"},
        {"<style>a%</style><script a='>'>b%</script>", "all:style, script", "a%|b%"},
        {"<script>%</scripts>a</script>", "script", "%</scripts>a"},
        {"<script>%<!--<script></script>--></script>", "script", "%<!--<script></script>-->"},
        {"<script>%<svg><noscript></script>", "script", "%<svg><noscript>"},
        {"<script>%\x01</script>", "script", "%\xef\xbf\xbd"},
        {"<table><div><style>a%</style></div><script>b%</script>", "all:style, script", "a%|b%"},
        {"<p title='<script>%</script>'>", "p@title", "<script>%</script>"},
        {"<p title='<script>'>%</p><script>a</script>", "p", "%"},
        {"<plaintext><style>%</style>", "plaintext", "<style>%</style>"},
        {"<script>%", "script", "%"},
    };
    g_autofree char *filler = g_strnfill(1000, 'x');

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *html = sc_text_replace(cases[i].html, "%", filler);
        g_autofree char *expected = sc_text_replace(cases[i].expected, "%", filler);

        check_cases(&(Case){html, cases[i].spec, expected}, 1, sc_document_source);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/html/document/visible-text", test_visible_text);
    g_test_add_func("/html/document/source", test_source);
    g_test_add_func("/html/document/long-scripts", test_long_scripts);
    g_test_add_func("/html/document/fields", test_fields);
    g_test_add_func("/html/document/encodings", test_encodings);
    g_test_add_func("/html/document/deep-page", test_deep_page);
    g_test_add_func("/html/document/limits", test_limits);
    g_test_add_func("/html/document/cut-markup", test_cut_markup);
    return g_test_run();
}
