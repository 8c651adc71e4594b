/* This runs on every call, so it starts from digests of the rows' markup and of their containers.
 * The checks that cost more, or that new content alone could trip, run only when one is new. */
#include "contract/misreading.h"

#include "base/bytes.h"
#include "base/text.h"
#include "contract/column.h"
#include "contract/markup.h"
#include "html/document.h"
#include "html/selector.h"
#include "paging/rows.h"
#include "selector/element.h"
#include "json/rows.h"

#define MAX_ROWS_READ 200
#define MIN_ROWS_TO_JUDGE 3
#define MARGIN_RATIO 0.35 /* of the prominence that the rows had */

/* A page that is being judged. */
typedef struct {
    const ScJson *contract, *learned, *always;
    const ScHtmlRecipe *recipe;
    const ScSample *sample;
    const GPtrArray *rows;
    GError **error;
} Page;

static ScLayout *lay_out(const Page *page)
{
    return sc_layout_new(sc_answer_page(page->sample->answer, page->recipe, NULL));
}

static bool selector_fails(const Page *page, const char *finding)
{
    return sc_fail(page->error, SC_ERROR_DRIFT, "the selector \"%s\" still matches, but %s",
                   page->recipe->items, finding);
}

static bool field_fails(const Page *page, const ScField *field, const char *finding)
{
    return sc_fail(page->error, SC_ERROR_DRIFT, "the field \"%s\" still matches, but %s",
                   field->name, finding);
}

/* A site may stop writing the closing tags. Then its page is whole by its stated length, or goes on
 * after the rows. */
static bool check_ending(const Page *page)
{
    ScAnswer *answer = page->sample->answer;
    const ScResponse *response = sc_answer_response(answer);
    const ScNode *last = sc_last_node(page->rows);

    if (!sc_json_get_boolean(page->always, "ends") || sc_markup_has_ending(answer))
        return true;

    bool is_whole = sc_headers_get(response->headers, "content-length") ||
                    last->text_start + last->text_length < sc_node_root(last)->text_length;
    size_t length;
    const char *text = sc_bytes_data(response->body, &length);

    return sc_text_find_ascii_case(text, (gssize)length, "</body") ||
           (is_whole && !sc_html_looks_cut(response->body)) ||
           sc_fail(page->error, SC_ERROR_SERVER,
                   "the answer is cut short: it lacks the ending that the page always had");
}

static bool check_list(const Page *page)
{
    const GPtrArray *rows = page->rows;
    double longest = sc_json_double(sc_json_get(page->learned, "longestRow"), 0);

    if (sc_json_get_boolean(page->always, "whole") &&
        sc_markup_count_left_out(rows) >= MAX(MIN_ROWS_TO_JUDGE, rows->len))
        return selector_fails(page, "only a few of the list's rows");
    if (rows->len == 1 && sc_node_at(rows, 0)->text_length > SC_MAX_ROW_RATIO * longest &&
        sc_markup_is_new(page->contract, rows->pdata[0]))
        return selector_fails(page, "one element far larger than a row");
    if (sc_markup_is_in_place(page->contract, rows))
        return true;

    g_autoptr(ScLayout) layout = lay_out(page);
    const ScJson *offered = sc_json_get(page->always, "offered");

    if (sc_markup_prominence(rows, layout) <
        MARGIN_RATIO * sc_json_double(sc_json_get(page->learned, "prominence"), 0))
        return selector_fails(page, "rows in the page's margin");
    if (offered && !sc_json_is_true(offered) && sc_markup_ends_in_offers(rows))
        return selector_fails(page, "rows under a heading of their own");

    /* Any row of links outranks a single hit, so a rival has to be about as long as the list was.
     */
    gint64 half = sc_json_get_integer(page->contract, "most", 0) / 2;

    if (sc_json_get_boolean(page->always, "main") && rows->len <= half &&
        sc_markup_count_rival_rows(rows, layout) > MAX(2 * rows->len, half))
        return selector_fails(page, "no longer the page's main list");
    return true;
}

static const ScJson *facts_of(const Page *page, const ScField *field)
{
    return sc_json_get(sc_json_get(page->learned, "fields"), field->name);
}

/* A record's selectors search the whole page. Where one had a single match, a new theme may put
 * another before it, such as an <h1> with the site's name. Where several now repeat, the page is a
 * list of results. One may repeat in a true record too, as the authors of a book do. */
static bool check_record(const Page *page)
{
    const GPtrArray *fields = page->recipe->fields;
    g_autoptr(ScLayout) layout = NULL;
    guint repeating = 0;

    for (guint i = 0; i < fields->len; i++) {
        bool was_single = sc_json_get_boolean(facts_of(page, fields->pdata[i]), "single");
        g_autoptr(ScHtmlField) parsed = was_single ? sc_field_parse_single(fields->pdata[i]) : NULL;
        g_autoptr(GPtrArray) matches =
            parsed ? sc_html_field_find_all(parsed, page->rows->pdata[0]) : NULL;

        if (!matches || matches->len < 2)
            continue;

        g_autofree char *first = sc_node_text(matches->pdata[0]);
        g_autofree char *second = sc_node_text(matches->pdata[1]);

        repeating++;
        layout = layout ? layout : lay_out(page);
        if (!sc_text_equal(first, second) &&
            sc_facts(layout, matches->pdata[0])->prominence <
                MARGIN_RATIO * sc_facts(layout, matches->pdata[1])->prominence)
            return field_fails(page, fields->pdata[i], "first an element beside the content");
    }
    return !sc_json_get_boolean(page->contract, "singleResults") || !repeating ||
           repeating < MIN(2, fields->len) ||
           sc_fail(page->error, SC_ERROR_INPUT,
                   "this page has several results and the recipe reads one, because the examples "
                   "had too few to show what a row is");
}

static bool has_telling_kind(const ScColumnFacts *column)
{
    return column->kinds && !(column->kinds & (1U << SC_KIND_TEXT | 1U << SC_KIND_AMOUNT));
}

/* Whether the node is the only one of the parts that has the column's kind. */
static bool is_known_by_kind(const ScColumnFacts *column, const ScNode *node,
                             const GPtrArray *parts)
{
    for (guint i = 0; i < parts->len; i++) {
        g_autofree char *text = sc_node_text(parts->pdata[i]);

        if (sc_column_takes(column, text) != sc_node_contains(parts->pdata[i], node))
            return false;
    }
    return has_telling_kind(column);
}

/* Where only its position tells a part, a row with more or fewer parts may have another there. */
static bool check_parts(const Page *page, const ScField *field, const ScHtmlField *parsed,
                        const ScColumnFacts *column)
{
    gint64 learned = sc_json_get_integer(facts_of(page, field), "parts", 0);
    bool is_table = sc_node_is(page->rows->pdata[0], "tr");

    if (!learned || (column->count <= MIN_ROWS_TO_JUDGE && !is_table))
        return true;
    for (guint i = 0; i < MIN(page->rows->len, MAX_ROWS_READ); i++) {
        const ScNode *node = sc_html_field_find(parsed, page->rows->pdata[i]);
        g_autoptr(GPtrArray) parts = node ? sc_markup_parts_like(node, page->rows->pdata[i]) : NULL;

        if (parts && parts->len != learned && !is_known_by_kind(column, node, parts))
            return sc_fail(page->error, SC_ERROR_DRIFT,
                           "the field \"%s\" is read by its position, and row %u has %u such parts "
                           "where every row had %" G_GINT64_FORMAT,
                           field->name, i + 1, parts->len, learned);
    }
    return true;
}

static bool heads_a_part(const char *learned, const ScNode *row)
{
    for (const ScNode *node = row + 1; node < sc_node_end(row); node++) {
        g_autofree char *heading = sc_node_is_element(node) ? sc_markup_heading(node, row) : NULL;

        if (heading && sc_text_equal(sc_digest(heading, -1).text, learned))
            return true;
    }
    return false;
}

static GPtrArray *values_of(const Page *page, const ScField *field)
{
    GPtrArray *texts = g_ptr_array_new();

    for (size_t i = 0; i < MIN(sc_rows_count(page->sample->rows), MAX_ROWS_READ); i++)
        g_ptr_array_add(texts,
                        (char *)sc_column_text(sc_rows_at(page->sample->rows, i), field->name));
    return texts;
}

/* Whether no row's link starts as they all did, though the first row still has such a link. */
static bool reads_another_link(const Page *page, const ScField *field)
{
    const char *learned = sc_json_get_string(facts_of(page, field), "link");
    const ScJson *rows = page->sample->rows;

    if (!learned || page->rows->len < MIN_ROWS_TO_JUDGE)
        return false;
    for (size_t i = 0; i < MIN(sc_rows_count(rows), MAX_ROWS_READ); i++) {
        const char *link = sc_column_text(sc_rows_at(rows, i), field->name);

        if (link && sc_text_equal(sc_markup_link_start(link).text, learned))
            return false;
    }

    g_autoptr(GPtrArray) anchors = sc_select_all(page->rows->pdata[0], "a[href]");

    for (guint i = 0; i < anchors->len; i++) {
        g_autofree char *link = sc_node_link(anchors->pdata[i], "href");

        if (sc_text_equal(sc_markup_link_start(link).text, learned))
            return true;
    }
    return false;
}

static bool has_such_a_value(const Page *page, const ScNode *row, const ScColumnFacts *column)
{
    for (const ScNode *node = row + 1; node < sc_node_end(row); node++) {
        g_autofree char *text =
            node->text_length && sc_markup_is_new(page->contract, node) ? sc_node_text(node) : NULL;

        if (text && column->kinds & 1U << sc_kind_of(text))
            return true;
    }
    return false;
}

/* Whether a row lacks a field that all had, and has a value of its kind in markup that is new. Any
 * badge passes for a text, so that counts only for the field that names the rows. */
static bool is_in_new_markup(const Page *page, const ScField *field, const ScColumnFacts *column)
{
    const ScJson *rows = page->sample->rows;
    guint count = sc_rows_count(rows) == page->rows->len ? page->rows->len : 1;

    if (column->filled < 1 ||
        !(has_telling_kind(column) || sc_text_equal(field->name, sc_contract_key(page->contract))))
        return false;
    for (guint i = 0; i < MIN(count, MAX_ROWS_READ); i++) {
        if (!sc_column_text(sc_rows_at(rows, i), field->name) &&
            has_such_a_value(page, page->rows->pdata[i], column))
            return true;
    }
    return false;
}

static ScFit judge_field(const Page *page, const ScField *field)
{
    const ScNode *row = page->rows->pdata[0];
    const char *learned = sc_json_get_string(facts_of(page, field), "heading");
    g_autoptr(ScHtmlField) parsed = sc_field_parse_single(field);
    const ScNode *node = parsed ? sc_html_field_find(parsed, row) : NULL;
    g_autofree char *heading = node && learned ? sc_markup_heading(node, row) : NULL;
    bool is_retitled = heading && !sc_text_equal(sc_digest(heading, -1).text, learned);
    ScColumnFacts column;

    if (!parsed || !sc_contract_column(page->contract, field->name, &column))
        return SC_FIT_WHOLE;

    const char *misreading = is_retitled && heads_a_part(learned, row) ? "in another column"
                             : reads_another_link(page, field)         ? "another link of the row"
                             : is_in_new_markup(page, field, &column)  ? "not in every row's markup"
                                                                       : NULL;

    if (misreading ? !field_fails(page, field, misreading)
                   : !check_parts(page, field, parsed, &column))
        return SC_FIT_MISREAD;

    bool may_have_moved =
        node && (sc_field_is_by_position(field) || sc_markup_is_new(page->contract, node));
    g_autoptr(GPtrArray) texts = may_have_moved ? values_of(page, field) : NULL;

    if (is_retitled && sc_node_is(row, "tr"))
        field_fails(page, field, "in a column with another heading");
    else if (texts && MIN(column.count, texts->len) >= MIN_ROWS_TO_JUDGE &&
             !sc_column_fits(&column, texts))
        field_fails(page, field, "values unlike those that were learned");
    else
        return SC_FIT_WHOLE;
    return SC_FIT_UNUSUAL;
}

ScFit sc_misreading_judge(const ScJson *contract, const ScRecipe *recipe, const ScSample *sample,
                          GError **error)
{
    const ScJson *learned = sc_json_get(contract, "page");
    g_autoptr(GPtrArray) rows = learned ? sc_page_row_nodes(recipe, sample->answer) : NULL;
    Page page = {contract, learned, sc_json_get(learned, "always"), recipe->html, sample,
                 rows,     error};
    ScFit worst = SC_FIT_WHOLE;

    if (!recipe->html || !rows || !rows->len)
        return worst;
    if (!check_ending(&page) ||
        !(sc_contract_is_list(contract) ? check_list(&page) : rows->len > 1 || check_record(&page)))
        return SC_FIT_MISREAD;
    for (guint i = 0; i < recipe->html->fields->len && worst != SC_FIT_MISREAD; i++) {
        g_autoptr(GError) misfit = NULL;

        page.error = &misfit;

        ScFit fit = judge_field(&page, recipe->html->fields->pdata[i]);

        if (fit > worst) {
            g_clear_error(error);
            g_propagate_error(error, g_steal_pointer(&misfit));
            worst = fit;
        }
    }
    return worst;
}

bool sc_misreading_is_possible(const ScJson *contract, const ScRecipe *recipe, ScAnswer *answer)
{
    const ScJson *fields = sc_json_get(sc_json_get(contract, "page"), "fields");
    g_autoptr(GPtrArray) rows = fields ? sc_page_row_nodes(recipe, answer) : NULL;

    if (!rows || !rows->len)
        return false;
    for (guint i = 0; i < recipe->html->fields->len; i++) {
        const ScField *field = recipe->html->fields->pdata[i];
        const char *build = sc_json_get_string(sc_json_get(fields, field->name), "build");
        g_autoptr(ScHtmlField) parsed = sc_field_parse_single(field);
        const ScNode *node = parsed ? sc_html_field_find(parsed, rows->pdata[0]) : NULL;

        if (node && (build ? !g_str_equal(build, sc_markup_build(node).text)
                           : sc_markup_is_new(contract, node)))
            return true;
    }
    return sc_markup_is_new(contract, rows->pdata[0]) || !sc_markup_is_in_place(contract, rows);
}
