/* The lists and records that are found where the user names no value. */
#include "base/bytes.h"
#include "html/selector.h"
#include "proof/layouts.h"
#include "support.h"
#include "json/rows.h"

static void test_ranking(void)
{
    static const struct {
        const char *body;
        guint count;
        const char *expected;
    } cases[] = {
        {test_link_board, 30,
         "tr.athing: title=.titleline a; url=.titleline a@href; rank=.rank; site=.sitestr; score=+ "
         "tr .score; author=+ tr .hnuser; date=+ tr .age; comments=+ tr a:nth-child(5); "
         "site_url=.sitebit a@href; author_url=+ tr .hnuser@href; comments_url=+ tr "
         "a:nth-child(5)@href"},
        {test_shop_grid, 12,
         "div.product-card: title=h3; url=h3 a@href; price=.product-price; "
         "image=img@data-src::link || img@src"},
        {test_utility_cards, 9,
         "main a.flex: title=.text-lg; url=@href; price=.text-sm; image=img@src"},
        {test_hashed_jobs, 7,
         "li[class*=\"JobCard_root__\"]: title=[class*=\"JobCard_title__\"]; "
         "url=[class*=\"JobCard_title__\"]@href; date=time@datetime; "
         "company=[class*=\"JobCard_company__\"]; tags=all:.tags a"},
        {test_plain_table, 12,
         "#cities tr:has(td): city=column(\"City\") a || column(\"City\"); url=column(\"City\") "
         "a@href; "
         "area_km²=column(\"Area (km²)\"); founded=column(\"Founded\")"},
        {"<table id=t><thead><tr><th>Land<th>Capital<tbody>{{09:<tr><th>~<td>Town ^</tr>}}</table>",
         9, "#t > tbody > tr: land=column(\"Land\"); capital=column(\"Capital\")"},
        {"{{05:<div class=ware><div class=subjectbox>~</div><div class=brandinfo>Firm ^</div>"
         "<div class=hostess>Person ^</div></div>}}",
         5, "div.ware: title=.subjectbox; brand=.brandinfo; hostess=.hostess"},
        {test_glossary, 10, ".terms dt: title=; url=a@href; text=+ dd"},
        {test_search_results, 3, "#results li: title=h2; url=h2 a@href; text=p"},
        {test_news_by_day, 15,
         "article.post: title=h3; url=h3 a@href; author=.byline a; description=.excerpt; "
         "author_url=.byline a@href; group=above(h2)"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScTable) best = test_best_table(PAGES(cases[i].body), NULL);
        g_autofree char *described = test_describe_table(best);

        g_assert_cmpstr(described, ==, cases[i].expected);
        g_assert_cmpuint(sc_rows_count(sc_table_rows(best, 0)), ==, cases[i].count);
    }
}

static void test_short_rows_beat_long_text(void)
{
    static const char *const bodies[] = {
        "<div class=intro>{{04:<p>` ` `</p>}}</div>"
        "<ul>{{02:<li class=hit><a href=/^>~</a><p>`</p></li>}}</ul>",
        "<ul>{{02:<li class=hit><a href=/^>~</a><p>`</p></li>}}</ul><div class=site-footer>"
        "{{04:<div class=part><h4>More ^</h4><p>` ` ` ` ` ` ` ` ` ` ` `</p><a "
        "href=/a/^>About</a></div>}}</div>",
        "{{03:<section><h2>Part ^</h2><p>` ` ` `</p>"
        "<ul>((03:<li class=hit><a href=/^>~</a> <span>$^</span></li>))</ul></section>}}",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++) {
        g_autoptr(GPtrArray) tables = test_layout_tables(PAGES(bodies[i]), NULL, NULL);
        const ScTable *best = tables->pdata[0];

        g_assert_cmpstr(sc_table_items(tables->pdata[best->is_record]), ==, "li.hit");
    }
}

#define NEWS "<ul class=news>{{18:<li><a href=/n/^>~</a><p>` `</p></li>}}</ul>"
#define HITS(word) "<ul class=hits>{{03:<li><a href=/" word "/^>" word " ^</a></li>}}</ul>"

static void test_what_stays_is_the_frame(void)
{
    g_autoptr(GPtrArray) tables =
        test_layout_tables(PAGES(NEWS HITS("Lutra"), NEWS HITS("Ardea")), NULL, NULL);

    g_assert_cmpuint(tables->len, ==, 1);
    g_assert_cmpstr(sc_table_items(tables->pdata[0]), ==, ".hits li");
}

#define SECTION(heading)                                                                   \
    "<section><h2>" heading "</h2><ul>{{04:<li class=hit><a href=/" heading "^>~ " heading \
    "</a><span>$^</span></li>}}</ul></section>"

static void test_an_open_dialog_is_the_content(void)
{
    g_autoptr(ScTable) best = test_best_table(
        PAGES("<main><ul>{{05:<li class=hit><a href=/^>~</a><i>$^</i></li>}}</ul></main>"
              "<div class=modal sitecall-modal><table>{{04:<tr><td>~<td>^ kB</tr>}}</table></div>"),
        NULL);

    g_assert_cmpuint(sc_rows_count(sc_table_rows(best, 0)), ==, 4);
}

#define LINE(caption, value) \
    "<div class=x7><span class=q1>" caption "</span><div>" value "</div></div>"

static void test_cards_lead_over_their_captioned_lines(void)
{
    g_autoptr(ScTable) best =
        test_best_table(PAGES("<ul>{{08:<li><div>" LINE("id", "^") LINE("nombre", "~") LINE(
                            "región", "Isla ^") LINE("minutos", "^5") "</div></li>}}</ul>"),
                        NULL);
    g_autofree char *row = test_describe_row(best, 0);

    g_assert_cmpuint(sc_rows_count(sc_table_rows(best, 0)), ==, 8);
    assert_contains(row, "minutos=15; ");
}

#define TABBED(group, count)                                                                     \
    "<div class=box><h1>" group "</h1><span>Active</span></div><div class=box><div class=tabs>"  \
    "<button>Members</button><div class=tabs-panel><table><tr><th>Key{{" count ":<tr><td>" group \
    ".user^}}</table></div></div></div>"

static void test_what_varies_is_no_margin_whatever_its_name(void)
{
    g_autoptr(ScTable) best =
        test_best_table(PAGES(TABBED("editors", "03"), TABBED("viewers", "05")), NULL);

    g_assert_cmpuint(sc_rows_count(sc_table_rows(best, 1)), ==, 5);
}

static void test_what_is_no_row(void)
{
    static const char *const bodies[] = {
        "<table><tr><th>Name<th>Size<tr><td><a href=..>Up</a><td>-"
        "{{05:<tr><td><a href=list/^>~</a><td>^ kB}}</table>",
        "<svg>{{19:<text>^ seconds</text>}}</svg><ul>{{05:<li><b>~</b> ^ kB}}</ul>",
        "<div><table><tr><th>Host<th>Load<tr><td>a<td>1</table><table><tr><th>File<th>Size"
        "{{05:<tr><td>~<td>^ kB}}</table><table><tr><th>Disk<th>Free<tr><td>b<td>2</table></div>",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++) {
        g_autoptr(ScTable) best = test_best_table(PAGES(bodies[i]), NULL);

        g_assert_cmpuint(sc_rows_count(sc_table_rows(best, 0)), ==, 5);
    }
}

#define FOLDER(name, size)                                                                   \
    "<div id=app><div class=path>in <a href=/>root</a>/<a href=/" name ">" name "</a></div>" \
    "<div class=content><table><tr><th>Name<th>Size{{03:<tr><td><a href=/" name              \
    "/^>part^.c</a><td>" size                                                                \
    "^}}</table></div><div class=end>made by <a href=/x>us</a></div></div>"

/* The files have the same names in both folders. */
static void test_a_breadcrumb_is_no_result(void)
{
    g_autoptr(ScTable) best =
        test_best_table(PAGES(FOLDER("otter", "17"), FOLDER("heron", "16")), NULL);

    g_assert_cmpuint(sc_rows_count(sc_table_rows(best, 0)), ==, 3);
}

static void test_sections_are_one_list(void)
{
    g_autoptr(ScTable) best =
        test_best_table(PAGES(SECTION("Classical") SECTION("Popular") SECTION("Jazz")), NULL);
    g_autofree char *row = test_describe_row(best, 5);

    g_assert_cmpuint(sc_rows_count(sc_table_rows(best, 0)), ==, 12);
    assert_contains(row, "group=Popular;");
}

static ScTable *record_of(const char *body)
{
    g_autofree char *page = test_layout_text(body);
    g_autoptr(GBytes) bytes = sc_bytes_from_text(page);
    g_autoptr(ScAnswer) answer = sc_answer_new_page(bytes, TEST_PAGE_URL);
    g_auto(ScLoneVisit) lone = sc_lone_visit(answer, NULL);

    lone.evidence.one_record = true;

    g_autoptr(ScPages) pages = sc_pages_new(&lone.evidence, NULL, NULL, NULL);
    g_autoptr(GPtrArray) tables = sc_propose_unaided(pages, 1);

    return g_ptr_array_steal_index(tables, 0);
}

static void test_record(void)
{
    g_autoptr(ScTable) record = record_of(test_product_page);
    g_autofree char *described = test_describe_table(record);

    g_assert_cmpstr(described, ==,
                    "body: title=h1; price=span.price; weight=th:text-is(\"Weight\") + td; "
                    "colour=th:text-is(\"Colour\") + td; made_in=th:text-is(\"Made in\") + td; "
                    "volume=th:text-is(\"Volume\") + td; text=div.story");
}

static void test_record_values(void)
{
    static const char *const cases[][2] = {
        {"<h1>Tracker</h1><div class=status>alice</div><table><tr><td>Title:<td>Gate open"
         "<tr><td>Status:<td>Closed<tr><td>Version:<td><tr><td>Remarks:<tr><td>Shut it</table>",
         "heading=Tracker; title=Gate open; status=Closed; remarks=Shut it; "},
        {"<h1>Change survey</h1><form method=post><input type=hidden name=token value=x9>"
         "<div><label>Title:</label><input name=t value=Otters></div><input name=count type=number "
         "value=9><input name=secret type=password value=pw><textarea "
         "name=note>Wet</textarea></form>",
         "heading=Change survey; title=Otters; count=9; note=Wet; "},
        {"<h1>Lamp</h1><b class=price>$5</b><form method=post><input name=quantity value=1></form>",
         "title=Lamp; price=$5; "},
        {"<h1>Gate</h1><div class=start-date><div>Start:</div><div></div></div>"
         "<div class=due-date><div>Due:</div><div></div></div>"
         "<div class=progress><div>Done:</div><div>10%</div></div>",
         "title=Gate; done=10%; "},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScTable) record = record_of(cases[i][0]);
        g_autofree char *values = test_describe_row(record, 0);

        g_assert_cmpstr(values, ==, cases[i][1]);
    }
}

#define TICKET(title, owner, note)                                 \
    "<h1>Tracker</h1><h2>" title "</h2><div class=who><bdi>" owner \
    "</bdi></div><div class=x1>" note "</div>"

static void test_record_covers_what_differs(void)
{
    g_autoptr(ScTable) record =
        test_best_table(PAGES(TICKET("Gate open", "Ann", "It swings in the wind"),
                              TICKET("Fence down", "Bo", "A tree fell on it")),
                        NULL);
    g_autofree char *values = test_describe_row(record, 0), *specs = test_describe_table(record);

    g_assert_true(record->is_record);
    assert_contains(values, "=Gate open;");
    assert_contains(values, "=Ann;");
    assert_contains(values, "=It swings in the wind;");
    g_assert_null(strstr(specs, "Ann"));
}

static void test_positions_do_not_mix_parts(void)
{
    g_autoptr(ScTable) list = test_best_table(
        PAGES("<ul><li class=change><i>New</i> id: <a>id-zero-000</a> user: <a>user-zero</a> "
              "tag: <a>tag-zero</a>"
              "{{08:<li class=change>id: <a>id-number-^</a> user: <a>user-^</a> tag: "
              "<a>tag-^</a></li>}}</ul>"),
        NULL);
    g_autofree char *first = test_describe_row(list, 0), *second = test_describe_row(list, 1);

    g_assert_cmpstr(first, ==, "text=id-zero-000; text_2=user-zero; text_3=tag-zero; ");
    g_assert_cmpstr(second, ==, "text=id-number-1; text_2=user-1; text_3=tag-1; ");
}

static void test_row_values(void)
{
    static const char *const cases[][2] = {
        {"<div class=author><b class=username>Ann</b> <span>says:</span></div><p "
         "class=content>Note ^</p>",
         "author=Ann; text=Note 1; "},
        {"<h3>Survey ^</h3><div hidden><i class=status>Locked ^</i></div><b class='price hidden "
         "md:block'>$^</b>",
         "title=Survey 1; price=$1; "},
        {"<h3>Survey ^</h3><a href=/delete?id=^&_nonce=a^>Delete</a>", "title=Survey 1; "},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *page = g_strconcat("{{08:<div class=hit>", cases[i][0], "</div>}}", NULL);
        g_autoptr(ScTable) list = test_best_table(PAGES(page), NULL);
        g_autofree char *values = test_describe_row(list, 0);

        g_assert_cmpstr(values, ==, cases[i][1]);
    }
}

static void test_linked_term_is_the_title(void)
{
    g_autoptr(ScTable) list = test_best_table(PAGES("<dl>{{08:<div class=hit><dt><a href=/p/^>Page "
                                                    "number ^</a></dt><dd>`</dd></div>}}</dl>"),
                                              NULL);
    g_autofree char *values = test_describe_row(list, 0);

    g_assert_true(g_str_has_prefix(values, "title=Page number 1; "));
}

/* Every table's selector finds its rows, on markup that follows no pattern. */
static void test_random_markup(void)
{
    static const char *const pieces[] = {
        "<div>",    "<div class=a>", "<div class='b 1c'>",
        "</div>",   "</div>",        "<li>",
        "<ul>",     "</ul>",         "<table><tr>",
        "<tr>",     "<td>",          "<th>",
        "</table>", "<a href=x>",    "</a>",
        "<p>",      "<h1>",          "<dt>",
        "<dd>",     "<x:y>",         "<img src=i>",
        "word ",    "é 12 ",         "Name:",
        "<br>",     "<span id=n>",
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(4);

    for (int round = 0; round < 150; round++) {
        g_autoptr(GString) html = g_string_new("word ");

        for (int i = g_rand_int_range(random, 0, 120); i > 0; i--)
            g_string_append(html, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);

        g_autoptr(ScDocument) document = sc_document_parse_text(html->str, TEST_PAGE_URL, NULL);
        g_autoptr(GPtrArray) tables = test_page_tables(PAGES(html->str), NULL, NULL);
        GPtrArray *wanted = test_page_tables(PAGES(html->str), "{'text':'word'}", NULL);

        if (wanted)
            g_ptr_array_extend_and_steal(tables, wanted);
        for (guint i = 0; i < tables->len; i++) {
            const ScTable *table = tables->pdata[i];
            g_autoptr(GPtrArray) rows =
                sc_select_all(sc_document_visible(document), sc_table_items(table));

            g_assert_cmpuint(rows->len, >, 0);
            g_assert_cmpuint(rows->len, >=, sc_rows_count(sc_table_rows(table, 0)));
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/unaided/ranking", test_ranking);
    g_test_add_func("/unaided/short-rows-beat-long-text", test_short_rows_beat_long_text);
    g_test_add_func("/unaided/what-stays-is-the-frame", test_what_stays_is_the_frame);
    g_test_add_func("/unaided/sections-are-one-list", test_sections_are_one_list);
    g_test_add_func("/unaided/record", test_record);
    g_test_add_func("/unaided/record-values", test_record_values);
    g_test_add_func("/unaided/record-covers-what-differs", test_record_covers_what_differs);
    g_test_add_func("/unaided/positions-do-not-mix-parts", test_positions_do_not_mix_parts);
    g_test_add_func("/unaided/row-values", test_row_values);
    g_test_add_func("/unaided/linked-term-is-the-title", test_linked_term_is_the_title);
    g_test_add_func("/unaided/random-markup", test_random_markup);
    g_test_add_func("/unaided/open-dialog", test_an_open_dialog_is_the_content);
    g_test_add_func("/unaided/cards-over-lines", test_cards_lead_over_their_captioned_lines);
    g_test_add_func("/unaided/varying-margin", test_what_varies_is_no_margin_whatever_its_name);
    g_test_add_func("/unaided/no-rows", test_what_is_no_row);
    g_test_add_func("/unaided/breadcrumb", test_a_breadcrumb_is_no_result);
    return g_test_run();
}
