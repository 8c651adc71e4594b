/* The tables that are found from values which the user saw in one row. */
#include "base/text.h"
#include "proof/layouts.h"
#include "proof/lead.h"
#include "support.h"
#include "json/rows.h"

static const struct {
    const char *body;
    const char *wants;
    guint count;
    const char *expected;
} wanted_cases[] = {
    {test_link_board, "{'title':'coastal  MEADOW for sale','points':'22 points'}", 30,
     "tr.athing: title=.titleline a; points=+ tr .score"},
    {test_link_board, "{'comments':'51 comments'}", 30,
     "tr:has(.subtext): comments=a:nth-child(5)"},
    {test_shop_grid, "{'cost':'$5.99'}", 12, "div.product-card: cost=.product-price"},
    {test_shop_grid, "{'link':'https://site.test/p/3','picture':'/i/3.jpg'}", 12,
     "div.product-card: link=h3 a@href; picture=img@data-src::link || img@src"},
    {test_utility_cards, "{'name':'Coastal meadow for sale'}", 9, "main a.flex: name=.text-lg"},
    {test_plain_table, "{'area':'300'}", 12, "#cities tr:has(td): area=column(\"Area (km²)\")"},
    {test_glossary,
     "{'term':'Brisk lantern for sale','meaning':'Here is what people who know say about the Brisk "
     "lantern for sale. Here is what people who know say about the Brisk lantern for sale.'}",
     10, ".terms dt: term=; meaning=+ dd"},
    {"<div id=grid><div class=top>Name</div><div class=top>Size</div>"
     "{{04:<div><a href=/^>~</a></div><div>^ kg</div>}}</div>",
     "{'name':'Coastal meadow for sale','size':'2 kg'}", 4,
     "#grid div:has(> a): name=; size=+ div"},
    {"<ul>{{05:<li class=hit><a href=/^>~</a><span class=regular>$^</span></li>}}"
     "<li class=hit><a href=/9>Reduced</a><span class=sale>$9</span></li></ul>",
     "{'name':'Coastal meadow for sale','price':'$2'}", 6, "li.hit: name=a; price=span"},
    {test_product_page, "{'name':'Copper kettle'}", 1, "body: name=h1"},
    {test_product_page, "{'price':'$49.00','origin':'Wales'}", 1,
     "body: price=span.price; origin=th:text-is(\"Made in\") + td"},
    {"<h1>Kettle</h1><table id=facts><tr><td>Weight<td>2 "
     "kg<tr><td>Colour<td>Red<tr><td>Size<td>L</table>",
     "{'colour':'Red','size':'L'}", 1,
     "body: colour=td:text-is(\"Colour\") + td; size=td:text-is(\"Size\") + td"},
    {test_product_page, "{'colour':'Red'}", 1, "body: colour=th:text-is(\"Colour\") + td"},
    {test_product_page, "{'price':'$49.00'}", 1, "body: price=span.price"},
    {"<ul id=hits><li class=hit><a href=/1>The only one</a> <i>new</i></ul>",
     "{'title':'The only one'}", 1, "li.hit: title=a"},
    {"<div class=wide><ul>{{05:<li class=part>~</li>}}</ul></div>"
     "<div class=narrow><ul>{{05:<li class=part>~</li>}}</ul></div>",
     "{'part':'Coastal meadow for sale'}", 5, ".wide li.part: part="},
    {"<table id=t><tr><td><b>Name</b><td><b>Size</b></tr>{{03:<tr><td colspan=2>Group ^</tr>"
     "((02:<tr><td><a href=/^>Thing ^</a><td>^ kg</tr>))}}</table>",
     "{'name':'Thing 2'}", 6, "#t tr:has(a): name=td:nth-child(1) a || td:nth-child(1)"},
    {"<ul class=goods>{{03:<li><b>~</b><span>Blue</span><span class=cost>$^</span></li>}}"
     "<li><b>Sold out</b><span>Green</span></li></ul>",
     "{'name':'Brisk lantern for sale','price':'$1'}", 4, ".goods li: name=b; price=.cost"},
    {"<table id=t><tr><th>Titles 1-4 of 4<th>Size{{04:<tr><td>~<td>^ kg}}</table>",
     "{'name':'Brisk lantern for sale'}", 4, "#t tr:has(td): name=td:nth-child(1)"},
    {"<table "
     "id=t><tr><th>Name<th>Type{{03:<tr><td>~<td><span>int^</span>}}<tr><td>Last<td><span>text</"
     "span> <i>NULL</i></table>",
     "{'type':'int1'}", 4, "#t tr:has(td): type=column(\"Type\")"},
    {"<table id=t><tr><th>Name<th>Size{{04:<tr><td><a class=file href=/^>~</a><td>^ kg}}</table>",
     "{'name':'Brisk lantern for sale'}", 4,
     "#t tr:has(td): name=column(\"Name\") a || column(\"Name\")"},
    {"{{03:<div class=note><h3>~</h3><div class=words><p>Line ^</p></div></div>}}<div "
     "class=note><h3>Last</h3><div class=words><p>One</p><p>Two</p></div></div>",
     "{'title':'Brisk lantern for sale','text':'Line 1'}", 4, "div.note: title=h3; text=.words"},
    {"<div class=prices>{{04:<p class=line>Part ^: ^0 left</p>}}</div>", "{'stock':'20'}", 4,
     ".prices p.line: stock=::match(\": (\\\\d+(?:[.,:]\\\\d+)*)\")"},
    {"{{03:<h2 class=day>Day ^</h2><ul>((03:<li><i>1^:00</i> <b>~</b></li>))</ul>}}",
     "{'day':'Day 1','event':'Brisk lantern for sale'}", 9,
     ".page > ul > li: day=above(.day); event=b"},
    {"{{04:<div class=hit><h2>~</h2><ul><li>Writer of ~<li>2020-01-0^<li>^</ul></div>}}",
     "{'title':'Brisk lantern for sale','date':'2020-01-01'}", 4,
     "div.hit: title=h2; date=li:nth-child(2):nth-last-child(2)"},
    {"{{03:<section><p>` ` ` `</p><ul>((03:<li><a href=/^>Thing ^</a></li>))</ul></section>}}",
     "{'name':'Thing 2'}", 9, ".page > section > ul > li: name="},
    {"{{02:<div class=good><h3>~</h3><span class=price>$^</span></div>}}<div class=good>"
     "<h3>Reduced</h3><span class='price was'>$9</span><span class=price>$8</span></div>",
     "{'price':'$1'}", 3, "div.good: price=span[class=\"price\"]"},
    {"<div class=wide><div class=clearfix>{{05:<p class=part>~</p>}}</div></div><div "
     "class=narrow>"
     "{{05:<p class=part>~</p>}}</div><div class=narrow><h3>Tools</h3>{{04:<p class=part>Tool "
     "^</p>}}</div>",
     "{'part':'Coastal meadow for sale'}", 5, ".page > div > div > p.part: part="},
    {"<div class=product><h3><a href=/1>The only one</a></h3><span class=price>$4</span></div>",
     "{'title':'The only one','price':'$4'}", 1, "div.product: title=h3; price=.price"},
};

static void test_wanted(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(wanted_cases); i++) {
        g_autoptr(ScTable) found =
            test_best_table(PAGES(wanted_cases[i].body), wanted_cases[i].wants);
        g_autofree char *described = test_describe_table(found);

        g_assert_cmpstr(described, ==, wanted_cases[i].expected);
        g_assert_cmpuint(sc_rows_count(sc_table_rows(found, 0)), ==, wanted_cases[i].count);
    }
}

#define HIT "<li class=hit><a href=/^>~</a><span>$^</span></li>"
#define CELLS "<tr><td>~<td>$^</tr>"

/* Each page has six rows, and something else that is built like them. */
static void test_intruders_are_no_rows(void)
{
    static const char *const cases[][2] = {
        {"<ul><li class='hit hit--ad'><a href=/x>Buy now</a><span>$9</span></li>{{06:" HIT
         "}}</ul>",
         "li.hit:not(.hit--ad)"},
        {"<ul><li class=hit><i>Sponsored</i><a href=/x>Buy now</a><span>$9</span></li>{{06:" HIT
         "}}</ul>",
         "li.hit:not(:has(:text-is(\"Sponsored\")))"},
        {"<ul class=found>{{06:" HIT "}}</ul><aside><ul class=found>{{04:<li class=hit><a "
         "href=/x^>Pick ^</a><span>$9</span></li>}}</ul></aside>",
         ".page > ul > li.hit"},
        {"<div id=found><ul>{{06:" HIT
         "}}</ul></div><div><h2>You may also like</h2><ul>{{04:<li class=hit><a href=/x^>Pick "
         "^</a><span>$9</span></li>}}</ul></div>",
         "#found li.hit"},
        {"<table id=t>{{06:" CELLS "}}<tr><td>Total<td>$21</table>",
         "#t tr:not(:has(> :nth-child(1):text-is(\"Total\")))"},
        {"<table id=t>{{06:" CELLS "}}<tr><td><td><span>Sum:</span></table>",
         "#t tr:not(:text-is(\"Sum:\"))"},
        {"<table id=t>{{06:" CELLS "}}<tr><th>All<td>$21</table>", "#t tr:not(:has(> th))"},
        {"<div class=line><span role=columnheader>Name</span><span "
         "role=columnheader>Price</span></div>"
         "{{06:<div class=line><span role=cell>~</span><span role=cell>$^</span></div>}}",
         "div.line:has([role=\"cell\"])"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *other = sc_text_replace(cases[i][0], "~", "Other thing ^");
        g_autofree char *nothing = sc_text_replace(cases[i][0], "{{06:", "{{00:");
        g_autoptr(ScTable) found = test_best_table(
            PAGES(cases[i][0], other, nothing), "{'title':'Coastal meadow for sale','price':'$2'}");

        g_assert_cmpstr(sc_table_items(found), ==, cases[i][1]);
        g_assert_cmpuint(sc_rows_count(sc_table_rows(found, 0)), ==, 6);
    }
}

/* The first example has one result, and what is learned has to find the second one's five. */
static void test_lone_result_is_a_row(void)
{
    static const struct {
        const char *before, *row, *after;
    } lists[] = {
        {"<div id=results>", "<div><a href=/^>~</a> <span>$^</span></div>", "</div>"},
        {"<div class=result-list>", "<p><a href=/^>~</a> <span>$^</span></p>", "</div>"},
        {"<div class=hits>", "<a href=/^>~</a>", "</div>"},
        {"<div class=content>", "<div><h3><a href=/^>~</a></h3><p>`</p></div>", "</div>"},
        {"<div class=content>", "<div><h3><a href=/^>~</a></h3></div>", "<p>The end</p></div>"},
        {"<div id=out>", "<h3><a href=/^>~</a></h3><p>`</p>", "</div>"},
        {"<table id=found>", "<tr><td><a href=/^>~</a><td>$^</tr>", "</table>"},
        {"<table><tr><th>Name<th>Price", "<tr><td><a href=/^>~</a><td>$^</tr>", "</table>"},
        {"<div id=out>", "<p><a href=/^>~</a> <i>$^</i></p>", "</div>"},
        {"<div id=out>", "<a href=/^>~</a> <i>$^</i><br>", "</div>"},
        {"<div class='grid gap-4'>", "<div class=p-4><a href=/^>~</a><div><i>$^</i></div></div>",
         "</div>"},
        {"<div class=content>", "<div><b>~</b> <span>$^</span></div>", "</div>"},
        {"<div id=out>", "<div><p><b>Title:</b> <i>~</i><p><b>Price:</b> <i>$^</i></div>",
         "</div>"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        g_autofree char *one =
            g_strdup_printf("%s{{01:%s}}%s", lists[i].before, lists[i].row, lists[i].after);
        g_autofree char *five =
            g_strdup_printf("%s{{05:%s}}%s", lists[i].before, lists[i].row, lists[i].after);
        g_autoptr(ScTable) found =
            test_best_table(PAGES(one, five), "{'title':'Brisk lantern for sale'}");

        g_assert_cmpuint(sc_rows_count(sc_table_rows(found, 0)), ==, 1);
        g_assert_cmpuint(sc_rows_count(sc_table_rows(found, 1)), ==, 5);
    }
}

/* Each layout has four rows, the last of which is unlike the one that the values are from. */
static void test_awkward_layouts(void)
{
    static const char *const bodies[] = {
        "<table>{{04:<tr><td><a href=/^>~</a><tr><td><font>$^</font> | <i>Town</i>}}</table>",
        "{{03:<div class=hit><span>~</span><span>$^</span></div>}}<div "
        "class=hit><span>New</span><span>Early orchard for sale</span><span>$4</span></div>",
        "{{03:<div><h4>~</h4><dl><dt>Preis<dd>$^</dl></div>}}<div><h4>Early orchard for "
        "sale</h4><dl><dt>Farbe<dd>rot<dt>Preis<dd>$4</dl></div>",
        "<div class=west>{{03:<div class=ware><b>~</b><u>$^</u></div>}}</div><div class=east><div "
        "class=ware><b>Early orchard for sale</b><u>$4</u></div></div>",
        "<ul>{{02:<li class=reply><div><b>~</b> <u>$^</u></div></li>}}<li "
        "class=reply><div><b>Top</b> <u>$3</u></div>"
        "<ul><li class=reply><div><b>Early orchard for sale</b> <u>$4</u></div></ul></ul>",
        "<table>{{03:<tr><td>~<td><select><option>$0<option selected>$^</select>}}<tr><td>Early "
        "orchard for sale<td><select><option selected>$4<option>$5</select></table>",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++) {
        g_autoptr(ScTable) found =
            test_best_table(PAGES(bodies[i]), "{'title':'Coastal meadow for sale','price':'$2'}");
        g_autofree char *last = test_describe_row(found, 3);

        g_assert_cmpuint(sc_rows_count(sc_table_rows(found, 0)), ==, 4);
        g_assert_cmpstr(last, ==, "title=Early orchard for sale; price=$4; ");
    }
}

static void test_a_heading_over_one_row_is_no_part_of_it(void)
{
    g_autoptr(ScTable) found =
        test_best_table(PAGES("<table>{{04:<tr class=day><td>Day ^<td></tr><tr><td "
                              "class=at>1^:00<td><a href=/^>~</a></tr>}}</table>"),
                        "{'title':'Coastal meadow for sale'}");

    g_assert_null(strstr(sc_table_column(found, 0)->spec, "+ tr"));
    g_assert_cmpuint(sc_rows_count(sc_table_rows(found, 0)), ==, 4);
}

static void test_lists_with_names_of_their_own_are_a_question(void)
{
    g_autoptr(GPtrArray) tables =
        test_layout_tables(PAGES("<div id=folders>{{05:<div class=panel><b>~</b></div>}}</div><div "
                                 "id=devices>{{04:<div class=panel><b>Device ^</b></div>}}</div>"),
                           "{'name':'Coastal meadow for sale'}", NULL);
    g_autoptr(GPtrArray) choices = sc_lead_choices(tables, true);
    size_t first = sc_rows_count(sc_table_rows(choices->pdata[0], 0));

    g_assert_true(first == 5 ||
                  sc_rows_count(sc_table_rows(choices->pdata[choices->len - 1], 0)) == 5);
}

static void test_one_column_of_many_is_no_record(void)
{
    g_assert_null(test_layout_tables(
        PAGES("<table><tr><th>Name{{05:<td>~}}<tr><th>Price{{05:<td>$^}}</table>"),
        "{'title':'Coastal meadow for sale','price':'$2'}", NULL));
}

static void test_page_about_one_thing_stays_a_record(void)
{
    g_autoptr(ScTable) found = test_best_table(PAGES("<h1>Lantern</h1><span class=price>$1</span>"),
                                               "{'title':'Lantern','price':'$1'}");

    g_assert_true(found->is_record);
}

static void test_list_with_unclear_end_is_a_question(void)
{
    g_autoptr(GPtrArray) tables = test_layout_tables(
        PAGES("<div id=tools><ul class=tool-list>{{06:<li class=thing>~</li>}}</ul><p>` ` ` `</p>"
              "<ul class=spares>{{03:<li class=thing>Spare ^</li>}}</ul></div>"),
        "{'name':'Coastal meadow for sale'}", NULL);
    g_autoptr(GPtrArray) choices = sc_lead_choices(tables, true);

    g_assert_cmpuint(choices->len, ==, 2);
    g_assert_cmpuint(sc_rows_count(sc_table_rows(choices->pdata[0], 0)) *
                         sc_rows_count(sc_table_rows(choices->pdata[1], 0)),
                     ==, 6 * 9);
}

static void test_failures_name_their_cause(void)
{
    static const char *const cases[][2] = {
        {"{'name':'Coastal meadow to let'}", "the nearest texts are \"Coastal meadow for sale\""},
        {"{'name':'Brisk lantern for sale','price':'$7.99'}", "not in one row"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;

        g_assert_null(test_layout_tables(PAGES(test_shop_grid), cases[i][0], &error));
        g_assert_error(error, SC_ERROR, SC_ERROR_INPUT);
        assert_contains(error->message, cases[i][1]);
    }
}

#define TREE(project)                                                                             \
    "<table class=tree><tr><td>drwx<td>-<td><a href=/" project                                    \
    "/tree/doc>doc</a><td><a href=/t>tree</a>"                                                    \
    "{{03:<tr><td>-rw-<td>^0<td><a class=blob href=/" project "/blob/^>" project " ^</a><td>"     \
    "<a href=/b>blob</a> <a href=/l>log</a>}}<tr><td>-rw-<td>9<td><a class=blob href=/x>" project \
    "</a> <span class=refs><span class=head><b>new</b></span></span><td><a "                      \
    "href=/b>blob</a></table>"

/* Both projects have a folder of one name, and one file with a badge. */
static void test_rows_that_differ_a_little_stay(void)
{
    g_autoptr(ScTable) found =
        test_best_table(PAGES(TREE("lutra"), TREE("ardea")), "{'name':'lutra 2','mode':'-rw-'}");

    g_assert_cmpuint(sc_rows_count(sc_table_rows(found, 0)), ==, 5);
}

#define MENU "<main><ul>{{09:<li><a href=/^>Dish ^</a></li>}}</ul></main>"
#define FOUND(first)                                   \
    "<header><div role=dialog><ol><li><h3>Dish " first \
    "</h3><li><h3>Dish 9</h3></ol></div></header>"

static void test_results_lead_over_a_menu_with_the_value(void)
{
    g_autoptr(ScTable) found =
        test_best_table(PAGES(FOUND("2") MENU, FOUND("5") MENU), "{'name':'Dish 2'}");

    g_assert_cmpuint(sc_rows_count(sc_table_rows(found, 0)), ==, 2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/wanted/wanted", test_wanted);
    g_test_add_func("/wanted/intruders-are-no-rows", test_intruders_are_no_rows);
    g_test_add_func("/wanted/lone-result-is-a-row", test_lone_result_is_a_row);
    g_test_add_func("/wanted/page-about-one-thing-stays-a-record",
                    test_page_about_one_thing_stays_a_record);
    g_test_add_func("/wanted/list-with-unclear-end-is-a-question",
                    test_list_with_unclear_end_is_a_question);
    g_test_add_func("/wanted/failures-name-their-cause", test_failures_name_their_cause);
    g_test_add_func("/wanted/awkward-layouts", test_awkward_layouts);
    g_test_add_func("/wanted/one-column-of-many", test_one_column_of_many_is_no_record);
    g_test_add_func("/wanted/heading-over-one-row", test_a_heading_over_one_row_is_no_part_of_it);
    g_test_add_func("/wanted/named-lists", test_lists_with_names_of_their_own_are_a_question);
    g_test_add_func("/wanted/rows-that-differ-stay", test_rows_that_differ_a_little_stay);
    g_test_add_func("/wanted/results-over-menu", test_results_lead_over_a_menu_with_the_value);
    return g_test_run();
}
