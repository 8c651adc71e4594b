/* What is learned from a page with one result has to find every row of a page with many. */
#include "html/selector.h"
#include "support.h"
#include "table/layouts.h"
#include "table/page.h"

#define SEARCH_URL "https://site.test/find?q=lantern"

typedef struct {
    const char *before, *row, *after;
} List;

static const List marked_lists[] = {
    {"<div id=results>", "<div><a href=/^>~</a> <span>$^</span></div>", "</div>"},
    {"<div class=result-list>", "<p><a href=/^>~</a> <span>$^</span></p>", "</div>"},
    {"<div class=hits>", "<a href=/^>~</a>", "</div>"},
    {"<div class=content>", "<div><h3><a href=/^>~</a></h3><p>`</p></div>", "</div>"},
    {"<div class=content>", "<div><h3><a href=/^>~</a></h3></div>", "<p>The end</p></div>"},
    {"<div id=out>", "<h3><a href=/^>~</a></h3><p>`</p>", "</div>"},
    {"<table id=found>", "<tr><td><a href=/^>~</a><td>$^</tr>", "</table>"},
    {"<table><tr><th>Name<th>Price", "<tr><td><a href=/^>~</a><td>$^</tr>", "</table>"},
};

/* Only the page's being a search shows that these are lists. The first three have links. */
static const List plain_lists[] = {
    {"<div id=out>", "<p><a href=/^>~</a> <i>$^</i></p>", "</div>"},
    {"<div id=out>", "<a href=/^>~</a> <i>$^</i><br>", "</div>"},
    {"<div class='grid gap-4'>", "<div class=p-4><a href=/^>~</a><div><i>$^</i></div></div>",
     "</div>"},
    {"<div class=content>", "<div><b>~</b> <span>$^</span></div>", "</div>"},
    {"<div id=out>", "<div><p><b>Title:</b> <i>~</i><p><b>Price:</b> <i>$^</i></div>", "</div>"},
};

static const ScWant wants[] = {{"title", "Brisk lantern for sale"}, {"price", "$1"}};

static ScDocument *page_of(const char *url, const List *list, int rows)
{
    g_autofree char *body =
        g_strdup_printf("%s{{%02d:%s}}%s", list->before, rows, list->row, list->after);

    return test_layout_at(url, body);
}

static void assert_finds_all(const ScCandidate *candidate, const List *list)
{
    g_autoptr(ScDocument) later = page_of(SEARCH_URL, list, 5);
    g_autoptr(GPtrArray) rows = sc_select_all(sc_document_visible(later), candidate->items);

    g_test_message("%s: %s", list->row, candidate->items);
    g_assert_cmpuint(candidate->count, ==, 1);
    g_assert_cmpuint(rows->len, ==, 5);
}

static void check_wanted(const char *url, const List *list, size_t count)
{
    g_autoptr(ScDocument) taught = page_of(url, list, 1);
    g_autoptr(ScCandidate) found = sc_suggest_page_wanted(taught, wants, count, SC_WANT_ANY, NULL);

    assert_finds_all(found, list);
}

static void test_wanted(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(marked_lists); i++)
        check_wanted(TEST_PAGE_URL, &marked_lists[i], 1);
    for (size_t i = 0; i < G_N_ELEMENTS(plain_lists); i++) {
        check_wanted(SEARCH_URL, &plain_lists[i], 1);
        check_wanted(SEARCH_URL, &plain_lists[i], 2);
    }
}

static void check_ranked_first(const List *list)
{
    g_autoptr(ScDocument) taught = page_of(SEARCH_URL, list, 1);
    g_autoptr(GPtrArray) candidates = sc_suggest_page_rows(taught, NULL, 1);

    assert_finds_all(candidates->pdata[0], list);
}

static void test_ranked_first(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(marked_lists); i++)
        check_ranked_first(&marked_lists[i]);
    for (size_t i = 0; i < 3; i++)
        check_ranked_first(&plain_lists[i]);
}

static void test_one_of_many_is_not_offered(void)
{
    g_autoptr(ScDocument) document = page_of(SEARCH_URL, &plain_lists[0], 5);
    g_autoptr(GPtrArray) candidates = sc_suggest_page_rows(document, NULL, 10);

    for (guint i = 0; i < candidates->len; i++)
        g_assert_cmpuint(((ScCandidate *)candidates->pdata[i])->count, >, 1);
}

static void test_page_about_one_thing_stays_a_record(void)
{
    g_autoptr(ScDocument) document =
        test_layout_at(SEARCH_URL, "<h1>Brisk lantern for sale</h1><span class=price>$1</span>");
    g_autoptr(ScCandidate) found = sc_suggest_page_wanted(document, wants, 2, SC_WANT_ANY, NULL);

    g_assert_true(found->is_record);
}

static void test_link_after_an_entry_is_no_result(void)
{
    g_autoptr(ScDocument) document = test_layout_at(
        SEARCH_URL,
        "<h1>lantern</h1><p>A lantern is a case that shields a flame from the wind. ` `</p>"
        "<p class=more><a href=/wiki/lantern>More about the lantern</a></p>");
    g_autoptr(GPtrArray) candidates = sc_suggest_page_rows(document, NULL, 10);

    for (guint i = 0; i < candidates->len; i++)
        g_assert_cmpuint(((ScCandidate *)candidates->pdata[i])->count, >, 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/suggest/lone-row/wanted", test_wanted);
    g_test_add_func("/suggest/lone-row/ranked-first", test_ranked_first);
    g_test_add_func("/suggest/lone-row/one-of-many", test_one_of_many_is_not_offered);
    g_test_add_func("/suggest/lone-row/record", test_page_about_one_thing_stays_a_record);
    g_test_add_func("/suggest/lone-row/entry", test_link_after_an_entry_is_no_result);
    return g_test_run();
}
