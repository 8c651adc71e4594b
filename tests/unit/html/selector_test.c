#include "html/selector.h"

#include <string.h>

#include "base/text.h"
#include "html/document.h"
#include "support.h"

static const char page[] = "<div id=list><ul id=u>"
                           "<li id=a class='row md:flex'><a id=a1 href='/x.PDF'>Émile Zola</a></li>"
                           "<li id=b class=ad><span id=b1><a id=b2>Two</a></span></li>"
                           "<li id=c class=row data-n=5></li>"
                           "<li id=d class=row><b id=d1>Price</b><i id=d2>5</i></li>"
                           "</ul></div><ol id=none></ol>";

static char *ids_of(const GPtrArray *nodes)
{
    GString *ids = g_string_new("");

    for (guint i = 0; i < nodes->len; i++)
        g_string_append_printf(ids, "%s%s", i ? " " : "", sc_node_attribute(nodes->pdata[i], "id"));
    return g_string_free(ids, FALSE);
}

static void test_matching(void)
{
    static const struct {
        const char *scope, *selector, *expected;
    } cases[] = {
        {"body", "li:has(> a)", "a"},
        {"body", "li:has(a)", "a b"},
        {"body", "li:has(+ .ad, b + i)", "a d"},
        {"body", "li:has(~ .row i)", "a b c"},
        {"body", "li:not(.ad, :empty)", "a d"},
        {"body", ":is(#list li) > :where(a, b)", "a1 d1"},
        {"body", "li:nth-child(2 of .row)", "c"},
        {"body", "li:nth-last-child(-n + 2 of .row)", "c d"},
        {"body", "li:nth-child(ODD)", "a c"},
        {"body", ".md\\:flex, [data-n=5]", "a c"},
        {"body", "[href$='.pdf' i]", "a1"},
        {"body", "[href$='.pdf']", ""},
        {"body", "i, li.row, #d", "a c d d2"},
        {"body", "li:contains(Zola)", "a"},
        {"body", "a:has-text('éMILE')", "a1"},
        {"body", "a:contains('Zola Two')", ""},
        {"body", ":text-is('Price') + i", "d2"},
        {"#a", "+ li a", "b2"},
        {"#a", "~ .row", "c d"},
        {"#a", "+ li ~ li > i", "d2"},
        {"#b", "> a", ""},
        {"#b", ":scope > span", "b1"},
        {"#b", ":scope.ad", "b"},
        {"#b", "li a", "b2"},
        {"#b", "li", ""},
        {"#b", "ul a", ""},
        {"#b", "li + li", ""},
    };
    g_autoptr(ScDocument) document = sc_document_parse_text(page, NULL, NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const ScNode *scope = sc_select_first(sc_document_visible(document), cases[i].scope);
        g_autoptr(ScSelector) selector = sc_selector_parse(cases[i].selector, NULL);
        g_autoptr(GPtrArray) found = sc_selector_all(selector, scope);
        g_autofree char *ids = ids_of(found);

        g_test_message("%s", cases[i].selector);
        g_assert_cmpstr(ids, ==, cases[i].expected);
        g_assert_true(sc_selector_first(selector, scope) == (found->len ? found->pdata[0] : NULL));
    }
}

static void test_one_selector_on_two_pages(void)
{
    g_autoptr(ScSelector) selector = sc_selector_parse("p:has(b)", NULL);
    const char *pages[] = {"<p id=x><b></b><p id=y>", "<p id=x><p id=y><b></b>"};

    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++) {
        g_autoptr(ScDocument) document = sc_document_parse_text(pages[i], NULL, NULL);
        const ScNode *found = sc_selector_first(selector, sc_document_visible(document));

        g_assert_cmpstr(sc_node_attribute(found, "id"), ==, i ? "y" : "x");
    }
}

static void test_empty_container(void)
{
    static const struct {
        const char *selector;
        bool expected;
    } cases[] = {
        {"#none li", true},     {"#none > .row", true},
        {"#list p.row", true},  {"#list li.gone", false},
        {"#list .gone", false}, {"#gone li", false},
        {"p", false},
    };
    g_autoptr(ScDocument) document = sc_document_parse_text(page, NULL, NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScSelector) selector = sc_selector_parse(cases[i].selector, NULL);

        g_assert_cmpint(sc_selector_finds_empty_container(selector, sc_document_visible(document)),
                        ==, cases[i].expected);
    }
}

static void test_table_with_only_headings_is_empty(void)
{
    g_autoptr(ScSelector) selector = sc_selector_parse("table tr.row", NULL);
    g_autoptr(ScDocument) empty = sc_document_parse_text("<table><tr><th>Age", NULL, NULL);
    g_autoptr(ScDocument) changed =
        sc_document_parse_text("<table><tr><th>Age<tr><td>3", NULL, NULL);

    g_assert_true(sc_selector_finds_empty_container(selector, sc_document_visible(empty)));
    g_assert_false(sc_selector_finds_empty_container(selector, sc_document_visible(changed)));
}

static void test_messages(void)
{
    static const char *const cases[][2] = {
        {"é >", "position 4: expected a tag"},
        {"li:frist-child", "position 3: unknown pseudo-class :frist-child; did you mean"},
        {"a[href='x]", "position 8: this quote is never closed"},
        {"a[href=/x]", "position 8: expected a value in quotes"},
        {"li:has(a", "expected \")\", but the selector ends"},
        {"#123", "cannot start with a digit"},
        {"a::text", "@name"},
        {"//div[@id]", "XPath"},
        {":not(> a)", "a combinator cannot stand first"},
        {"li:nth-child(x)", "An+B"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;

        g_assert_null(sc_selector_parse(cases[i][0], &error));
        g_assert_error(error, SC_ERROR, SC_ERROR_INPUT);
        assert_contains(error->message, cases[i][1]);
    }
}

static void test_written_names_read_back(void)
{
    static const char *const names[] = {"1st", "-2", "-", "a:b/c", "w-[3.5rem]", "@md", "é\\"};

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *html = g_strdup_printf("<p class='%s'>", names[i]);
        g_autoptr(ScDocument) document = sc_document_parse_text(html, NULL, NULL);
        g_autoptr(GString) selector = g_string_new("p.");

        sc_selector_append_name(selector, names[i]);
        g_string_append(selector, "[class=");
        sc_selector_append_string(selector, names[i]);
        g_string_append(selector, "]");
        g_assert_nonnull(sc_select_first(sc_document_visible(document), selector->str));
    }
}

static GBytes *read_conformance_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    return test_read_file(path);
}

/* These need the address's fragment, or elements that the suite's script adds to the page. */
static const char *const need_a_browser[] = {
    ":target", "#any-namespace *|div", "#no-namespace |div", "#no-namespace |*", NULL,
};

static void test_conformance(void)
{
    g_autofree char *folder = test_shared_path("corpus/selectors");

    if (!folder)
        return;

    g_autoptr(GBytes) content = read_conformance_file(folder, "content.xhtml");
    g_autoptr(GBytes) valid_text = read_conformance_file(folder, "valid_selectors.json");
    g_autoptr(GBytes) invalid_text = read_conformance_file(folder, "invalid_selectors.json");
    g_autoptr(ScDocument) document = sc_document_parse(content, NULL, NULL, NULL);
    g_autoptr(ScJson) valid = sc_json_parse_bytes(valid_text, NULL);
    g_autoptr(ScJson) invalid = sc_json_parse_bytes(invalid_text, NULL);

    g_assert_cmpuint(sc_json_length(valid), >, 0);
    for (size_t i = 0; i < sc_json_length(valid); i++) {
        const char *text = sc_json_get_string(sc_json_at(valid, i), "selector");
        g_auto(GStrv) listed = sc_json_to_strv(sc_json_get(sc_json_at(valid, i), "expect"));
        g_autofree char *expected = g_strjoinv(" ", listed);
        g_autoptr(ScSelector) selector = sc_selector_parse(text, NULL);

        g_test_message("%s", text);
        g_assert_nonnull(selector);

        g_autoptr(GPtrArray) found = sc_selector_all(selector, sc_document_source(document));
        g_autofree char *ids = ids_of(found);

        if (!sc_text_listed(text, need_a_browser))
            g_assert_cmpstr(ids, ==, expected);
    }
    for (size_t i = 0; i < sc_json_length(invalid); i++)
        g_assert_null(
            sc_selector_parse(sc_json_get_string(sc_json_at(invalid, i), "selector"), NULL));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/html/selector/matching", test_matching);
    g_test_add_func("/html/selector/one-selector-on-two-pages", test_one_selector_on_two_pages);
    g_test_add_func("/html/selector/empty-container", test_empty_container);
    g_test_add_func("/html/selector/messages", test_messages);
    g_test_add_func("/html/selector/written-names-read-back", test_written_names_read_back);
    g_test_add_func("/html/selector/conformance", test_conformance);
    g_test_add_func("/html/selector/empty-table", test_table_with_only_headings_is_empty);
    return g_test_run();
}
