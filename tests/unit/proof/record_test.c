/* Records that are learned from two pages, and read in a third that has one more value. */
#include "answers.h"
#include "extract/extract.h"
#include "proof/layouts.h"
#include "proof/lead.h"
#include "json/rows.h"

#define WANTS "{'price':'304,34 €','city':'Köln'}"

static const char *const records[][3] = {
    {"Lampe klein", "304,34 €", "Köln"},
    {"Vase blau", "12,50 €", "Ulm"},
    {"Tisch groß", "92,11 €", "Bad Tölz"},
};

/* In `pair`, KEY and VALUE stand for a caption and its value. */
typedef struct {
    const char *before, *pair, *after;
} Layout;

static const Layout layouts[] = {
    {"<dl>", "<dt>KEY<dd>VALUE", "</dl>"},
    {"<table>", "<tr><td>KEY<td>VALUE", "</table>"},
    {"<table><tr>", "<td>KEY<td>VALUE", "</table>"},
    {"", "<div class=row><div class=k>KEY</div><div class=v>VALUE</div></div>", ""},
    {"<div>", "<div>KEY</div><div>VALUE</div>", "</div>"},
    {"", "<h4>KEY</h4><p>VALUE</p>", ""},
    {"", "<p><b>KEY:</b> VALUE</p>", ""},
    {"<ul>", "<li><strong>KEY</strong> VALUE", "</ul>"},
    {"<ul>", "<li>KEY: VALUE", "</ul>"},
    {"<div>", "<div><span>VALUE</span><small>KEY</small></div>", "</div>"},
    {"<form>", "<p><label>KEY</label><input name=KEY value=\"VALUE\"></p>", "</form>"},
};

static char *page_of(const Layout *layout, guint index)
{
    const char *const pairs[][2] = {
        {"Farbe", "rot"}, {"Preis", records[index][1]}, {"Ort", records[index][2]}};
    GString *page = g_string_new(NULL);

    g_string_printf(page, "<h2>%s</h2>%s", records[index][0], layout->before);
    for (size_t i = index < 2; i < G_N_ELEMENTS(pairs); i++) {
        g_string_append(page, layout->pair);
        g_string_replace(page, "KEY", pairs[i][0], 0);
        g_string_replace(page, "VALUE", pairs[i][1], 0);
    }
    return g_string_free(g_string_append(page, layout->after), FALSE);
}

static ScJson *learn_and_read(const char *const *bodies, const char *wants)
{
    g_autoptr(ScTable) table = test_best_table(PAGES(bodies[0], bodies[1]), wants);
    g_autoptr(ScRecipe) recipe = sc_table_recipe(table);
    g_autofree char *page = test_layout_text(bodies[2]);
    g_autoptr(ScAnswer) answer = test_answer(page);
    g_autoptr(ScJson) rows = sc_extract_data(recipe, answer, NULL, NULL);

    g_assert_cmpuint(sc_rows_count(rows), ==, 1);
    return sc_json_copy(sc_rows_at(rows, 0));
}

static void test_values_follow_their_captions(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
        g_autofree char *first = page_of(&layouts[i], 0), *second = page_of(&layouts[i], 1);
        g_autofree char *third = page_of(&layouts[i], 2);
        g_autoptr(ScJson) both = learn_and_read(PAGES(first, second, third), WANTS);
        g_autoptr(ScJson) one = learn_and_read(PAGES(first, second, third), "{'city':'Köln'}");
        g_autoptr(ScJson) unaided = learn_and_read(PAGES(first, second, third), NULL);

        g_assert_cmpstr(sc_json_get_string(both, "price"), ==, "92,11 €");
        g_assert_cmpstr(sc_json_get_string(both, "city"), ==, "Bad Tölz");
        g_assert_cmpstr(sc_json_get_string(one, "city"), ==, "Bad Tölz");
        g_assert_cmpstr(sc_json_get_string(unaided, "preis"), ==, "92,11 €");
        g_assert_cmpstr(sc_json_get_string(unaided, "ort"), ==, "Bad Tölz");
    }
}

static void test_a_table_of_one_row_is_read_by_its_headings(void)
{
    g_autoptr(ScJson) row = learn_and_read(
        PAGES("<h1>Lampe</h1><table><tr><th>Preis<th>Ort<tr><td>304,34 €<td>Köln</table>",
              "<h1>Vase</h1><table><tr><th>Preis<th>Ort<tr><td>12,50 €<td>Ulm</table>",
              "<h1>Tisch</h1><table><tr><th>Art<th>Preis<th>Ort<tr><td>neu<td>9 €<td>Kiel</table>"),
        "{'name':'Lampe','city':'Köln'}");

    g_assert_cmpstr(sc_json_get_string(row, "city"), ==, "Kiel");
}

static void test_the_second_example_has_a_say(void)
{
    g_autoptr(ScJson) row = learn_and_read(
        PAGES("<h1>Lampe</h1><p>Steht in <a href=/ort/1>Köln</a></p>",
              "<h1>Vase</h1><p>Steht bei <a href=/wer/7>Eva</a> in <a href=/ort/2>Ulm</a></p>",
              "<h1>Tisch</h1><p>Steht bei <a href=/wer/8>Ida</a> in <a href=/ort/3>Kiel</a></p>"),
        "{'name':'Lampe','city':'Köln'}");

    g_assert_cmpstr(sc_json_get_string(row, "city"), ==, "Kiel");
}

static void test_a_highlighted_word_is_a_piece(void)
{
    g_autoptr(ScJson) row = learn_and_read(
        PAGES("<pre class=line><span class=word>autumn</span></pre>",
              "<pre class=line><span class=word>mx</span>.<span class=key>test</span></pre>",
              "<pre class=line><span class=word>Guten</span> <span class=word>Tag</span></pre>"),
        "{'value':'autumn'}");

    g_assert_cmpstr(sc_json_get_string(row, "value"), ==, "Guten Tag");
}

#define ISSUE(title, text)                             \
    "<h1>" title "</h1><div class=body><p>" text       \
    "</p></div><div class=side>{{03:<span class=text>" \
    "Label ^</span><div>`</div>}}</div>"

/* The headings only repeat the arguments, otter and heron. */
static void test_one_value_leads_over_lists_that_stay(void)
{
    g_autoptr(ScTable) best = test_best_table(
        PAGES(ISSUE("The otter", "Seen at the weir"), ISSUE("The heron", "Flew north")), NULL);

    g_assert_true(best->is_record);
}

#define WITH_HISTORY(name, price, city)                                                  \
    "<h1>" name "</h1><dl><dt>Preis<dd>" price "<dt>Ort<dd>" city "</dl><table><tr><th>" \
    "Tag<th>Was{{09:<tr><td>2024-03-0^<td>" name ": `}}</table>"

static void test_a_record_with_a_long_table_is_a_question(void)
{
    g_autoptr(GPtrArray) tables = test_layout_tables(
        PAGES(WITH_HISTORY("Lampe", "3 €", "Köln"), WITH_HISTORY("Vase", "4 €", "Ulm")), NULL,
        NULL);
    g_autoptr(GPtrArray) choices = sc_lead_choices(tables, false);

    g_assert_cmpuint(choices->len, ==, 2);
}

#define BEHIND(word) \
    "<main><ul>{{08:<li class=hit><a href=/^>" word " ~</a><i>$^</i></li>}}</ul></main>"
#define DIALOG(text)                                                                     \
    "<div class=modal sitecall-modal><div class=modal-dialog><div class=modal-body><ul>" \
    "{{03:<li><b>" text " ^</b> <i>^ kB</i></li>}}</ul></div></div></div>"

static void test_a_dialog_is_the_content_if_it_varies(void)
{
    g_autoptr(ScTable) answer = test_best_table(
        PAGES(BEHIND("Lutra") DIALOG("Foto"), BEHIND("Ardea") DIALOG("Lied")), NULL);
    g_autoptr(ScTable) interruption =
        test_best_table(PAGES(BEHIND("Lutra") DIALOG("Abo"), BEHIND("Ardea") DIALOG("Abo")), NULL);

    g_assert_cmpuint(sc_rows_count(sc_table_rows(answer, 0)), ==, 3);
    g_assert_cmpuint(sc_rows_count(sc_table_rows(interruption, 0)), ==, 8);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/record/captions", test_values_follow_their_captions);
    g_test_add_func("/record/one-row", test_a_table_of_one_row_is_read_by_its_headings);
    g_test_add_func("/record/second-example", test_the_second_example_has_a_say);
    g_test_add_func("/record/long-table", test_a_record_with_a_long_table_is_a_question);
    g_test_add_func("/record/dialog", test_a_dialog_is_the_content_if_it_varies);
    g_test_add_func("/record/piece", test_a_highlighted_word_is_a_piece);
    g_test_add_func("/record/one-value", test_one_value_leads_over_lists_that_stay);
    return g_test_run();
}
