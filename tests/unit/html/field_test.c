#include "html/field.h"

#include "html/document.h"
#include "html/grid.h"
#include "support.h"

#define SPANS                                                                            \
    "<table><thead><tr><th rowspan=2>Shop ▲<th colspan=2>2023<th colspan=2>2024"       \
    "<tr><th>Q1<th>Q2<th>Q1<th>Q2<tbody>"                                                \
    "<tr class=r><td rowspan=2>A<td>1<td rowspan=9>2<td>3<td>4<table><tr><td>in</table>" \
    "<tr class=r><td>5<td colspan=2>6<tbody><tr class=r><td>B<td>7</table>"

static ScDocument *parse(const char *html)
{
    return sc_document_parse_text(html, "https://shop.test/a/", NULL);
}

/* The field's value in each element of the class r, with | between them and - for none. */
static char *read_rows(const ScDocument *document, const char *spec)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(ScHtmlField) field = sc_html_field_parse(spec, &error);
    g_autoptr(GPtrArray) rows = sc_select_all(sc_document_visible(document), ".r");
    GString *values = g_string_new(NULL);

    g_assert_no_error(error);
    for (guint i = 0; i < rows->len; i++) {
        g_auto(GStrv) all = sc_html_field_read_all(field, rows->pdata[i]);
        g_autofree char *value = sc_html_field_is_list(field)
                                     ? g_strjoinv(",", all)
                                     : sc_html_field_read(field, rows->pdata[i]);

        g_string_append_printf(values, "%s%s", i ? "|" : "", value ? value : "-");
    }
    return g_string_free(values, FALSE);
}

static void test_values(void)
{
    static const char lazy[] =
        "<p class=r><img src=1.png><p class=r><img src='data:,x' data-s=2.png>"
        "<p class=r><img src='' data-s=3.png><p class=r>";
    static const char parts[] =
        "<div class=r>Now <b>9</b> left<i> or 8</i><p>two\nwords</p><br>end";
    static const char changes[] = "<table><tr><th>#<th>Change<th>Change %<tr><th colspan=3>Group"
                                  "<tr class=r><td>1<td>2<td><a href=x>3</a></table>"
                                  "<table><tr><th>Change<th>Size<tr class=r><td>4<td>5</table>";
    static const struct {
        const char *html, *spec, *values;
    } cases[] = {
        {SPANS, "column(\"shop\")", "A|A|B"},
        {SPANS, "column(\"2023\" \"Q2\")", "2|2|-"},
        {SPANS, "column(\"2024\" \"Q1\")", "3|6|-"},
        {SPANS, "column(\"2024\")", "-|6|-"},
        {SPANS, "column(\"Q1\")", "-|-|-"},
        {SPANS, "column(\"Q3\") || column(2)", "1|5|7"},
        {SPANS, "column(5)::own", "4|6|-"},
        {changes, "column(\"Change\")", "2|4"},
        {changes, "column(\"#\")", "1|-"},
        {changes, "column(3) a@href", "https://shop.test/a/x|-"},
        {"<div role=grid><div role=row><b role=columnheader>A</b><b role=columnheader>B</b></div>"
         "<div role=row class=r><i role=gridcell>1</i><i role=gridcell>2</i></div></div>",
         "column('b')", "2"},
        {"<p class=r></p><h2><a>A</a></h2><p class=r></p><p class=r></p><h2><a>B</a></h2><p "
         "class=r>",
         "above(h2) a", "-|A|A|B"},
        {"<div id=a></div><div id=b><div id=c><p class=r></div><p class=r></div>", "above(div)@id",
         "a|c"},
        {lazy, "img@src || img@data-s::link",
         "https://shop.test/a/1.png|https://shop.test/a/2.png|https://shop.test/a/3.png|-"},
        {lazy, "img@data-s", "-|2.png|3.png|-"},
        {"<p class=r><img src='data:,x'>", "img@src", "data:,x"},
        {"<p class=r><img src=/1><img src='data:,x' data-s=/2>", "all:img@src || img@data-s::link",
         "https://shop.test/1,https://shop.test/2"},
        {"<p class=r><i>a</i><i>b</i>", "all:b || i", "a,b"},
        {"<p class=r><img srcset=' /w_1,h_2.png 1x, /b.png 2x'>", "img@srcset::link",
         "https://shop.test/w_1,h_2.png"},
        {parts, "::own", "Now left end"},
        {parts, "::without(i, p)", "Now 9 left end"},
        {parts, "::line(2)", "two words"},
        {parts, "::line(-1)", "end"},
        {parts, "::line(4)", "-"},
        {parts, "::line(1)::match(\"or (\\d)\")", "8"},
        {parts, "b::match(\"[)\\\"]\") || i::match(\"\\\\d\")", "8"},
        {"<p class=r><a title='x || ::own'>t</a>", "a[title='x || ::own']", "t"},
        {"<x-a class=r><template shadowrootmode=open><b><slot name=n>no</slot></b>:<slot></slot>:"
         "<slot name=z>fallback</slot></template>rest<i slot=n>name</i><u slot=q>lost</u></x-a>",
         "", "name:rest:fallback"},
        {"<x-a class=r><template shadowrootmode=open><x-b><template shadowrootmode=closed>(<slot>"
         "</slot>)</template><slot></slot></x-b></template>in</x-a>",
         "", "(in)"},
        {"<p class=r><template><b>no</b></template>yes", "", "yes"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScDocument) document = parse(cases[i].html);
        g_autofree char *values = read_rows(document, cases[i].spec);

        g_test_message("%s", cases[i].spec);
        g_assert_cmpstr(values, ==, cases[i].values);
    }
}

static void test_bad_fields(void)
{
    static const char *const specs[] = {
        "column(0)", "column(Price)", "column(\"a)",     "above()",         "a::line(0)",
        "a::link",   "a@x::own",      "a::own::line(1)", "a::match(\"(\")", "a::without([)",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(specs); i++) {
        g_autoptr(GError) error = NULL;

        g_test_message("%s", specs[i]);
        g_assert_null(sc_html_field_parse(specs[i], &error));
        g_assert_cmpint(sc_error_code(error), ==, SC_ERROR_INPUT);
    }
}

static void test_grid(void)
{
    g_autoptr(ScDocument) document = parse(SPANS);
    const ScNode *root = sc_document_visible(document);
    const ScNode *row = sc_select_first(root, ".r + .r");
    g_auto(GStrv) first = sc_grid_headings(row, 0);
    g_auto(GStrv) last = sc_grid_headings(row, 4);

    g_assert_cmpuint(sc_grid_width(row), ==, 5);
    g_assert_cmpuint(sc_grid_width(sc_select_first(root, "td tr")), ==, 1);
    g_assert_cmpuint(sc_grid_width(root), ==, 0);
    g_assert_cmpstrv(first, ((const char *[]){"Shop ▲", NULL}));
    g_assert_cmpstrv(last, ((const char *[]){"2024", "Q2", NULL}));
    g_assert_null(sc_grid_headings(row, 5));
    g_assert_cmpint(sc_grid_column_of(sc_select_first(row, "[colspan]")), ==, 3);
    g_assert_cmpint(sc_grid_column_of(row), ==, -1);
    g_assert_true(sc_grid_is_header(sc_select_first(root, "tr + tr")));
    g_assert_false(sc_grid_is_header(row));
}

static void test_huge_spans(void)
{
    g_autoptr(GString) html = g_string_new("<table><tr>");

    for (int i = 0; i < 2000; i++)
        g_string_append(html, "<td rowspan=0>x");
    for (int i = 0; i < 2000; i++)
        g_string_append(html, "<tr>");

    g_autoptr(ScDocument) deep = parse(html->str);
    g_autoptr(ScDocument) wide = parse("<table><tr><td colspan=99999999999>a<tr><td>b<td>c");

    g_assert_cmpuint(sc_grid_width(sc_select_first(sc_document_visible(deep), "tr")), ==, 0);
    g_assert_cmpuint(sc_grid_width(sc_select_first(sc_document_visible(wide), "tr")), ==, 2);
}

static void test_without(void)
{
    g_autoptr(ScDocument) whole =
        parse("<body class=no><p class='r no'>decoy<p class=r><del>9</del><b>7</b> €");
    g_autoptr(ScDocument) shown = sc_document_without(whole, ".no, del", NULL);
    g_autofree char *before = read_rows(whole, "");
    g_autofree char *after = read_rows(shown, "");
    g_autofree char *first = read_rows(shown, "> :first-child:last-child");

    g_assert_cmpstr(before, ==, "decoy|97 €");
    g_assert_cmpstr(after, ==, "7 €");
    g_assert_cmpstr(first, ==, "7");
    g_assert_true(sc_document_source(shown) == sc_document_source(whole));
    g_assert_null(sc_document_without(whole, "[", NULL));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/html/field/values", test_values);
    g_test_add_func("/html/field/bad", test_bad_fields);
    g_test_add_func("/html/grid/spans", test_grid);
    g_test_add_func("/html/grid/huge-spans", test_huge_spans);
    g_test_add_func("/html/document/without", test_without);
    return g_test_run();
}
