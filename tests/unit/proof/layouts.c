#include "proof/layouts.h"

#include <string.h>

#include "base/bytes.h"
#include "support.h"
#include "json/rows.h"

#define EXAMPLES 2
#define MAX_TABLES 10

static const char *const adjectives[] = {"Amber", "Brisk",   "Coastal", "Dusky",
                                         "Early", "Frosted", "Golden"};
static const char *const nouns[] = {"kettle", "lantern", "meadow", "notebook", "orchard", "pier",
                                    "quarry", "rooftop", "saddle", "thicket",  "umbrella"};

static const char frame[] =
    "<title>A site</title><header><nav><ul>{{40:<li><a href=/section/^>Section ^</a></li>}}</ul>"
    "</nav></header><div class=page>%s<div class=sidebar><h3>Popular</h3><ul>"
    "{{08:<li><a href=/popular/^>Most read, number ^</a><span>^ readers this week</span></li>}}"
    "</ul></div></div><div id=footer>{{04:<div class=column><h4>More ^</h4><ul>"
    "((09:<li><a href=/about/^>About us, part ^</a></li>))</ul></div>}}</div>";

const char test_link_board[] =
    "<table id=board>{{30:<tr class=athing id=4711^><td class=title><span class=rank>^.</span>"
    "<td class=votelinks><a href=/vote?id=^><div class=votearrow></div></a>"
    "<td class=title><span class=titleline><a href=https://elsewhere.test/^>~</a><span "
    "class=sitebit>"
    " (<a href=/from?site=^><span class=sitestr>site^.test</span></a>)</span></span></tr>"
    "<tr><td colspan=2><td class=subtext><span class=subline><span class=score>^2 points</span> by "
    "<a class=hnuser href=/user?id=^>user^</a> <span class=age><a href=/item?id=^>^ hours ago</a>"
    "</span> | <a href=/hide?id=^>hide</a> | <a href=/item?id=^>^1 comments</a></span></tr>"
    "<tr class=spacer></tr>}}<tr><td><a class=morelink href=?p=2>More</a></table>";

const char test_shop_grid[] =
    "<h1>Shop</h1><div class=products>{{04:<div class=row>((03:<div class=col-md-4>"
    "<div class=product-card><img src=data:, data-src=/i/^.jpg><h3><a href=/p/^>~</a></h3>"
    "<span class=product-price>$^.99</span><button>Add to cart</button></div></div>))</div>}}</div>"
    "<div class=about>{{05:<p>` ` `</p>}}</div>";

const char test_utility_cards[] =
    "<main><div class='grid gap-4 md:grid-cols-3'>{{09:<a class='flex flex-col p-4' href=/p/^>"
    "<img class=w-full src=/i/^.jpg><div class='text-lg font-bold'>~</div>"
    "<div class='text-sm text-gray-500'>€^,50</div></a>}}</div></main>";

const char test_hashed_jobs[] =
    "<ul class=Jobs_list__a1B2c>{{07:<li class='JobCard_root__x8Yq1 css-1kx9z2'>"
    "<a class=JobCard_title__9fGh2 href=/job/^>~</a><span class=JobCard_company__Zz01a>Firm "
    "^</span>"
    "<time datetime=2026-01-0^>^ days ago</time><div class=tags>((03:<a "
    "href=/t/^>tag^</a>))</div></li>}}"
    "<li class=advert><a href=/ad>Buy now</a></li></ul>";

const char test_plain_table[] = "<table id=cities><tr><th>City<th>Area (km²)<th>Founded</tr>"
                                "{{12:<tr><td><a href=/c/^>~</a><td>^00<td>19^</tr>}}</table>";

const char test_glossary[] = "<dl class=terms>{{10:<dt><a href=/t/^>~</a></dt><dd>` `</dd>}}</dl>";

const char test_search_results[] = "<form class=filters>{{25:<label><input type=checkbox> Brand "
                                   "number ^ <i>(^)</i></label>}}</form>"
                                   "<ol id=results>{{03:<li><h2><a href=/r/^><b>Red</b> "
                                   "~</a></h2><p>` <b>red</b> too</p></li>}}</ol>";

const char test_news_by_day[] =
    "{{03:<section class=day><h2>Day ^</h2>((05:<article class='post post-10^ category-c^'>"
    "<h3><a href=/n/^>~</a></h3><span class=byline>By <a href=/a/^>Writer ^</a></span>"
    "<div class=excerpt><p>`</p><p>`</p></div></article>))</section>}}";

const char test_product_page[] =
    "<ol class=breadcrumb><li><a href=/>Home</a><li><a href=/c>Kitchen</a><li>Copper kettle</ol>"
    "<h1>Copper kettle</h1><span class=price>$49.00</span><table class=facts>"
    "<tr><th>Weight<td>2 kg<tr><th>Colour<td>Red<tr><th>Made in<td>Wales<tr><th>Volume<td>3 "
    "l</table>"
    "<div class=story>{{03:<p>` `</p>}}</div><ul class=related>"
    "{{06:<li><a href=/p/^>~</a><span class=price>$^.00</span></li>}}</ul>";

static char *title_of(guint number)
{
    return g_strdup_printf("%s %s for sale", adjectives[number % G_N_ELEMENTS(adjectives)],
                           nouns[number % G_N_ELEMENTS(nouns)]);
}

static void expand(GString *page, const char *start, const char *end, guint number, guint *inner)
{
    for (const char *at = start; at < end; at++) {
        bool is_outer = strncmp(at, "{{", 2) == 0;
        g_autofree char *title = strchr("~`", *at) ? title_of(number) : NULL;

        if (is_outer || strncmp(at, "((", 2) == 0) {
            const char *close = strstr(at, is_outer ? "}}" : "))");
            guint count = (guint)g_ascii_strtoull(at + 2, NULL, 10), counted = 0;

            for (guint i = 1; i <= count; i++)
                expand(page, at + strlen("{{00:"), close, is_outer ? i : ++*inner, &counted);
            at = close + 1;
        } else if (*at == '^') {
            g_string_append_printf(page, "%u", number);
        } else if (*at == '~') {
            g_string_append(page, title);
        } else if (*at == '`') {
            g_string_append_printf(page, "Here is what people who know say about the %s.", title);
        } else {
            g_string_append_c(page, *at);
        }
    }
}

char *test_layout_text(const char *body)
{
    g_autofree char *template = g_strdup_printf(frame, body);
    GString *page = g_string_new("");
    guint inner = 0;

    expand(page, template, template + strlen(template), 0, &inner);
    return g_string_free(page, FALSE);
}

ScDocument *test_layout(const char *body)
{
    g_autofree char *page = test_layout_text(body);

    return sc_document_parse_text(page, TEST_PAGE_URL, NULL);
}

static GPtrArray *answers_of(const char *page)
{
    g_autoptr(GBytes) bytes = sc_bytes_from_text(page);
    GPtrArray *answers = g_ptr_array_new_with_free_func((GDestroyNotify)sc_answer_free);

    g_ptr_array_add(answers, sc_answer_new_page(bytes, TEST_PAGE_URL));
    return answers;
}

GPtrArray *test_page_tables(const char *const *pages, const char *wants, GError **error)
{
    g_autoptr(GPtrArray) answers =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(ScJson) arguments = test_json(pages[1] ? "[{'q':'otter'},{'q':'heron'}]" : "[{}]");
    g_autoptr(ScJson) wanted = wants ? test_json(wants) : NULL;
    ScVisit visits[EXAMPLES] = {0};
    ScEvidence evidence = {visits, .wants = wanted};

    for (guint i = 0; pages[i]; i++) {
        GPtrArray *own = answers_of(pages[i]);

        g_ptr_array_add(answers, own);
        if (i < EXAMPLES)
            visits[evidence.count++] = (ScVisit){sc_json_at(arguments, i), own};
        else
            evidence.nonsense = own->pdata[0];
    }
    evidence.examples = evidence.count;

    g_autoptr(ScPages) seen = sc_pages_new(&evidence, NULL, NULL, NULL);

    return wanted ? sc_propose_wanted(seen, wanted, error) : sc_propose_unaided(seen, MAX_TABLES);
}

GPtrArray *test_layout_tables(const char *const *bodies, const char *wants, GError **error)
{
    g_autoptr(GPtrArray) pages = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; bodies[i]; i++)
        g_ptr_array_add(pages, test_layout_text(bodies[i]));
    g_ptr_array_add(pages, NULL);
    return test_page_tables((const char *const *)pages->pdata, wants, error);
}

ScTable *test_best_table(const char *const *bodies, const char *wants)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) tables = test_layout_tables(bodies, wants, &error);

    g_test_message("%s", bodies[0]);
    g_assert_no_error(error);
    g_assert_cmpuint(tables->len, >, 0);
    return g_ptr_array_steal_index(tables, 0);
}

char *test_describe_table(const ScTable *table)
{
    GString *text = g_string_new(sc_table_items(table));

    for (guint i = 0; i < table->columns->len; i++) {
        const ScTableColumn *column = sc_table_column(table, i);

        g_string_append_printf(text, "%s %s=%s", i ? ";" : ":", column->name, column->spec);
    }
    return g_string_free(text, FALSE);
}

char *test_describe_row(const ScTable *table, guint row)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < table->columns->len; i++) {
        const char *name = sc_table_column(table, i)->name;
        g_autofree char *value = sc_cell_text(sc_rows_at(sc_table_rows(table, 0), row), name);

        if (value)
            g_string_append_printf(text, "%s=%s; ", name, value);
    }
    return g_string_free(text, FALSE);
}
