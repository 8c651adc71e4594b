#include "repair/repair.h"

#include "answers.h"

#define ROW_COUNT 5
#define XML "<?xml version='1.0'?>"

typedef enum {
    SAME_ROWS,
    NEW_ROWS
} Content;

/* A list is `before|row|after`, and a row has holes for its title, author, number and id. */
typedef struct {
    const char *list;
    Content content;
} Version;

static const char *const titles[][ROW_COUNT] = {
    {"Heron seen at the mill pond", "Otters return to the estuary", "A quiet winter for badgers",
     "Red kites over the ridge", "Counting moths by lamplight"},
    {"Swifts arrive two weeks early", "New hide opens at the marsh", "Dormice found in old hazel",
     "Why the curlews have left", "Seal pups on the shingle bank"},
};
static const char *const authors[ROW_COUNT] = {"alice", "bruno", "chen", "dara", "emil"};

static ScAnswer *render(Version version)
{
    g_auto(GStrv) parts = g_strsplit(version.list, "|", 3);
    g_autoptr(GString) body = g_string_new(parts[0]);

    for (int i = 0; parts[1] && i < ROW_COUNT; i++) {
        g_autofree char *number = g_strdup_printf("%d", 17 * i + 40 * version.content + 3);
        g_autofree char *id = g_strdup_printf("%d", 1000 * (version.content + 1) + i);

        g_string_append_printf(body, "%s%s", i && *parts[0] == '{' ? "," : "", parts[1]);
        g_string_replace(body, "$T", titles[version.content][i], 0);
        g_string_replace(body, "$A", authors[(i + version.content) % ROW_COUNT], 0);
        g_string_replace(body, "$N", number, 0);
        g_string_replace(body, "$I", id, 0);
    }

    g_autoptr(ScResponse) response =
        test_response(200, parts[1] ? g_string_append(body, parts[2])->str : body->str);

    if (g_str_has_prefix(body->str, XML))
        sc_headers_set(response->headers, "content-type", "application/xml");
    else if (g_ascii_isalpha(*body->str))
        sc_headers_set(response->headers, "content-type", "text/csv");
    return sc_answer_new(response);
}

/* Returns the repair for a change. With `is_shared`, it has only what a spec holds. */
static ScRepair *repair_after(const char *recipe_text, const char *before, ScAnswer *answer,
                              bool is_shared)
{
    g_autoptr(ScRecipe) recipe = test_recipe(recipe_text);
    g_autoptr(ScAnswer) learned = render((Version){before, SAME_ROWS});
    g_autoptr(ScJson) profile = sc_profile_record(recipe, learned);
    g_autoptr(ScJson) shared = sc_json_new_object();

    sc_profile_share(profile, NULL, shared);
    return sc_repair(is_shared ? shared : profile, recipe, answer);
}

/* Returns the rows that the repair gives, or NULL if there is no sure one. */
static ScJson *read_after_change(const char *recipe_text, const char *before, Version after,
                                 bool is_shared)
{
    g_autoptr(ScAnswer) answer = render(after);
    g_autoptr(ScRepair) repair = repair_after(recipe_text, before, answer, is_shared);

    g_test_message("%s: %s", repair->sure ? repair->changes[0] : repair->doubt, after.list);
    return repair->sure ? sc_extract_data(repair->recipe, answer, NULL, NULL) : NULL;
}

/* Where the rows are new, the remembered ones are no help, so a shared spec does as well. */
static void assert_repairs(const char *recipe_text, const char *before, Version after)
{
    g_autoptr(ScRecipe) recipe = test_recipe(recipe_text);
    g_autoptr(ScAnswer) unchanged = render((Version){before, after.content});
    g_autoptr(ScJson) expected = sc_extract_data(recipe, unchanged, NULL, NULL);
    g_autofree char *text = sc_json_to_string(expected);

    g_assert_nonnull(expected);
    for (int is_shared = 0; is_shared <= (after.content == NEW_ROWS); is_shared++) {
        g_autoptr(ScJson) rows = read_after_change(recipe_text, before, after, is_shared);

        assert_json(rows, text);
    }
}

static void assert_refuses(const char *recipe_text, const char *before, Version after)
{
    for (int is_shared = 0; is_shared < 2; is_shared++) {
        g_autoptr(ScJson) rows = read_after_change(recipe_text, before, after, is_shared);

        assert_json(rows, "null");
    }
}

#define JSON_RECIPE "{'extract':'hits','pick':['title','url','points']}"
#define JSON_ROW "|{'id':$I,'title':'$T','url':'/s/$I','points':$N}|"
#define JSON_BEFORE \
    "{'more':[{'id':5,'title':'Our shop is open','url':'/s/5','points':1}],'hits':[" JSON_ROW "]}"

static void test_json_is_repaired(void)
{
    static const Version cases[] = {
        {"{'data':{'results':[" JSON_ROW "]}}", SAME_ROWS},
        {"{'data':{'results':[" JSON_ROW "]}}", NEW_ROWS},
        {"{'hits':[|{'id':$I,'z':'$T','url':'/s/$I','points':$N}|]}", SAME_ROWS},
        {"{'hits':[|{'id':$I,'headline':'$T','link':'/s/$I','score':$N,'by':'$A'}|]}", NEW_ROWS},
        {"{'edges':[|{'node':{'id':$I,'title':'$T','url':'/s/$I','points':$N}}|]}", NEW_ROWS},
        {"{'hits':[|{'id':$I,'title':'$T','url':'/s/$I','n':$N}|]}", SAME_ROWS},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_repairs(JSON_RECIPE, JSON_BEFORE, cases[i]);
    assert_repairs("{'extract':'hits[*].title'}", JSON_BEFORE, cases[1]);
    assert_repairs("{'extract':'hits','pick':['title','url=link:{url}']}", JSON_BEFORE, cases[3]);
    assert_repairs("{'extract':'hits'}", JSON_BEFORE, cases[1]);
    assert_repairs("{'extract':'item','pick':['title']}",
                   "{'item':{'title':'A brass reading lamp'}}",
                   (Version){"{'data':{'product':{'name':'A brass reading lamp'}}}"});
}

static void test_json_is_refused(void)
{
    static const Version cases[] = {
        {"{'more':[" JSON_ROW "]}", NEW_ROWS},
        {"{'left':[{'id':7,'title':'Some other story "
         "here','url':'/s/7','points':2},{'id':8,'title':'A second story is told "
         "here','url':'/s/8','points':12},{'id':9,'title':'And then a third one "
         "too','url':'/s/9','points':31}],'right':[" JSON_ROW "]}",
         NEW_ROWS},
        {"{'hits':[|{'id':$I,'title':'$T','url':'/s/$I','stock':$N}|]}", NEW_ROWS},
        {"{'hits':[|{'id':$I,'title':'$T','url':'/s/$I','points_cents':$N00}|]}", SAME_ROWS},
        {"{'hits':[|{'id':$I,'title':'$T','url':'/s/$I','points':'$N'}|]}", SAME_ROWS},
        {"{'hits':[|{'id':$I,'author':'$A','url':'/s/$I','points':$N}|]}", SAME_ROWS},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refuses(JSON_RECIPE, JSON_BEFORE, cases[i]);
}

#define MENU                                                                 \
    "<nav><ul><li><a href=/>Home page</a><li><a href=/a>About us</a><li><a " \
    "href=/c>Contact</a></ul></nav>"
#define SIDEBAR                                                                                 \
    "<aside><h3>Popular</h3><ul><li><a href=/s/1>Ten walks for the autumn</a> <i>ann</i> <b>5 " \
    "points</b>"                                                                                \
    "<li><a href=/s/2>Binoculars on a budget</a> <i>bo</i> <b>7 points</b>"                     \
    "<li><a href=/s/3>The best hides near town</a> <i>cy</i> <b>9 points</b></ul></aside>"
#define PAGE(rows) MENU "<main><h1>Latest stories</h1>" rows "</main>" SIDEBAR
#define CARDS_RECIPE                                                                         \
    "{'format':'html','required':['title','by','points'],'html':{'items':'.story','fields':" \
    "{'title':'.t','url':'.t@href','by':'.by','points':'.pts'}}}"
#define CARD(class)                                                                         \
    "<div class=" class "><a class=t href=/s/$I>$T</a> <i class=by>$A</i> <b class=pts>$N " \
                        "points</b></div>"
#define CARDS PAGE("<div>|" CARD("story") "|</div>")
#define RENAMED                                                                                \
    "<section>|<article class=x1><span class=x4>$N points</span><h2><a href=/s/$I>$T</a></h2>" \
    "<span class=x3>$A</span></article>|</section>"
#define TABLE_RECIPE                                                                   \
    "{'format':'html','html':{'items':'tbody tr','fields':{'title':'td:nth-child(1)'," \
    "'by':'td:nth-child(2)','n':'td:nth-child(3)'}}}"
#define TABLE(head, cells) PAGE("<table><thead><tr>" head "<tbody>|<tr>" cells "|</table>")
#define PLAIN_TABLE TABLE("<th>Title<th>Author<th>Seen", "<td>$T<td>$A<td>$N")

static void test_page_is_repaired(void)
{
    for (Content content = SAME_ROWS; content <= NEW_ROWS; content++) {
        assert_repairs(CARDS_RECIPE, CARDS, (Version){PAGE(RENAMED), content});
        assert_repairs(CARDS_RECIPE, CARDS,
                       (Version){PAGE("<div class=story>|" CARD("c") "|</div>"), content});
        assert_repairs(
            TABLE_RECIPE, PLAIN_TABLE,
            (Version){PAGE("<div>|<div class=c><h3>$T</h3><p>$A</p><small>$N</small></div>|</div>"),
                      content});
        assert_repairs(
            TABLE_RECIPE, PLAIN_TABLE,
            (Version){TABLE("<th>Title<th>Place<th>Author<th>Seen", "<td>$T<td>x$A<td>$A<td>$N"),
                      content});
    }
}

static void test_page_is_refused(void)
{
    static const Version cases[] = {
        {PAGE("<p>Stories are away for the summer.")},
        {MENU "<main><h1>Latest stories</h1></main><aside><h3>Popular</h3>" RENAMED "</aside>",
         NEW_ROWS},
        {MENU
         "<main><h1>Latest stories</h1></main><aside><h3>Popular</h3>|" CARD("story") "|</aside>",
         NEW_ROWS},
        {PAGE("<div>|<div class=c><a href=/s/$I>$T</a> <b>$N points</b></div>|</div>"), NEW_ROWS},
        {PAGE("<ul>|<li><a href=/people/$A>$A</a>|</ul>"), NEW_ROWS},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refuses(CARDS_RECIPE, CARDS, cases[i]);
}

static void test_rows_beside_the_content_are_refused(void)
{
    static const char *const cases[] = {
        PAGE("<h2>You may also like</h2>" RENAMED),
        PAGE("<h2>Das könnte Ihnen gefallen</h2>" RENAMED),
        PAGE("<div class=sidebar>|" CARD("story") "|</div>"),
        PAGE("<h2>Recently viewed</h2><div>|" CARD("story") "|</div>"),
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refuses(CARDS_RECIPE, CARDS, (Version){cases[i], NEW_ROWS});
}

static void test_columns_are_followed(void)
{
    assert_repairs(
        TABLE_RECIPE, PLAIN_TABLE,
        (Version){TABLE("<th>Writer<th>Headline<th>Seen", "<td>$A<td>$T<td>$N"), NEW_ROWS});
    assert_repairs(TABLE_RECIPE, TABLE("", "<td>$T<td>$A<td>$N"),
                   (Version){TABLE("", "<td>$A<td>$T<td>$N"), NEW_ROWS});
    assert_repairs(
        TABLE_RECIPE, PLAIN_TABLE,
        (Version){TABLE("<th>Sightings<th>Story<th>By", "<td>$N<td>$T<td>$A"), SAME_ROWS});
    assert_refuses(
        TABLE_RECIPE, PLAIN_TABLE,
        (Version){TABLE("<th>Pages<th>Title<th>Author", "<td>$N<td>$T<td>$A"), NEW_ROWS});
}

static void test_fields_keep_their_meaning(void)
{
    const char *links = "{'format':'html','html':{'items':'.story','fields':{'url':'a@href'}}}";
    const char *terms = "{'format':'html','html':{'items':'dt','fields':{'title':'','by':'+ dd'}}}";

    assert_repairs(links, CARDS,
                   (Version){PAGE("<div>|<div class=story><a href=/people/$I>$A</a> <a class=t "
                                  "href=/s/$I>$T</a></div>|</div>"),
                             NEW_ROWS});
    assert_repairs(terms, PAGE("<dl>|<dt><a href=/s/$I>$T</a><dd>$A|</dl>"),
                   (Version){CARDS, NEW_ROWS});
    assert_refuses(
        CARDS_RECIPE, CARDS,
        (Version){PAGE("|<div class=c><a href=/s/$I>$T</a> <i class=town>Port $A</i> <b>$N "
                       "points</b></div>|"),
                  NEW_ROWS});
}

static void test_parts_of_a_lone_row_are_no_list(void)
{
    assert_refuses(
        "{'format':'html','html':{'items':'.story','fields':{'title':'.t'}}}",
        PAGE("<div class=story><a class=t href=/s/1>Heron seen at the mill pond</a></div>"),
        (Version){PAGE("<div class=c><p>Heron seen at the mill pond<p>A note by Alice</div>")});
}

static void test_record_is_repaired(void)
{
    const char *recipe =
        "{'format':'html','html':{'items':'body','fields':{'name':'#n','stock':'#s'}}}";
    const char *before =
        "<h1 id=n>A brass reading lamp</h1><dl><dt>In stock<dd id=s>4<dt>Sold<dd>9</dl>";
    g_autoptr(ScJson) rows = read_after_change(
        recipe, before,
        (Version){"<h1>A brass reading lamp</h1><dl><dt>Sold<dd>4<dt>In stock<dd>2</dl>"}, false);

    assert_json(rows, "[{'name':'A brass reading lamp','stock':'2'}]");
    assert_refuses(recipe, before, (Version){"<h1>This page has moved away</h1><p>4"});
}

static void test_banner_is_not_the_record(void)
{
    const char *recipe = "{'format':'html','html':{'items':'body','fields':{'title':'h1'}}}";
    const char *before = "<main><h1>A brass reading lamp</h1></main>";

    assert_repairs(recipe, before,
                   (Version){"<header><h1>The lighting shop</h1></header>"
                             "<main><h1>A brass reading lamp</h1><p>In stock</main>"});
}

static void test_nested_replies_are_not_dropped(void)
{
    assert_repairs("{'format':'html','html':{'items':'.story','fields':{'title':'.t'}}}",
                   "<main>|<div class=story><p class=t>$T</p></div>|</main>",
                   (Version){"<main><ol><li class=note><p>Heron seen at the mill pond</p>"
                             "<li class=note><p>Otters return to the estuary</p>"
                             "<li class=note><p>A quiet winter for badgers</p>"
                             "<li class=note><p>Red kites over the ridge</p>"
                             "<ol><li class=note><p>Counting moths by lamplight</p></ol></ol>"});
}

static void test_only_what_passes_the_checks_is_offered(void)
{
    const char *recipe =
        "{'format':'html','html':{'items':'.story','fields':{'title':'.t','author':'.by'}}}";
    const char *before = "<main>|<div class=story><p class=t>$T</p><i class=by>$A</i></div>|";
    g_autoptr(ScAnswer) lost =
        render((Version){"<main>|<div class=card><p class=name>$T</p><b>$N</b></div>|"});
    g_autoptr(ScAnswer) twice = render((Version){
        "<main>|<div class=story-card><p class=t>$T</p><i>$A</i> <u>x$A</u></div>|", NEW_ROWS});
    g_autoptr(ScRepair) none = repair_after(recipe, before, lost, false);
    g_autoptr(ScRepair) unsure = repair_after(recipe, before, twice, false);

    g_assert_null(none->recipe);
    g_assert_nonnull(unsure->recipe);
    g_assert_false(unsure->sure);
}

static void test_a_field_keeps_its_extent(void)
{
    assert_refuses(CARDS_RECIPE, CARDS,
                   (Version){PAGE("<div>|<div class=c><a href=/s/$I>$T</a> <i class=by>written by "
                                  "$A</i> <b>$N points</b></div>|</div>"),
                             NEW_ROWS});
    assert_repairs(
        CARDS_RECIPE, CARDS,
        (Version){PAGE("<div>|<div class=c><a class=t href=/s/$I><span>$T</span> <small>opens a "
                       "new tab</small></a> <i class=by>$A</i> <b>$N points</b></div>|</div>"),
                  NEW_ROWS});
}

static void test_xml_and_csv_are_repaired(void)
{
    const char *xml = "{'format':'xml','extract':'feed.item.list()','pick':['title','by']}";
    const char *csv = "{'format':'csv','extract':'.','pick':['title=Title','by=Author','n=Seen']}";

    for (Content content = SAME_ROWS; content <= NEW_ROWS; content++) {
        assert_repairs(
            xml, XML "<feed>|<item><title>$T</title><by>$A</by></item>|</feed>",
            (Version){
                XML
                "<all><page>|<entry><title>$T</title><who><by>$A</by></who></entry>|</page></all>",
                content});
        assert_repairs(csv, "Title,Author,Seen\n|$T,$A,$N\n|",
                       (Version){"Anzahl,Titel,Autor\n|$N,$T,$A\n|", content});
    }
}

static void test_rows_move_from_markup_to_data(void)
{
    assert_repairs(
        "{'format':'html','html':{'items':'.story','fields':{'title':'.t','by':'.by'}}}", CARDS,
        (Version){"<div id=app></div><script id=__NEXT_DATA__ "
                  "type=application/json>{'posts':[|{'h':'$T','w':'$A'},|{}]}</script>"});
}

static void test_shared_looks_hold_no_value(void)
{
    g_autoptr(ScRecipe) recipe = test_recipe(CARDS_RECIPE);
    g_autoptr(ScAnswer) answer = render((Version){CARDS});
    g_autoptr(ScJson) profile = sc_profile_record(recipe, answer);
    g_autoptr(ScJson) contract = sc_json_new_object();

    sc_profile_share(profile, NULL, contract);

    g_autofree char *text = sc_json_to_string(contract);

    g_assert_nonnull(strstr(text, "\"title\""));
    for (const char *const *word = (const char *const[]){"heron", "alice", "latest", "1000", NULL};
         *word; word++)
        g_assert_false(sc_text_contains_folded(text, *word));
}

static void test_a_profile_of_version_1_serves(void)
{
    g_autoptr(ScRecipe) recipe =
        test_recipe("{'format':'html','html':{'items':'.old','fields':{'title':'b'}}}");
    g_autoptr(ScJson) profile = test_json("{'fields':{'title':{}},'page':{'count':3,'columns':{'"
                                          "title':{'traits':{'count':3,'samples':["
                                          "'heron seen at the mill pond','otters return to the "
                                          "estuary','a quiet winter for badgers']}}}}}");
    g_autoptr(ScAnswer) answer = render((Version){CARDS});
    g_autoptr(ScRepair) repair = sc_repair(profile, recipe, answer);

    g_assert_true(repair->sure);

    g_autoptr(ScJson) rows = sc_extract_data(repair->recipe, answer, NULL, NULL);

    g_assert_cmpuint(sc_json_length(rows), ==, ROW_COUNT);
    assert_json(sc_json_at(rows, 4), "{'title':'Counting moths by lamplight'}");
}

static void test_flags(void)
{
    g_autoptr(ScRecipe) recipe = test_recipe("{'extract':'a[*]','pick':['t','n=u~(a,b)']}");
    g_autofree char *flags = sc_recipe_to_flags(recipe);

    g_assert_cmpstr(flags, ==, "--extract 'a[*]' --pick 't,n=u~(a\\,b)'");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/repair/json-is-repaired", test_json_is_repaired);
    g_test_add_func("/repair/json-is-refused", test_json_is_refused);
    g_test_add_func("/repair/page-is-repaired", test_page_is_repaired);
    g_test_add_func("/repair/page-is-refused", test_page_is_refused);
    g_test_add_func("/repair/rows-beside-the-content-are-refused",
                    test_rows_beside_the_content_are_refused);
    g_test_add_func("/repair/columns-are-followed", test_columns_are_followed);
    g_test_add_func("/repair/fields-keep-their-meaning", test_fields_keep_their_meaning);
    g_test_add_func("/repair/lone-row", test_parts_of_a_lone_row_are_no_list);
    g_test_add_func("/repair/banner-is-not-the-record", test_banner_is_not_the_record);
    g_test_add_func("/repair/only-what-passes-the-checks-is-offered",
                    test_only_what_passes_the_checks_is_offered);
    g_test_add_func("/repair/a-field-keeps-its-extent", test_a_field_keeps_its_extent);
    g_test_add_func("/repair/xml-and-csv-are-repaired", test_xml_and_csv_are_repaired);
    g_test_add_func("/repair/rows-move-from-markup-to-data", test_rows_move_from_markup_to_data);
    g_test_add_func("/repair/shared-looks-hold-no-value", test_shared_looks_hold_no_value);
    g_test_add_func("/repair/a-profile-of-version-1-serves", test_a_profile_of_version_1_serves);
    g_test_add_func("/repair/nested-replies", test_nested_replies_are_not_dropped);
    g_test_add_func("/repair/record-is-repaired", test_record_is_repaired);
    g_test_add_func("/repair/flags", test_flags);
    return g_test_run();
}
