#include "table/page.h"

#include "html/selector.h"
#include "support.h"
#include "table/layouts.h"

static const char link_board[] =
    "<table id=board>{{30:<tr class=athing id=4711^><td class=title><span class=rank>^.</span>"
    "<td class=votelinks><a href=/vote?id=^><div class=votearrow></div></a>"
    "<td class=title><span class=titleline><a href=https://elsewhere.test/^>~</a><span "
    "class=sitebit>"
    " (<a href=/from?site=^><span class=sitestr>site^.test</span></a>)</span></span></tr>"
    "<tr><td colspan=2><td class=subtext><span class=subline><span class=score>^2 points</span> by "
    "<a class=hnuser href=/user?id=^>user^</a> <span class=age><a href=/item?id=^>^ hours ago</a>"
    "</span> | <a href=/hide?id=^>hide</a> | <a href=/item?id=^>^1 comments</a></span></tr>"
    "<tr class=spacer></tr>}}<tr><td><a class=morelink href=?p=2>More</a></table>";

static const char shop_grid[] =
    "<h1>Shop</h1><div class=products>{{04:<div class=row>((03:<div class=col-md-4>"
    "<div class=product-card><img src=data:, data-src=/i/^.jpg><h3><a href=/p/^>~</a></h3>"
    "<span class=product-price>$^.99</span><button>Add to cart</button></div></div>))</div>}}</div>"
    "<div class=about>{{05:<p>` ` `</p>}}</div>";

static const char utility_cards[] =
    "<main><div class='grid gap-4 md:grid-cols-3'>{{09:<a class='flex flex-col p-4' href=/p/^>"
    "<img class=w-full src=/i/^.jpg><div class='text-lg font-bold'>~</div>"
    "<div class='text-sm text-gray-500'>€^,50</div></a>}}</div></main>";

static const char hashed_jobs[] =
    "<ul class=Jobs_list__a1B2c>{{07:<li class='JobCard_root__x8Yq1 css-1kx9z2'>"
    "<a class=JobCard_title__9fGh2 href=/job/^>~</a><span class=JobCard_company__Zz01a>Firm "
    "^</span>"
    "<time datetime=2026-01-0^>^ days ago</time><div class=tags>((03:<a "
    "href=/t/^>tag^</a>))</div></li>}}"
    "<li class=advert><a href=/ad>Buy now</a></li></ul>";

static const char plain_table[] = "<table id=cities><tr><th>City<th>Area (km²)<th>Founded</tr>"
                                  "{{12:<tr><td><a href=/c/^>~</a><td>^00<td>19^</tr>}}</table>";

static const char glossary[] =
    "<dl class=terms>{{10:<dt><a href=/t/^>~</a></dt><dd>` `</dd>}}</dl>";

static const char search_results[] = "<form class=filters>{{25:<label><input type=checkbox> Brand "
                                     "number ^ <i>(^)</i></label>}}</form>"
                                     "<ol id=results>{{03:<li><h2><a href=/r/^><b>Red</b> "
                                     "~</a></h2><p>` <b>red</b> too</p></li>}}</ol>";

static const char news_by_day[] =
    "{{03:<section class=day><h2>Day ^</h2>((05:<article class='post post-10^ category-c^'>"
    "<h3><a href=/n/^>~</a></h3><span class=byline>By <a href=/a/^>Writer ^</a></span>"
    "<div class=excerpt><p>`</p><p>`</p></div></article>))</section>}}";

static const char product_page[] =
    "<ol class=breadcrumb><li><a href=/>Home</a><li><a href=/c>Kitchen</a><li>Copper kettle</ol>"
    "<h1>Copper kettle</h1><span class=price>$49.00</span><table class=facts>"
    "<tr><th>Weight<td>2 kg<tr><th>Colour<td>Red<tr><th>Made in<td>Wales<tr><th>Volume<td>3 "
    "l</table>"
    "<div class=story>{{03:<p>` `</p>}}</div><ul class=related>"
    "{{06:<li><a href=/p/^>~</a><span class=price>$^.00</span></li>}}</ul>";

static void test_ranking(void)
{
    static const struct {
        const char *body;
        guint count;
        const char *expected;
    } cases[] = {
        {link_board, 30,
         "tr.athing: title=.titleline a; url=.titleline a@href; rank=.rank; site=.sitestr; score=+ "
         "tr .score; author=+ tr .hnuser; date=+ tr .age; comments=+ tr a:nth-child(5); "
         "site_url=.sitebit a@href; author_url=+ tr .hnuser@href; comments_url=+ tr "
         "a:nth-child(5)@href"},
        {shop_grid, 12,
         "div.product-card: title=h3; url=h3 a@href; price=.product-price; image=img@data-src"},
        {utility_cards, 9, "main a.flex: title=.text-lg; url=@href; price=.text-sm; image=img@src"},
        {hashed_jobs, 7,
         "li[class*=\"JobCard_root__\"]: title=[class*=\"JobCard_title__\"]; "
         "url=[class*=\"JobCard_title__\"]@href; date=time@datetime; "
         "company=[class*=\"JobCard_company__\"]; tags=all:.tags a"},
        {plain_table, 12,
         "#cities tr:has(td): city=a; url=a@href; area_km²=td:nth-child(2); "
         "founded=td:nth-child(3)"},
        {"<table id=t><thead><tr><th>Land<th>Capital<tbody>{{09:<tr><th>~<td>Town ^</tr>}}</table>",
         9, "#t > tbody > tr: land=th; capital=td:nth-child(2)"},
        {"{{05:<div class=ware><div class=subjectbox>~</div><div class=brandinfo>Firm ^</div>"
         "<div class=hostess>Person ^</div></div>}}",
         5, "div.ware: title=.subjectbox; brand=.brandinfo; hostess=.hostess"},
        {glossary, 10, ".terms dt: title=; url=a@href; text=+ dd"},
        {search_results, 3, "#results li: title=h2; url=h2 a@href; text=p"},
        {news_by_day, 15,
         "article.post: title=h3; url=h3 a@href; author=.byline a; description=.excerpt; "
         "author_url=.byline a@href"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScDocument) document = test_layout(cases[i].body);
        g_autoptr(GPtrArray) candidates = sc_suggest_page_rows(document, NULL, 3);
        const ScCandidate *best = candidates->pdata[0];
        g_autofree char *described = test_describe_candidate(best);

        g_assert_cmpstr(described, ==, cases[i].expected);
        g_assert_cmpuint(best->count, ==, cases[i].count);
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
        g_autoptr(ScDocument) document = test_layout(bodies[i]);
        g_autoptr(GPtrArray) lists = sc_suggest_page_rows(document, NULL, 1);

        g_assert_cmpstr(((ScCandidate *)lists->pdata[0])->items, ==, "li.hit");
    }
}

static void test_terms_choose_between_lists(void)
{
    static const char *const terms[] = {"otter", NULL};
    g_autoptr(ScDocument) document =
        test_layout("<ul class=news>{{08:<li><a href=/n/^>~</a><p>`</p></li>}}</ul>"
                    "<ul class=hits>{{04:<li><a href=/h/^>Otter ^</a><p>`</p></li>}}</ul>");
    g_autoptr(GPtrArray) plain = sc_suggest_page_rows(document, NULL, 1);
    g_autoptr(GPtrArray) searched = sc_suggest_page_rows(document, terms, 1);

    g_assert_cmpstr(((ScCandidate *)plain->pdata[0])->items, ==, ".news li");
    g_assert_cmpstr(((ScCandidate *)searched->pdata[0])->items, ==, ".hits li");
}

static const struct {
    const char *body;
    ScWant wants[2];
    guint count;
    const char *expected;
} wanted_cases[] = {
    {link_board,
     {{"title", "coastal  MEADOW for sale"}, {"points", "22 points"}},
     30,
     "tr.athing: title=.titleline a; points=+ tr .score"},
    {link_board, {{"comments", "51 comments"}}, 30, "tr.athing: comments=+ tr a:nth-child(5)"},
    {shop_grid, {{"cost", "$5.99"}}, 12, "div.product-card: cost=.product-price"},
    {shop_grid,
     {{"link", "https://site.test/p/3"}, {"picture", "/i/3.jpg"}},
     12,
     "div.product-card: link=h3 a@href; picture=img@data-src"},
    {utility_cards, {{"name", "Coastal meadow for sale"}}, 9, "main a.flex: name=.text-lg"},
    {plain_table, {{"area", "300"}}, 12, "#cities tr:has(td): area=td:nth-child(2)"},
    {glossary,
     {{"term", "Brisk lantern for sale"}, {"meaning", "about the Brisk lantern"}},
     10,
     ".terms dt: term=; meaning=+ dd"},
    {product_page, {{"name", "Copper kettle"}}, 1, "body: name=h1"},
    {product_page,
     {{"price", "$49.00"}, {"origin", "Wales"}},
     1,
     "body: price=span.price; origin=th:text-is(\"Made in\") + td"},
    {"<h1>Kettle</h1><table id=facts><tr><td>Weight<td>2 "
     "kg<tr><td>Colour<td>Red<tr><td>Size<td>L</table>",
     {{"colour", "Red"}, {"size", "L"}},
     1,
     "body: colour=td:text-is(\"Colour\") + td; size=td:text-is(\"Size\") + td"},
    {product_page, {{"colour", "Red"}}, 1, "body: colour=th:text-is(\"Colour\") + td"},
    {product_page, {{"price", "$49.00"}}, 1, "body: price=span.price"},
    {"<ul id=hits><li class=hit><a href=/1>The only one</a> <i>new</i></ul>",
     {{"title", "The only one"}},
     1,
     "li.hit: title=a"},
    {"<div class=wide><ul>{{05:<li class=part>~</li>}}</ul></div>"
     "<div class=narrow><ul>{{05:<li class=part>~</li>}}</ul></div>",
     {{"part", "Coastal meadow for sale"}},
     5,
     ".wide li.part: part="},
    {"<table id=t><tr><td><b>Name</b><td><b>Size</b></tr>{{03:<tr><td colspan=2>Group ^</tr>"
     "((02:<tr><td><a href=/^>Thing ^</a><td>^ kg</tr>))}}</table>",
     {{"name", "Thing 2"}},
     6,
     "#t tr:has(a): name=a"},
    {"<div class='hit sponsored'><h3>Buy now</h3></div>{{04:<div class=hit><h3>~</h3></div>}}",
     {{"title", "Coastal meadow for sale"}},
     4,
     "div.hit:not(.sponsored): title="},
    {"{{03:<section><p>` ` ` `</p><ul>((03:<li><a href=/^>Thing ^</a></li>))</ul></section>}}",
     {{"name", "Thing 2"}},
     9,
     ".page > section > ul > li: name="},
    {"{{02:<div class=good><h3>~</h3><span class=price>$^</span></div>}}<div class=good>"
     "<h3>Reduced</h3><span class='price was'>$9</span><span class=price>$8</span></div>",
     {{"price", "$1"}},
     3,
     "div.good: price=span[class=\"price\"]"},
    {"<div class=wide><div class=clearfix>{{05:<p class=part>~</p>}}</div></div><div "
     "class=narrow>"
     "{{05:<p class=part>~</p>}}<h3>Tools</h3>{{04:<p class=part>Tool ^</p>}}</div>",
     {{"part", "Coastal meadow for sale"}},
     5,
     ".page > div > div > p.part: part="},
    {"<div class=product><h3><a href=/1>The only one</a></h3><span class=price>$4</span></div>",
     {{"title", "The only one"}, {"price", "$4"}},
     1,
     "div.product: title=h3; price=.price"},
};

static void test_wanted(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(wanted_cases); i++) {
        g_autoptr(ScDocument) document = test_layout(wanted_cases[i].body);
        g_autoptr(ScCandidate) found =
            sc_suggest_page_wanted(document, wanted_cases[i].wants,
                                   wanted_cases[i].wants[1].name ? 2 : 1, SC_WANT_ANY, NULL);
        g_autofree char *described = test_describe_candidate(found);

        g_assert_cmpstr(described, ==, wanted_cases[i].expected);
        g_assert_cmpuint(found->count, ==, wanted_cases[i].count);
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
         "#t tr:not(:has(> :nth-child(2):text-is(\"Sum:\")))"},
        {"<table id=t>{{06:" CELLS "}}<tr><th>All<td>$21</table>", "#t tr:not(:has(> th))"},
        {"<div class=line><span role=columnheader>Name</span><span "
         "role=columnheader>Price</span></div>"
         "{{06:<div class=line><span role=cell>~</span><span role=cell>$^</span></div>}}",
         "div.line:has([role=\"cell\"])"},
    };
    const ScWant wants[] = {{"title", "Coastal meadow for sale"}, {"price", "$2"}};

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScDocument) document = test_layout(cases[i][0]);
        g_autoptr(ScCandidate) found =
            sc_suggest_page_wanted(document, wants, 2, SC_WANT_ANY, NULL);

        g_assert_cmpstr(found->items, ==, cases[i][1]);
        g_assert_cmpuint(found->count, ==, 6);
    }
}

#define SECTION(heading)                                                                   \
    "<section><h2>" heading "</h2><ul>{{04:<li class=hit><a href=/" heading "^>~ " heading \
    "</a><span>$^</span></li>}}</ul></section>"

static void test_section_among_others_is_no_offer(void)
{
    g_autoptr(ScDocument) document =
        test_layout(SECTION("Classical") SECTION("Popular") SECTION("Jazz"));
    g_autoptr(GPtrArray) found = sc_suggest_page_rows(document, NULL, 1);

    g_assert_cmpuint(((const ScCandidate *)found->pdata[0])->count, ==, 12);
}

static void test_list_with_unclear_end_is_refused(void)
{
    g_autoptr(ScDocument) document = test_layout(
        "<div id=tools><ul class=tool-list>{{06:<li class=thing>~</li>}}</ul><p>` ` ` `</p>"
        "<ul class=spares>{{03:<li class=thing>Spare ^</li>}}</ul></div>");
    g_autoptr(GError) error = NULL;

    g_assert_null(sc_suggest_page_wanted(document, &(ScWant){"name", "Coastal meadow for sale"}, 1,
                                         SC_WANT_ANY, &error));
    assert_contains(error->message, "the like rows from \"Spare 1\" on");
    assert_contains(sc_error_advice(error), "--items '.tool-list li.thing'");
}

static void test_gap_stays_in_its_row(void)
{
    g_autoptr(ScDocument) document = test_layout(
        "<ul class=goods>{{03:<li><b>~</b><span>Blue</span><span class=cost>$^</span></li>}}"
        "<li><b>Sold out</b><span>Green</span></li></ul>");
    const ScWant wants[] = {{"name", "Brisk lantern for sale"}, {"price", "$1"}};
    g_autoptr(ScCandidate) found = sc_suggest_page_wanted(document, wants, 2, SC_WANT_ANY, NULL);

    g_assert_cmpuint(found->count, ==, 4);
    g_assert_cmpfloat(((ScCandidateField *)found->fields->pdata[1])->cover, ==, 0.75);
}

static void test_missing_value_shows_nearest(void)
{
    g_autoptr(ScDocument) document = test_layout(shop_grid);
    g_autoptr(GError) error = NULL;

    g_assert_null(sc_suggest_page_wanted(document, &(ScWant){"title", "Coastel meadow for sale"}, 1,
                                         SC_WANT_ANY, &error));
    g_assert_error(error, SC_ERROR, SC_ERROR_INPUT);
    assert_contains(error->message, "the nearest texts are \"Coastal meadow for sale\"");
}

static void test_values_from_two_rows_are_refused(void)
{
    g_autoptr(ScDocument) document = test_layout(shop_grid);
    const ScWant wants[] = {{"name", "Brisk lantern for sale"}, {"price", "$7.99"}};
    g_autoptr(GError) error = NULL;

    g_assert_null(sc_suggest_page_wanted(document, wants, 2, SC_WANT_ANY, &error));
    assert_contains(error->message, "not in one row");
}

static void test_plain_results_beat_fixed_prose(void)
{
    static const char *const terms[] = {"otter", NULL};
    g_autoptr(ScDocument) document =
        test_layout("<h1>Search</h1><main><p>` ` ` ` ` `</p><ul>{{04:<li class=hit><a "
                    "href=/^>Otter survey ^</a></li>}}</ul></main>");
    g_autoptr(GPtrArray) lists = sc_suggest_page_rows(document, terms, 1);
    g_autoptr(ScCandidate) record = sc_suggest_page_record(document);

    g_assert_cmpfloat(((ScCandidate *)lists->pdata[0])->score, >, record->score);
}

static void test_record(void)
{
    g_autoptr(ScDocument) document = test_layout(product_page);
    g_autoptr(ScCandidate) record = sc_suggest_page_record(document);
    g_autofree char *described = test_describe_candidate(record);

    g_assert_cmpstr(described, ==,
                    "body: title=h1; price=span.price; weight=th:text-is(\"Weight\") + td; "
                    "colour=th:text-is(\"Colour\") + td; made_in=th:text-is(\"Made in\") + td; "
                    "volume=th:text-is(\"Volume\") + td; text=div.story");
}

/* Returns "name=value; " for each of the candidate's fields, from its first row. */
static char *first_values(const ScCandidate *candidate)
{
    GString *values = g_string_new(NULL);

    for (guint i = 0; i < candidate->fields->len; i++) {
        const ScCandidateField *field = candidate->fields->pdata[i];

        g_string_append_printf(values, "%s=%s; ", field->name, field->sample);
    }
    return g_string_free(values, FALSE);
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
        g_autoptr(ScDocument) document = test_layout(cases[i][0]);
        g_autoptr(ScCandidate) record = sc_suggest_page_record(document);
        g_autofree char *values = first_values(record);

        g_assert_cmpstr(values, ==, cases[i][1]);
    }
}

static void test_record_field_matches_nothing_else(void)
{
    g_autoptr(ScDocument) document =
        test_layout("<h1>Gate</h1><div class=owner><b>Owner:</b><span class=value><a "
                    "href=/u>Ann</a></span></div>"
                    "<div class=description><div class=wiki><p>` `</p><p>` `</p></div></div>"
                    "<div class=remark><div class=wiki>Seen</div></div>");
    g_autoptr(ScCandidate) record = sc_suggest_page_record(document);
    g_autofree char *described = test_describe_candidate(record);

    g_assert_cmpstr(described, ==, "body: title=h1; owner=span.value; text=div.description");
}

static void test_record_heading(void)
{
    static const char *const cases[][2] = {
        {"<title>Bug 4: Gate left open - Farm</title><div id=header><h1>Farm</h1></div>"
         "<h2>Bug 4</h2><h3 class=subject>Gate left open</h3><h3>What else was reported</h3>",
         "title=Gate left open; "},
        {"<title>Reviews of Lamp</title><article><header><h1>Lamp</h1></header><h2>Reviews</h2>",
         "title=Lamp; "},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScDocument) document = sc_document_parse_text(cases[i][0], TEST_PAGE_URL, NULL);
        g_autoptr(ScCandidate) record = sc_suggest_page_record(document);
        g_autofree char *values = first_values(record);

        g_assert_cmpstr(values, ==, cases[i][1]);
    }
}

static void test_record_selector_holds_no_value(void)
{
    g_autoptr(ScDocument) document =
        test_layout("<h1>Gate</h1><div><bdi>gate.txt</bdi> was changed by <bdi>Ann</bdi></div>");
    g_autoptr(ScCandidate) record = sc_suggest_page_record(document);
    g_autofree char *described = test_describe_candidate(record);

    g_assert_null(strstr(described, "gate.txt"));
}

static void test_positions_do_not_mix_parts(void)
{
    g_autoptr(ScDocument) document =
        test_layout("<ul><li class=change><i>New</i> id: <a>id-zero-000</a> user: <a>user-zero</a> "
                    "tag: <a>tag-zero</a>"
                    "{{08:<li class=change>id: <a>id-number-^</a> user: <a>user-^</a> tag: "
                    "<a>tag-^</a></li>}}</ul>");
    g_autoptr(GPtrArray) lists = sc_suggest_page_rows(document, NULL, 1);
    const ScCandidate *list = lists->pdata[0];
    g_autoptr(GPtrArray) rows = sc_select_all(sc_document_visible(document), list->items);
    g_autoptr(GString) second_row = g_string_new(NULL);
    g_autofree char *first_row = first_values(list);

    for (guint i = 0; i < list->fields->len; i++) {
        const ScCandidateField *field = list->fields->pdata[i];
        const ScNode *node = sc_select_first(rows->pdata[1], field->spec);
        g_autofree char *text = node ? sc_node_text(node) : g_strdup("");

        g_string_append_printf(second_row, "%s=%s; ", field->name, text);
    }
    g_assert_cmpstr(first_row, ==, "text=id-zero-000; text_2=user-zero; text_3=tag-zero; ");
    g_assert_cmpstr(second_row->str, ==, "text=id-number-1; text_2=user-1; text_3=tag-1; ");
}

static void test_two_toolbars_are_no_records(void)
{
    g_autoptr(ScDocument) document = test_layout(
        "<div class=actions><a href=/e>Edit</a></div><h2>Gate</h2><div class=story><p>` `</p></div>"
        "<div class=actions><a href=/e>Edit</a></div>");
    g_autoptr(GPtrArray) lists = sc_suggest_page_rows(document, NULL, 10);

    for (guint i = 0; i < lists->len; i++) {
        g_autofree char *described = test_describe_candidate(lists->pdata[i]);

        g_assert_null(strstr(described, "+ h2"));
    }
}

static void test_row_values(void)
{
    static const char *const cases[][2] = {
        {"<div class=author><b class=username>Ann</b> <span>says:</span></div><p "
         "class=content>Note ^</p>",
         "author=Ann; text=Note 1; "},
        {"<h3>Survey ^</h3><div class=hidden><i class=status>Locked ^</i></div>"
         "<span class=sr-only>Select ^</span><b class='price hidden md:block'>$^</b>",
         "title=Survey 1; price=$1; "},
        {"<h3>Survey ^</h3><a href=/delete?id=^&_nonce=a^>Delete</a>", "title=Survey 1; "},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *page = g_strconcat("{{08:<div class=hit>", cases[i][0], "</div>}}", NULL);
        g_autoptr(ScDocument) document = test_layout(page);
        g_autoptr(GPtrArray) lists = sc_suggest_page_rows(document, NULL, 1);
        g_autofree char *values = first_values(lists->pdata[0]);

        g_assert_cmpstr(values, ==, cases[i][1]);
    }
}

static void test_linked_term_is_the_title(void)
{
    g_autoptr(ScDocument) document = test_layout(
        "<dl>{{08:<div class=hit><dt><a href=/p/^>Page number ^</a></dt><dd>`</dd></div>}}</dl>");
    g_autoptr(GPtrArray) lists = sc_suggest_page_rows(document, NULL, 1);
    g_autofree char *values = first_values(lists->pdata[0]);

    g_assert_true(g_str_has_prefix(values, "title=Page number 1; "));
}

static void test_empty_marker(void)
{
    static const char *const cases[][2] = {
        {"<p class=no-results>Nichts.</p>", "p.no-results"},
        {"<div class=alert>Sorry, no products found for zzq</div>",
         "div.alert:contains(\"no products found\")"},
        {"<ul id=hits><li>Tuloksia ei löytynyt</li></ul>", "li:text-is(\"Tuloksia ei löytynyt\")"},
        {"<p class=count>0 results</p>", "p:text-is(\"0 results\")"},
        {"<p class=message>No rows.</p>", "p.message:contains(\"No rows\")"},
        {"<p class=paginator>0 surveys</p>", "p.paginator:text-is(\"0 surveys\")"},
        {"<h3>Results (0)</h3>", "h3:contains(\"Results (0)\")"},
        {"<h3>Comments (0)</h3>", NULL},
        {"<ul id=hits></ul>", NULL},
    };
    g_autoptr(ScDocument) with_rows =
        test_layout("<p class=count>10 results</p><ul id=hits>{{10:<li class=hit>~</li>}}</ul>");

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScDocument) without_rows = test_layout(cases[i][0]);
        g_autofree char *marker = sc_suggest_empty_marker(with_rows, without_rows, "li.hit");

        g_assert_cmpstr(marker, ==, cases[i][1]);
    }
}

static void test_outline(void)
{
    g_autoptr(ScDocument) document = sc_document_parse_text(
        "<title>Shop</title><h1>All</h1><form action=/find><input name=q></form>"
        "<ul id=all><li>One thing<li>Another</ul><a rel=next href=?page=2>Next</a>",
        TEST_PAGE_URL, NULL);
    g_autoptr(ScJson) outline = sc_suggest_page_outline(document);

    assert_json(outline,
                "{'title':'Shop','headings':['All'],'lists':[{'items':'#all li','count':2,"
                "'sample':'One thing','fields':{'text':''}}],'forms':[{'method':'GET',"
                "'action':'/find','inputs':['q']}],'next':'https://site.test/list?page=2'}");
}

/* Every candidate's selector finds its own rows, on markup that follows no pattern. */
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
        g_autoptr(GPtrArray) candidates = sc_suggest_page_rows(document, NULL, 3);
        ScCandidate *wanted =
            sc_suggest_page_wanted(document, &(ScWant){"text", "word"}, 1, SC_WANT_ANY, NULL);

        if (wanted)
            g_ptr_array_add(candidates, wanted);
        for (guint i = 0; i < candidates->len; i++) {
            const ScCandidate *candidate = candidates->pdata[i];
            g_autoptr(GPtrArray) rows =
                sc_select_all(sc_document_visible(document), candidate->items);

            g_assert_cmpuint(rows->len, ==, candidate->count);
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/suggest/page/ranking", test_ranking);
    g_test_add_func("/suggest/page/short-rows", test_short_rows_beat_long_text);
    g_test_add_func("/suggest/page/terms", test_terms_choose_between_lists);
    g_test_add_func("/suggest/page/wanted", test_wanted);
    g_test_add_func("/suggest/page/intruders", test_intruders_are_no_rows);
    g_test_add_func("/suggest/page/sections", test_section_among_others_is_no_offer);
    g_test_add_func("/suggest/page/unclear-end", test_list_with_unclear_end_is_refused);
    g_test_add_func("/suggest/page/gap-stays-in-its-row", test_gap_stays_in_its_row);
    g_test_add_func("/suggest/page/missing-value", test_missing_value_shows_nearest);
    g_test_add_func("/suggest/page/two-rows", test_values_from_two_rows_are_refused);
    g_test_add_func("/suggest/page/results-beat-prose", test_plain_results_beat_fixed_prose);
    g_test_add_func("/suggest/page/record", test_record);
    g_test_add_func("/suggest/page/record-values", test_record_values);
    g_test_add_func("/suggest/page/record-field-alone", test_record_field_matches_nothing_else);
    g_test_add_func("/suggest/page/record-heading", test_record_heading);
    g_test_add_func("/suggest/page/record-selector", test_record_selector_holds_no_value);
    g_test_add_func("/suggest/page/positions", test_positions_do_not_mix_parts);
    g_test_add_func("/suggest/page/two-toolbars", test_two_toolbars_are_no_records);
    g_test_add_func("/suggest/page/row-values", test_row_values);
    g_test_add_func("/suggest/page/linked-term", test_linked_term_is_the_title);
    g_test_add_func("/suggest/page/empty-marker", test_empty_marker);
    g_test_add_func("/suggest/page/outline", test_outline);
    g_test_add_func("/suggest/page/random-markup", test_random_markup);
    return g_test_run();
}
